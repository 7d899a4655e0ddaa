# Writes use.json and the tables behind it. Run from this folder, after columns.R.
# Needs survival, pROC, pmsampsize and jsonlite.
source("oracle.R")
suppressMessages(library(survival))
path <- function(name) paste0("../data/", name, ".csv")
load <- function(name) read.csv(path(name), stringsAsFactors = TRUE, na.strings = "")
keep <- function(frame, name) { write.csv(frame, path(name), row.names = FALSE, na = ""); load(name) }
fit_args <- function(name, formula, ...) c("fit", path(name), "--formula", formula, ...)
credit <- load("credit"); later <- load("credit_later")

scorecard_of <- function(y, bins) {
  shares <- lapply(bins, function(bin) prop.table(table(bin, y), 2))
  woe <- lapply(shares, function(share) log(share[, 2] / share[, 1]))
  model <- logit(y ~ ., data.frame(y, Map(function(bin, weight) unname(weight[bin]), bins, woe)))
  factor <- 20 / log(2); ranked <- curve(y, fitted(model))
  list(train = list(gini = 2 * as.numeric(auc(ranked)) - 1, ks = max(ranked$sensitivities + ranked$specificities - 1)),
       scorecard = list(base_points = 600 - factor * log(50) - factor * coef(model)[[1]], characteristics = lapply(names(bins), function(name) list(
         name = name, iv = sum((shares[[name]][, 2] - shares[[name]][, 1]) * woe[[name]]),
         bins = rows(data.frame(n = c(table(bins[[name]])), woe = woe[[name]], points = -factor * coef(model)[[name]] * woe[[name]]))))))
}

drift_rows <- function(old, new) lapply(names(old), function(name) {
  bin <- if (is.numeric(old[[name]])) function(x) cut(x, c(-Inf, unique(quantile(old[[name]], 1:9 / 10)), Inf)) else function(x) factor(x, levels(old[[name]]))
  counts <- cbind(table(bin(old[[name]])), table(bin(new[[name]]))); counts <- counts[rowSums(counts) > 0, ]
  share <- prop.table(pmax(counts, 0.5), 2)
  list(name = name, psi = sum((share[, 2] - share[, 1]) * log(share[, 2] / share[, 1])))
})

y <- as.integer(credit$default == "Yes"); edges <- function(x, at) cut(x, c(-Inf, at, Inf), right = FALSE)
case("use", "a scorecard", fit_args("credit", "default ~ woe(account) + woe(months) + woe(amount)", "--bins", "account=each", "--bins", "months=12,24,36", "--bins", "amount=1500,4000", "--show", "scorecard"),
     scorecard_of(y, with(credit, data.frame(account, months = edges(months, c(12, 24, 36)), amount = edges(amount, c(1500, 4000))))))
set.seed(3); noise <- keep(data.frame(y = rbinom(600, 1, 0.3), matrix(round(runif(600 * 15), 4), 600)), "noise")
case("use", "bins are learnt again in each fold", fit_args("noise", paste("y ~", paste0("woe(X", 1:15, ")", collapse = " + "))), list(cross_validated = list(auc = between(0.38, 0.57))))
case("use", "drift", c("predict", path("credit"), "--formula", "default ~ amount + age + housing", "--new", path("credit_later")),
     list(drift = drift_rows(credit[c("amount", "age", "housing")], later)), notices = I("drift"))
early <- function(frame, time, event) subset(transform(frame, relapse = as.integer(time <= 1096 & event == 1)), time > 1096 | event == 1)
first <- keep(with(rotterdam, early(data.frame(age, grade, nodes, pgr, time = pmin(rtime, dtime), event = pmax(recur, death)), pmin(rtime, dtime), pmax(recur, death)))[c("relapse", "age", "grade", "nodes", "pgr")], "relapse")
second <- keep(setNames(early(gbsg, gbsg$rfstime, gbsg$status)[c("relapse", "age", "grade", "nodes", "pgr")], c("event3y", "age", "grade", "positive_nodes", "pgr")), "relapse_germany")
m <- logit(relapse ~ age + grade + nodes, first); z <- predict(m, transform(second, nodes = positive_nodes))
flags <- c("--external", path("relapse_germany"), "--map", "event3y=relapse", "--map", "positive_nodes=nodes")
updated <- function(shift, slope) list(coefficients = rows(data.frame(term = names(coef(m)), estimate = slope * coef(m) + c(shift, 0, 0, 0))))
line <- coef(glm(event3y ~ z, binomial, second, control = TIGHT))
case("use", "a second file with other names; a new intercept", fit_args("relapse", "relapse ~ age + grade + nodes", flags, "--update", "intercept"),
     list(external = classification(second$event3y, plogis(z))["auc"], updated = updated(calibration(second$event3y, plogis(z))$intercept, 1)))
case("use", "a new intercept and slope", fit_args("relapse", "relapse ~ age + grade + nodes", flags, "--update", "slope"), list(updated = updated(line[[1]], line[[2]])))
needed <- function(...) { capture.output(found <- pmsampsize::pmsampsize("b", ...)); found$sample_size }
for (plan in list(c(24, 0.174, 0.288), c(10, 0.5, 0.35), c(30, 0.02, 0.03)))
  case("use", paste("sample size", paste(plan, collapse = " ")), c("plan", rbind(c("--parameters", "--prevalence", "--r2"), plan)),
       list(n = needed(parameters = plan[1], prevalence = plan[2], csrsquared = plan[3])), tolerance = 0.005)
case("use", "sample size from an AUC", c("plan", "--parameters", "24", "--prevalence", "0.174", "--auc", "0.8"), list(n = needed(parameters = 24, prevalence = 0.174, cstatistic = 0.8)), tolerance = 0.03)

write_cases()
