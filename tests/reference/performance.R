# Writes performance.json. Run from this folder. Needs pROC, survey, e1071, glmnet and jsonlite.
source("oracle.R")
suppressMessages(library(survey))
load <- function(name) read.csv(paste0("../data/", name, ".csv"), stringsAsFactors = TRUE)
fit_args <- function(name, formula, ...) c("fit", paste0("../data/", name, ".csv"), "--formula", formula, ...)
limits <- function(name, value, ends) setNames(list(value, ends[[1]], ends[[2]]), paste0(name, c("", "_low", "_high")))
wilson <- function(name, hits)
  limits(name, mean(hits), suppressWarnings(prop.test(sum(hits), length(hits), correct = FALSE))$conf.int)
rates <- function(y, called) c(wilson("accuracy", called == y), wilson("sensitivity", called[y == 1]),
  wilson("specificity", !called[y == 0]), wilson("precision", y[called] == 1), wilson("npv", y[!called] == 0))
# A likelihood ratio is a relative risk of the result, events against non-events.
likelihood_ratio <- function(name, result, y) {
  model <- glm(result ~ y, binomial("log"), start = c(log(mean(result[y == 0])), 0), control = TIGHT)
  model <- update(model, start = coef(model))
  limits(name, exp(coef(model)[[2]]), exp(confint.default(model)[2, ]))
}
coefficient <- function(name, model, shrink = 1) {
  at <- length(coef(model))
  limits(name, round(coef(model)[[at]], 12), coef(model)[[at]] + c(-1, 1) * qnorm(0.975) * sqrt(vcov(model)[at, at] * shrink))
}
calibrated <- function(y, p, df) {
  frame <- data.frame(y, z = qlogis(p))
  statistic <- calibration(y, p)$hosmer_lemeshow
  c(coefficient("intercept", logit(y ~ offset(z), frame)), coefficient("slope", logit(y ~ z, frame)),
    hosmer_lemeshow = statistic, hosmer_lemeshow_df = df, hosmer_lemeshow_p = pchisq(statistic, df, lower.tail = FALSE))
}

diabetes <- load("diabetes"); train <- subset(diabetes, Split == "train"); test <- subset(diabetes, Split == "test")
text <- "Outcome ~ Glucose + BMI + Age"; formula <- as.formula(text); split <- c("--split-column", "Split")
model <- logit(formula, train); p <- predict(model, test, type = "response"); y <- test$Outcome; called <- p >= 0.4
case("performance", "intervals and the other measures", fit_args("diabetes", text, split, "--cutoff", "0.4"), list(test = c(
  rates(y, called), likelihood_ratio("lr_positive", called, y), likelihood_ratio("lr_negative", !called, y),
  balanced_accuracy = mean(tapply(called == y, y, mean)), mcc = cor(called, y),
  kappa = e1071::classAgreement(table(called, y))$kappa)))
case("performance", "calibration with intervals", fit_args("diabetes", text, split, "--show", "calibration"),
     list(calibration = list(train = calibrated(train$Outcome, fitted(model), 8), test = calibrated(y, p, 10))))

# survey multiplies its variances by n / (n - 1); Wilson's interval and HC0 do not.
test$w <- test$Age; train$w <- train$Age; shrink <- 1 - 1 / nrow(test)
weighted <- svyglm(formula, svydesign(~1, weights = ~w, data = train), family = quasibinomial, control = TIGHT)
test$z <- c(predict(weighted, test)); test$called <- as.numeric(test$z >= 0)
design <- svydesign(~1, weights = ~w, data = test)
surveyed <- function(name, variable, part) {
  mean <- svymean(variable, part); rate <- coef(mean)[[1]]; size <- rate * (1 - rate) / (vcov(mean)[[1]] * shrink)
  limits(name, rate, prop.test(rate * size, size, correct = FALSE)$conf.int)
}
recalibrated <- function(formula, design) {
  first <- svyglm(formula, design, family = quasibinomial, control = TIGHT)
  eval(bquote(svyglm(.(formula), design, family = quasibinomial, control = TIGHT, start = .(coef(first)))))
}
case("performance", "sampling weights are not counts",
     fit_args("diabetes", text, split, "--sampling-weights", "Age", "--show", "calibration"), list(
  test = c(n = nrow(test), surveyed("sensitivity", ~called, subset(design, Outcome == 1)),
           surveyed("precision", ~Outcome, subset(design, called == 1)),
           brier = weighted.mean((test$Outcome - plogis(test$z))^2, test$w)),
  calibration = c(coefficient("intercept", recalibrated(Outcome ~ offset(z), design), shrink),
                  coefficient("slope", recalibrated(Outcome ~ z, design), shrink))))

test$z <- predict(model, test) + qlogis(0.1) - qlogis(mean(train$Outcome)); called <- plogis(test$z) >= 0.2
test$w <- ifelse(y == 1, 0.1 / mean(y), 0.9 / mean(1 - y))
case("performance", "a prevalence reweights the classes",
     fit_args("diabetes", text, split, "--prevalence", "0.1", "--cutoff", "0.2", "--show", "calibration"), list(
  test = c(tp = sum(called & y), fp = sum(called & !y), wilson("sensitivity", called[y == 1]),
           precision = weighted.mean(y[called], test$w[called]), npv = weighted.mean(!y[!called], test$w[!called]),
           brier = weighted.mean((y - plogis(test$z))^2, test$w)),
  calibration = list(slope = coef(recalibrated(Outcome ~ z, svydesign(~1, weights = ~w, data = test)))[[2]])))

folds <- load("diabetes_folds"); by_fold <- c("--fold-column", "Fold"); y <- folds$Outcome
p <- out_of_fold(formula, folds, folds$Fold)
case("performance", "subgroups of out-of-fold scores", fit_args("diabetes_folds", text, by_fold, "--subgroup", "Fold"),
     list(subgroups = list(rows = "cross_validated", levels = lapply(1:3, function(k) {
  own <- folds$Fold == k
  c(name = as.character(k), classification(y[own], p[own])[c("auc", "auc_low", "auc_high")], mean_probability = mean(p[own]),
    wilson("event_rate", y[own] == 1), wilson("sensitivity", p[own & y == 1] >= 0.5))
}))))

refolded <- function(scores) {
  p <- numeric(nrow(folds))
  for (k in unique(folds$Fold)) p[folds$Fold == k] <- scores(folds[folds$Fold != k, 1:9], folds[folds$Fold == k, 1:9])
  list(cross_validated = classification(y, p))
}
case("performance", "the search runs again in each fold",
     c("select", fit_args("diabetes_folds", "Outcome ~ .", by_fold, "--search", "backward", "--by", "aic")[-1]),
     refolded(function(train, held) predict(step(logit(Outcome ~ ., train), trace = 0), held, type = "response")))
case("performance", "a lasso is standardised again in each fold",
     fit_args("diabetes_folds", "Outcome ~ .", by_fold, "--method", "lasso", "--penalty", "0.02"),
     refolded(function(train, held) predict(glmnet::glmnet(as.matrix(train[-9]), train$Outcome, "binomial",
       lambda = 0.02, thresh = 1e-16), as.matrix(held[-9]), type = "response")), tolerance = 1e-5)

second <- load("diabetes_missing"); p <- predict(model, second, type = "response"); known <- !is.na(p)
case("performance", "a second file", fit_args("diabetes", text, split, "--external", "../data/diabetes_missing.csv"),
     list(second = c(n = sum(known), classification(second$Outcome[known], p[known]))), notices = I("rows_unscored"))

write_cases()
