# Writes designs.json and the tables behind it. Run from this folder.
# Needs lme4, survival, survey, mice and jsonlite.
source("oracle.R")
suppressMessages(library(survival))
path <- function(name) paste0("../data/", name, ".csv")
load <- function(name) read.csv(path(name), stringsAsFactors = TRUE, na.strings = "")
keep <- function(frame, name) { write.csv(frame, path(name), row.names = FALSE, na = ""); load(name) }
fit_args <- function(name, formula, ...) c("fit", path(name), "--formula", formula, ...)
gaps <- load("diabetes_missing")

# 100 nodes: lme4's default, the Laplace approximation, is far off where groups are small and differ much.
mixed_fit <- function(formula, data, likelihood = TRUE) {
  control <- lme4::glmerControl("bobyqa", tolPwrss = 1e-12, optCtrl = list(rhoend = 1e-10))
  model <- lme4::glmer(formula, data, binomial, nAGQ = 100, control = control)
  estimate <- lme4::fixef(model); sd <- lme4::getME(model, "theta")[[1]]
  c(list(method = "mixed",
         coefficients = rows(data.frame(term = names(estimate), estimate, se = sqrt(diag(as.matrix(vcov(model)))))),
         groups = list(n = lme4::ngrps(model)[[1]], sd = sd, icc = sd^2 / (sd^2 + pi^2 / 3), median_odds_ratio = exp(sqrt(2) * sd * qnorm(0.75)))),
    if (likelihood) list(fit = list(log_likelihood = as.numeric(logLik(model)), aic = AIC(model))))
}

survey_fit <- function(formula, design) {
  model <- survey::svyglm(formula, design, family = quasibinomial, control = glm.control(1e-12, 100))
  list(coefficients = coefficient_rows(model, df = survey::degf(design)))
}

conditional_fit <- function(model)
  list(method = "conditional", coefficients = coefficient_rows(model), fit = list(log_likelihood = model$loglik[2], aic = AIC(model)))

pooled_rows <- function(pooled, columns = c("estimate", "se", "df", "p", "ci_low", "ci_high")) {
  table <- summary(pooled, conf.int = TRUE)
  rows(with(table, data.frame(term = as.character(term), estimate, se = std.error, df, p = p.value, ci_low = conf.low, ci_high = conf.high))[c("term", columns)])
}

matched <- keep(infert[c("stratum", "case", "spontaneous", "induced", "age")], "infertility")
m <- clogit(case ~ spontaneous + induced + strata(stratum), matched, eps = 1e-11)
case("designs", "matched sets", fit_args("infertility", "case ~ spontaneous + induced", "--matched", "stratum"), conditional_fit(m))
small <- clogit(case ~ spontaneous + strata(stratum), matched, eps = 1e-11)
case("designs", "a term's test is the conditional model's own", fit_args("infertility", "case ~ spontaneous + induced + strata(stratum)", "--show", "terms"),
     list(terms = list(list(term = "induced", statistic = 2 * (m$loglik[2] - small$loglik[2])))))
case("designs", "what was matched on has no estimate", fit_args("infertility", "case ~ spontaneous + induced + age", "--matched", "stratum"),
     list(coefficients = c(coefficient_rows(m), list(list(term = "age", estimate = NA)))), notices = I("aliased"))
toenail <- keep(mice::toenail[c("ID", "outcome", "treatment", "month")], "toenail")
text <- "outcome ~ treatment * month + (1 | ID)"; whole <- mixed_fit(as.formula(text), toenail)
case("designs", "random intercepts that differ much", fit_args("toenail", text), whole, tolerance = 2e-3)
case("designs", "mixed models side by side", c("compare", path("toenail"), "--formula", "outcome ~ treatment + month + (1 | ID)", "--formula", text), list(pairs = list(list(
  lr_statistic = 2 * (whole$fit$log_likelihood - mixed_fit(outcome ~ treatment + month + (1 | ID), toenail)$fit$log_likelihood)))), tolerance = 2e-3)
herds <- keep(transform(lme4::cbpp, period = paste0("p", period)), "herds")
case("designs", "random intercepts with trials", fit_args("herds", "incidence ~ period + (1 | herd)", "--trials", "size"),
     mixed_fit(cbind(incidence, size - incidence) ~ period + (1 | herd), herds, likelihood = FALSE), tolerance = 2e-3)
case("designs", "two grouping columns", fit_args("toenail", "outcome ~ month + (1 | ID) + (1 | treatment)"), refusal = "treatment")
data(nhanes, package = "survey")
survey <- keep(with(nhanes, data.frame(high_cholesterol = HI_CHOL, ethnicity = c("Hispanic", "White", "Black", "Other")[race], age = c("0-19", "20-39", "40-59", "60+")[agecat],
                                       sex = c("male", "female")[RIAGENDR], stratum = SDMVSTRA, psu = SDMVPSU, weight = round(WTMEC2YR, 2))), "cholesterol")
design <- survey::svydesign(~psu, strata = ~stratum, weights = ~weight, nest = TRUE, data = survey); flags <- c("--sampling-weights", "weight", "--cluster", "psu", "--strata", "stratum")
case("designs", "strata, and clusters numbered within them", fit_args("cholesterol", "high_cholesterol ~ ethnicity + age + sex", flags), survey_fit(high_cholesterol ~ ethnicity + age + sex, design), tolerance = 1e-4)
domain <- survey_fit(high_cholesterol ~ sex, subset(design, ethnicity == "Other" & age == "40-59"))
case("designs", "a subset keeps the whole design", fit_args("cholesterol", "high_cholesterol ~ sex", flags, "--subset", "ethnicity=Other", "--subset", "age=40-59"),
     list(coefficients = lapply(domain$coefficients, `[`, c("term", "estimate", "se"))), tolerance = 1e-4)
used <- gaps[c("Outcome", "Glucose", "BMI", "Insulin", "Pregnancies")]; text <- "Outcome ~ Glucose + BMI + Insulin + Pregnancies"
stacked <- keep(mice::complete(mice::mice(used, 5, seed = 1, printFlag = FALSE), "long", include = TRUE)[c(".imp", names(used))] |> setNames(c("Imputation_", names(used))), "diabetes_imputed")
case("designs", "Rubin's rules on imputations made elsewhere", fit_args("diabetes_imputed", text, "--imputations", "Imputation_"),
     list(n = 768, coefficients = pooled_rows(mice::pool(lapply(1:5, function(k) logit(as.formula(text), stacked[stacked$Imputation_ == k, ]))))), tolerance = 1e-4)
set.seed(2); n <- 3000; age <- round(rnorm(n), 3); weight <- 0.6 * age + rnorm(n, sd = 0.8)
exposed <- rbinom(n, 1, plogis(weight)); ill <- rbinom(n, 1, plogis(1.2 * weight + 0.7 * exposed - 0.4 * age - 0.5))
hidden <- keep(data.frame(ill, exposed, age, weight = replace(round(weight, 3), runif(n) < plogis(-2 + 2.5 * ill * exposed), NA)), "gaps_by_outcome")
pooled <- mice::pool(with(mice::mice(hidden, 400, maxit = 1, seed = 1, printFlag = FALSE), glm(ill ~ exposed + age + weight, binomial)))
case("designs", "imputing where complete cases and medians both mislead", fit_args("gaps_by_outcome", "ill ~ exposed + age + weight", "--impute", "100"),
     list(n = n, coefficients = pooled_rows(pooled, c("estimate", "se"))[c(2, 4)]), partial = TRUE, tolerance = 0.08)

write_cases()
