# Writes diagnostics.json. Run in this folder: Rscript diagnostics.R
source("oracle.R")
data_of <- function(name) read.csv(file.path("../data", paste0(name, ".csv")), stringsAsFactors = TRUE)
args_of <- function(name, text, ...) c("fit", paste0("../data/", name, ".csv"), "--formula", text, "--show", "diagnostics", ...)
add <- function(name, args, ...) case("diagnostics", name, args, list(diagnostics = c(...)))

extremes <- function(m) list(max_leverage = max(hatvalues(m)), max_cook = max(cooks.distance(m)),
                             max_abs_standardized_residual = max(abs(rstandard(m))))
inflation <- function(m) {
  found <- as.matrix(suppressMessages(car::vif(m)))
  list(vif = rows(data.frame(term = rownames(found), gvif = found[, 1])))
}
# Rao's test of each term added alone, adjusted over all of them.
added <- function(m, terms, data, link = "logit") {
  found <- sapply(terms, function(term) {
    replaced <- if (startsWith(term, "ns(")) paste("-", all.vars(str2lang(term))) else ""
    larger <- logit(update(formula(m), paste("~ . +", term, replaced)), data, link)
    unlist(anova(m, larger, test = "Rao")[2, c("Rao", "Df", "Pr(>Chi)")])
  })
  rows(data.frame(term = terms, statistic = found[1, ], df = found[2, ], p = found[3, ], adjusted_p = p.adjust(found[3, ], "holm")))
}
pairs_of <- function(m) combn(attr(terms(m), "term.labels"), 2, paste, collapse = ":")

birth <- data_of("birthweight")
text <- "low ~ age + lwt + race + smoke"
for (link in c("logit", "probit")) {
  m <- logit(as.formula(text), birth, link)
  add(link, args_of("birthweight", text, "--method", link), extremes(m), inflation(m), list(
    events_per_coefficient = 59 / 5,
    linearity = added(m, c("ns(age, 3)", "ns(lwt, 3)"), birth, link), interactions = added(m, pairs_of(m), birth, link)))
}
m <- logit(as.formula(text), birth)
add("ridge is checked without its penalty", args_of("birthweight", text, "--method", "ridge", "--penalty", "0.1"), extremes(m), inflation(m))
m <- lm(I(low == "Yes") ~ age + lwt + race + smoke, birth)
add("linear", args_of("birthweight", text, "--method", "linear"), extremes(m), inflation(m))

text <- "low ~ age + I(age^2) + lwt * smoke + race"
add("powers and interactions", args_of("birthweight", text), inflation(logit(as.formula(text), birth)))

# The generalised score statistic with clusters, or Rao's where that is smaller.
bacteria <- data_of("bacteria"); m <- logit(y ~ trt + week, bacteria)
new <- model.matrix(~ trt * week, bacteria)[, 5:6]
scores <- rowsum(residuals(m, "response") * residuals(lm(new ~ model.matrix(m), weights = m$weights)), bacteria$ID)
robust <- drop(colSums(scores) %*% solve(crossprod(scores), colSums(scores)))
add("clusters", args_of("bacteria", "y ~ trt + week", "--event", "y", "--cluster", "ID"),
    list(interactions = list(list(term = "trt:week", statistic = min(robust, added(m, "trt:week", bacteria)[[1]]$statistic)))))

counts <- data_of("admissions_counts"); counts$y <- counts$Admit == "Admitted"
repeated <- counts[rep(seq_len(nrow(counts)), counts$Freq), ]; m <- logit(y ~ Gender + Dept, repeated)
add("frequencies", args_of("admissions_counts", "Admit ~ Gender + Dept", "--event", "Admitted", "--weights", "Freq"),
    extremes(m), inflation(m), list(interactions = added(m, "Gender:Dept", repeated)))

birth$w <- with(birth, lwt * sum(lwt) / sum(lwt^2))
m <- suppressWarnings(glm(low ~ age + race + smoke, binomial, birth, weights = w, control = TIGHT))
add("sampling weights", args_of("birthweight", "low ~ age + race + smoke", "--sampling-weights", "lwt"), extremes(m), inflation(m))

m <- logit(cbind(Menarche, Total - Menarche) ~ Age, data_of("menarche"))
add("trials", args_of("menarche", "Menarche ~ Age", "--trials", "Total"), extremes(m))

housing <- data_of("housing")
largest <- function(parts) as.list(apply(sapply(parts, function(m) unlist(extremes(m))), 1, max))
add("multinomial", args_of("housing", "Sat ~ Infl + Type + Cont", "--method", "multinomial", "--levels", "Low,Medium,High"),
    largest(lapply(c("Medium", "High"), function(level) logit(Sat != "Low" ~ Infl + Type + Cont, housing[housing$Sat %in% c("Low", level), ]))))
add("ordinal", args_of("housing", "Sat ~ Infl + Type + Cont", "--method", "ordinal", "--levels", "Low,Medium,High"),
    largest(list(logit(Sat != "Low" ~ Infl + Type + Cont, housing), logit(Sat == "High" ~ Infl + Type + Cont, housing))))

gaps <- data_of("diabetes_missing"); lost <- !complete.cases(gaps[c("Glucose", "Insulin")])
test <- chisq.test(lost, gaps$Outcome, correct = FALSE)
case("diagnostics", "rows lost", args_of("diabetes_missing", "Outcome ~ Glucose + Insulin"), list(diagnostics = list(missing = list(
  lost = sum(lost), by_column = as.list(colSums(is.na(gaps[c("Glucose", "Insulin")]))), statistic = test$statistic[[1]], p = test$p.value))))

write_cases()
