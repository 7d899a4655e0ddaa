# Writes answers.json and each_row.json. Run from this folder.
# Needs marginaleffects, car, sandwich, nnet, MASS, pROC and jsonlite.
source("oracle.R")
path <- function(name) paste0("../data/", name, ".csv")
load <- function(name) read.csv(path(name), stringsAsFactors = TRUE, na.strings = "")
fit_args <- function(name, formula, ...) c("fit", path(name), "--formula", formula, ...)
birth <- load("birthweight"); volunteers <- load("volunteers"); menarche <- load("menarche")

margin_rows <- function(model, values, type = "response", ...) {
  found <- as.data.frame(marginaleffects::avg_predictions(model, variables = values, type = type, numderiv = "fdcenter", ...))
  name <- do.call(paste, c(lapply(names(values), function(column) paste0(column, "=", found[[column]])), sep = ", "))
  if (!is.null(found$group)) name <- paste0(found$group, ": ", name)
  half <- qnorm(0.975) * found$std.error / (found$estimate * (1 - found$estimate))
  rows(data.frame(name, estimate = found$estimate, se = found$std.error,
                  ci_low = plogis(qlogis(found$estimate) - half), ci_high = plogis(qlogis(found$estimate) + half)))
}

risk_rows <- function(model, column, ...) {
  compare <- function(how) as.data.frame(marginaleffects::avg_comparisons(model, variables = column, comparison = how, numderiv = "fdcenter", ...))
  ratio <- compare("lnratioavg"); difference <- compare("differenceavg")
  rows(data.frame(term = paste0(column, model$xlevels[[column]][-1]), ratio = exp(ratio$estimate), ratio_low = exp(ratio$conf.low),
                  ratio_high = exp(ratio$conf.high), difference = difference$estimate, difference_low = difference$conf.low))
}

# Probabilities by group -------------------------------------------------------------------------
text <- "low ~ age + lwt + race + smoke"; m <- logit(as.formula(text), birth)
by_level <- function(model, ...) c(margin_rows(model, list(race = levels(birth$race)), ...), margin_rows(model, list(smoke = levels(birth$smoke)), ...))
case("answers", "probability at each level", fit_args("birthweight", text, "--show", "margins"), list(margins = by_level(m)), tolerance = 1e-4)
case("answers", "risk ratios and differences", fit_args("birthweight", text, "--show", "risks"),
     list(risks = c(risk_rows(m, "smoke"), risk_rows(m, "race"))), tolerance = 1e-4)
robust <- sandwich::vcovHC(m, "HC3")
case("answers", "with robust errors", fit_args("birthweight", text, "--se", "HC3", "--show", "margins", "--show", "risks"),
     list(margins = by_level(m, vcov = robust), risks = risk_rows(m, "smoke", vcov = robust)), tolerance = 1e-4)
probit <- logit(as.formula(text), birth, "probit"); x <- model.matrix(probit); z <- (2 * probit$y - 1) * predict(probit); mills <- dnorm(z) / pnorm(z)
case("answers", "probit, by the observed information", fit_args("birthweight", text, "--method", "probit", "--show", "margins"),
     list(margins = by_level(probit, vcov = solve(crossprod(x, x * mills * (mills + z))))), tolerance = 1e-4)
case("answers", "crossed with a predictor that is in no interaction", fit_args("birthweight", text, "--show", "margins", "--at", "age=20,30"),
     list(margins = margin_rows(m, list(smoke = levels(birth$smoke), age = c(20, 30)))), tolerance = 1e-4)

pairs <- combn(levels(birth$race), 2)
contrasts <- t(apply(pairs, 2, function(pair) (names(coef(m)) == paste0("race", pair[2])) - (names(coef(m)) == paste0("race", pair[1]))))
estimate <- drop(contrasts %*% coef(m)); se <- sqrt(diag(contrasts %*% vcov(m) %*% t(contrasts)))
case("answers", "every pair of levels", fit_args("birthweight", text, "--show", "pairwise"), list(pairwise = rows(data.frame(
  name = paste0("race: ", pairs[2, ], " vs ", pairs[1, ]), odds_ratio = exp(estimate), p = p.adjust(2 * pnorm(-abs(estimate / se)), "holm")))))

# SPSS's figures ---------------------------------------------------------------------------------
wald <- car::Anova(m, test.statistic = "Wald")
case("answers", "Wald test of a whole term", fit_args("birthweight", text, "--show", "terms"),
     list(terms = rows(data.frame(term = rownames(wald), wald = wald$Chisq))))
case("answers", "-2LL and Hosmer-Lemeshow", fit_args("birthweight", text),
     list(fit = list(minus_2ll = -2 * as.numeric(logLik(m)), hosmer_lemeshow = calibration(m$y, fitted(m))$hosmer_lemeshow, hosmer_lemeshow_df = 8)))
text <- "low ~ lwt + race * smoke"; m <- logit(as.formula(text), birth)
whole <- car::Anova(m, type = 3, test.statistic = "Wald")[c("race", "race:smoke"), ]; each <- coef(summary(m))
case("answers", "Wald tests of terms and coefficients", fit_args("birthweight", text, "--show", "wald"), list(wald = rows(data.frame(
  term = c(rownames(whole), rownames(each)), statistic = c(whole$Chisq, each[, 3]^2), df = c(whole$Df, rep(1, nrow(each))), p = c(whole[[3]], each[, 4])))))

# Interactions and classes -----------------------------------------------------------------------
case("answers", "an interaction is crossed unasked", fit_args("birthweight", text, "--show", "margins"),
     list(margins = c(by_level(m), margin_rows(m, list(race = levels(birth$race), smoke = levels(birth$smoke))))), tolerance = 1e-4)
text <- "volunteer ~ sex + neuroticism * extraversion"
case("answers", "an interaction that crosses over", fit_args("volunteers", text, "--show", "margins", "--between", "neuroticism=0,24", "--at", "extraversion=5,20"),
     list(margins = margin_rows(logit(as.formula(text), volunteers), list(neuroticism = c(0, 24), extraversion = c(5, 20)))), tolerance = 1e-4)
housing <- within(load("housing"), Sat <- factor(Sat, c("Low", "Medium", "High"))); text <- "Sat ~ Infl + Type + Cont"
models <- list(multinomial = nnet::multinom(Sat ~ Infl + Type + Cont, housing, reltol = 1e-15, maxit = 1000, trace = FALSE, Hess = TRUE),
               ordinal = MASS::polr(Sat ~ Infl + Type + Cont, housing, Hess = TRUE, control = list(reltol = 1e-15)))
for (method in names(models))
  case("answers", method, fit_args("housing", text, "--method", method, "--levels", "Low,Medium,High", "--show", "margins"),
       list(margins = margin_rows(models[[method]], list(Infl = levels(housing$Infl)), "probs")), tolerance = 1e-4)

# The ranking ------------------------------------------------------------------------------------
pima <- load("diabetes")[1:9]; m <- logit(Outcome ~ ., pima); tests <- car::Anova(m)
case("answers", "predictors ranked, on comparable steps", fit_args("diabetes", "Outcome ~ . - Split", "--show", "ranking"), list(ranking = rows(data.frame(
  term = rownames(tests), rank = rank(tests$Df - tests[[1]]), odds_ratio = exp(coef(m)[-1] * sapply(pima[1:8], IQR))))))
text <- "low ~ poly(age, 2) + log(lwt) + race + smoke + ht"; m <- logit(as.formula(text), birth); tests <- car::Anova(m)
across <- function(column) exp(unname(diff(predict(m, `[[<-`(birth[c(1, 1), ], column, value = quantile(birth[[column]], c(0.25, 0.75)))))))
case("answers", "curves and factors ranked", fit_args("birthweight", text, "--show", "ranking"), list(ranking = rows(data.frame(
  term = rownames(tests), rank = rank(tests$Df - tests[[1]]), statistic = tests[[1]],
  odds_ratio = c(across("age"), across("lwt"), exp(unname(coef(m)[c("racewhite", "smokeYes", "ht")])))))))

# Every row --------------------------------------------------------------------------------------
# SPSS's DFBETA is the one-step change. R's dfbeta() puts the deviance residual in the place of Pearson's.
row_case <- function(name, args, model, at = c(1:6, 24, 25)) {
  pearson <- residuals(model, "pearson"); deviance <- residuals(model, "deviance")
  scale <- if (inherits(model, "glm")) 1 else sigma(model)
  named <- function(values, prefix) `colnames<-`(values, paste0(prefix, colnames(values)))
  found <- data.frame(
    probability = fitted(model), residual = residuals(model, "response"), pearson_residual = pearson / scale, deviance_residual = deviance / scale,
    standardized_residual = rstandard(model), leverage = hatvalues(model), cook = cooks.distance(model),
    named(dfbeta(model) * pearson / deviance, "dfbeta_"), named(dfbetas(model), "dfbetas_"), check.names = FALSE)
  case("each_row", name, args, as.list(cbind(row = as.integer(rownames(found)), found)[at, ]))
}
text <- "low ~ age + race + smoke"; f <- as.formula(text)
row_case("logistic", fit_args("birthweight", text), logit(f, birth), c(1:4, 186:189))
row_case("probit", fit_args("birthweight", text, "--method", "probit"), logit(f, birth, "probit"), c(1:4, 186:189))
row_case("linear", fit_args("birthweight", text, "--method", "linear"), lm(f, within(birth, low <- as.numeric(low == "Yes"))), c(1:4, 186:189))
row_case("trials", fit_args("menarche", "Menarche ~ Age", "--trials", "Total"), logit(cbind(Menarche, Total - Menarche) ~ Age, menarche))
text <- "Outcome ~ Glucose + Insulin"
row_case("gaps", fit_args("diabetes_missing", text), logit(as.formula(text), load("diabetes_missing")))

write_cases()
