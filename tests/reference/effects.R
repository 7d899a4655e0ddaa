# Writes effects.json and search.json. Run from this folder.
# Needs car, emmeans, MASS, nnet, sandwich, pROC and jsonlite.
source("oracle.R")
suppressMessages(library(emmeans))
path <- function(name) paste0("../data/", name, ".csv")
load <- function(name) read.csv(path(name), stringsAsFactors = TRUE)
birth <- load("birthweight"); bacteria <- load("bacteria"); gaps <- load("diabetes_missing")
housing <- within(load("housing"), Sat <- factor(Sat, c("Low", "Medium", "High")))
counts <- load("admissions_counts"); admissions <- counts[rep(seq_len(nrow(counts)), counts$Freq), ]
admissions$Admit <- admissions$Admit == "Admitted"
numbered <- within(birth, low <- as.numeric(low == "Yes"))
classes <- function(method) c("--method", method, "--levels", "Low,Medium,High")
multinomial <- function(formula) eval(bquote(nnet::multinom(.(formula), housing, reltol = 1e-15, maxit = 1000, trace = FALSE, Hess = TRUE)))
ordinal <- function(formula) eval(bquote(MASS::polr(.(formula), housing, Hess = TRUE, control = list(reltol = 1e-15))))
shown <- function(section, name, file, text, flags, expected, ...)
  case("effects", paste0(section, ", ", name), c("fit", path(file), "--formula", text, "--show", section, flags),
       setNames(list(expected), section), ...)

# Tests of whole terms ---------------------------------------------------------------------------
test_rows <- function(tests, statistic, test) {
  tests <- tests[rownames(tests) != "Residuals", ]
  rows(data.frame(term = rownames(tests), test, statistic = tests[[statistic]], df = tests$Df, p = tests[[ncol(tests)]]))
}
ratio_tests <- function(model) test_rows(car::Anova(model), "LR Chisq", "Likelihood-ratio")
text <- "low ~ ns(age, 3) + lwt * smoke + race * smoke"; f <- as.formula(text); m <- logit(f, birth)
shown("terms", "splines and interactions", "birthweight", text, NULL, ratio_tests(m))
shown("terms", "probit", "birthweight", text, c("--method", "probit"), ratio_tests(logit(f, birth, "probit")))
shown("terms", "linear", "birthweight", text, c("--method", "linear", "--se", "model"), test_rows(car::Anova(lm(f, numbered)), "F value", "F"))
shown("terms", "robust", "birthweight", text, c("--se", "HC3"),
      test_rows(car::Anova(m, test.statistic = "Wald", vcov. = sandwich::vcovHC(m, "HC3")), "Chisq", "Wald"))
m <- logit(y ~ trt * week, bacteria)
shown("terms", "clustered", "bacteria", "y ~ trt * week", c("--event", "y", "--cluster", "ID"),
      test_rows(car::Anova(m, test.statistic = "Wald", vcov. = sandwich::vcovCL(m, bacteria$ID, type = "HC0")) |>
        transform(Chisq = Chisq / Df, p = pf(Chisq / Df, Df, nlevels(bacteria$ID) - 1, lower.tail = FALSE)), "Chisq", "F"))
weighted <- c("--event", "Admitted", "--weights", "Freq")
shown("terms", "frequency weights", "admissions_counts", "Admit ~ Gender * Dept", weighted, ratio_tests(logit(Admit ~ Gender * Dept, admissions)))
text <- "Sat ~ Infl * Cont + Type"
shown("terms", "multinomial", "housing", text, classes("multinomial"), ratio_tests(multinomial(as.formula(text))), tolerance = 1e-4)
shown("terms", "ordinal", "housing", text, classes("ordinal"), ratio_tests(ordinal(as.formula(text))), tolerance = 1e-4)

# Odds ratios between values ---------------------------------------------------------------------
versus <- function(model, column, at = list(), by = NULL, level = 0.95, ...) {
  found <- summary(contrast(emmeans(model, column, by = by, at = at, ...), "trt.vs.ctrl1"), infer = TRUE, adjust = "none", level = level)
  limits <- found[grep("CL$", names(found))]
  rows(data.frame(column, estimate = found$estimate, ci_low = limits[[1]], ci_high = limits[[2]], p = found$p.value))
}
text <- "low ~ ns(age, 3) + log(lwt) + poly(ftv, 2)"; m <- logit(as.formula(text), birth)
shown("ratios", "curves", "birthweight", text, c("--between", "age=25,18,35", "--per", "lwt=quartiles", "--per", "ftv=2"), c(
  versus(m, "age", list(age = c(25, 18, 35))), versus(m, "lwt", list(lwt = unname(quantile(birth$lwt, c(0.25, 0.75))))),
  versus(m, "ftv", list(ftv = median(birth$ftv) + c(0, 2)))))
text <- "low ~ age + lwt * smoke + race * smoke"; m <- logit(as.formula(text), birth)
interacting <- function(model, ...) c(
  versus(model, "age", list(age = c(0, sd(birth$age))), ...), versus(model, "lwt", list(lwt = c(100, 110)), "smoke", ...),
  versus(model, "smoke", list(lwt = c(100, 150)), c("race", "lwt"), ...), versus(model, "race", by = "smoke", ...))
flags <- c("--per", "age=sd", "--per", "lwt=10", "--at", "lwt=100,150")
shown("ratios", "interactions", "birthweight", text, flags, interacting(m))
shown("ratios", "robust at 90%", "birthweight", text, c(flags, "--se", "HC1", "--confidence", "0.9"), interacting(m, level = 0.9, vcov. = sandwich::vcovHC(m, "HC1")))
shown("ratios", "linear", "birthweight", text, c(flags, "--method", "linear", "--se", "model"), interacting(lm(as.formula(text), numbered)))
# Each level's own slope is a coefficient of the nested form, which can be profiled.
nested <- logit(low ~ smoke + smoke:I(lwt / 10), birth); moved <- logit(low ~ I(lwt - 120) * smoke, birth)
limits <- rbind(profile_limits(nested)[3:4, ], profile_limits(moved)[3, ])
shown("ratios", "profile", "birthweight", "low ~ lwt * smoke", c("--per", "lwt=10", "--at", "lwt=120", "--ci", "profile"),
      rows(data.frame(estimate = c(coef(nested)[3:4], coef(moved)[3]), ci_low = limits[, 1], ci_high = limits[, 2])), tolerance = 1e-4)
m <- ordinal(Sat ~ Infl * Cont)
shown("ratios", "ordinal", "housing", "Sat ~ Infl * Cont", classes("ordinal"), c(versus(m, "Infl", by = "Cont"), versus(m, "Cont", by = "Infl")), tolerance = 1e-3)
m <- multinomial(Sat ~ Cont); limits <- confint(m)[2, , ]
shown("ratios", "multinomial", "housing", "Sat ~ Cont", classes("multinomial"),
      rows(data.frame(class = c("Medium", "High"), estimate = coef(m)[, 2], ci_low = limits[1, ], ci_high = limits[2, ])), tolerance = 1e-3)

# Crude and adjusted -----------------------------------------------------------------------------
side_by_side <- function(outcome, columns, data) {
  whole <- logit(reformulate(columns, outcome), data); y <- whole$y
  lapply(columns, function(column) {
    x <- data[[column]]; at <- if (is.factor(x)) list() else setNames(list(0:1), column)
    group <- if (is.factor(x)) x else rep(1, length(x))
    list(name = column, counts = rows(data.frame(n = c(table(group)), events = c(tapply(y, group, sum)))),
         crude = versus(logit(reformulate(column, outcome), data), column, at), adjusted = versus(whole, column, at))
  })
}
shown("crude", "white as the reference", "birthweight", "low ~ age + lwt + race + smoke", c("--reference", "race=white"),
      side_by_side("low", c("age", "lwt", "race", "smoke"), within(birth, race <- relevel(race, "white"))))
shown("crude", "on the adjusted model's rows", "diabetes_missing", "Outcome ~ Glucose + Insulin", NULL,
      side_by_side("Outcome", c("Glucose", "Insulin"), na.omit(gaps[c("Outcome", "Glucose", "Insulin")])))
shown("crude", "frequency weights", "admissions_counts", "Admit ~ Gender + Dept", weighted, side_by_side("Admit", c("Gender", "Dept"), admissions))

# Marginal effects, by averaging predictions and differentiating numerically ------------------------
averaged <- function(predicted, beta, covariance, data, changes) do.call(c, lapply(names(changes), function(term) {
  change <- changes[[term]]
  effect <- function(b) colMeans(as.matrix(predicted(b, change$to(data)) - predicted(b, change$from(data)))) / change$size
  jacobian <- rbind(sapply(seq_along(beta), function(j) {
    h <- replace(0 * beta, j, 1e-4 * sqrt(covariance[j, j])); (effect(beta + h) - effect(beta - h)) / (2 * h[j])
  }))
  estimate <- effect(beta)
  rows(data.frame(term = if (length(estimate) > 1) paste0(names(estimate), ": ", term) else term,
                  estimate, se = sqrt(diag(jacobian %*% covariance %*% t(jacobian)))))
}))
switched <- function(column, from, to) {
  set <- function(value) function(data) { data[[column]][] <- value; data }
  list(from = set(from), to = set(to), size = 1)
}
nudged <- function(column) {
  move <- function(by) function(data) { data[[column]] <- data[[column]] + by; data }
  list(from = move(-5e-4), to = move(5e-4), size = 1e-3)
}
binary <- function(b, data) { m$coefficients <- b; predict(m, data, type = "response") }
text <- "low ~ ns(age, 3) + log(lwt) * smoke + ht"; f <- as.formula(text)
changes <- list(age = nudged("age"), lwt = nudged("lwt"), smokeYes = switched("smoke", "No", "Yes"), ht = switched("ht", 0, 1))
m <- logit(f, birth)
shown("effects", "curves with robust errors", "birthweight", text, c("--se", "HC3"), averaged(binary, coef(m), sandwich::vcovHC(m, "HC3"), birth, changes), tolerance = 1e-4)
m <- lm(f, numbered)
shown("effects", "linear", "birthweight", text, c("--method", "linear", "--se", "model"), averaged(binary, coef(m), vcov(m), birth, changes), tolerance = 1e-4)
m <- logit(f, birth, "probit"); x <- model.matrix(m); z <- (2 * m$y - 1) * predict(m); mills <- dnorm(z) / pnorm(z)
observed <- solve(crossprod(x, mills * (mills + z) * x))
shown("effects", "probit", "birthweight", text, c("--method", "probit"), averaged(binary, coef(m), observed, birth, changes), tolerance = 1e-4)
m <- logit(Admit ~ Gender * Dept, admissions)
shown("effects", "frequency weights", "admissions_counts", "Admit ~ Gender * Dept", weighted,
      averaged(binary, coef(m), vcov(m), admissions, list(GenderMale = switched("Gender", "Female", "Male"))), tolerance = 1e-4)
changes <- list(InflLow = switched("Infl", "High", "Low"), ContLow = switched("Cont", "High", "Low"))
m <- ordinal(Sat ~ Infl * Cont); slopes <- seq_along(coef(m))
shown("effects", "ordinal", "housing", "Sat ~ Infl * Cont", classes("ordinal"), averaged(function(b, data) {
  m$coefficients <- b[slopes]; m$zeta <- b[-slopes]; predict(m, data, type = "probs")
}, c(coef(m), m$zeta), vcov(m), housing, changes), tolerance = 1e-3)
m <- multinomial(Sat ~ Infl * Cont)
shown("effects", "multinomial", "housing", "Sat ~ Infl * Cont", classes("multinomial"), averaged(function(b, data) {
  odds <- exp(cbind(0, model.matrix(~ Infl * Cont, data) %*% matrix(b, ncol = 2))); colnames(odds) <- levels(housing$Sat)
  odds / rowSums(odds)
}, c(t(coef(m))), vcov(m), housing, changes), tolerance = 1e-3)

# Search -----------------------------------------------------------------------------------------
searched <- function(name, file, text, flags, model, criterion = "aic", ...) {
  score <- if (criterion == "aic") AIC(model) else BIC(model)
  expected <- list(selected = kept_terms(model), fit = setNames(list(score), criterion))
  # step() leaves a constant out of some models' criteria.
  expected$path <- rows(setNames(data.frame(model$anova$AIC - tail(model$anova$AIC, 1) + score), criterion))
  case("search", name, c("select", path(file), "--formula", text, flags, "--by", criterion), expected, ...)
}
empty <- glm(low ~ 1, binomial, birth, control = TIGHT)
quiet <- function(...) suppressWarnings(step(..., trace = 0))
text <- "low ~ (age + lwt + race + smoke)^2 + ptl + ht + ui + ftv"; f <- as.formula(text); full <- glm(f, binomial, birth, control = TIGHT)
searched("backward with interactions", "birthweight", text, c("--search", "backward"), quiet(full))
searched("forward with interactions", "birthweight", text, c("--search", "forward"), quiet(empty, f, direction = "forward"))
searched("both ways by BIC", "birthweight", text, c("--search", "both"), quiet(full, f, direction = "both", k = log(189)), "bic")
searched("locked", "birthweight", text, c("--lock", "ftv", "--lock", "age"), quiet(full, list(lower = ~ age + ftv), direction = "backward"))
searched("probit", "birthweight", text, c("--method", "probit"), quiet(glm(f, binomial("probit"), birth, control = TIGHT)))
searched("linear", "birthweight", text, c("--method", "linear"), quiet(lm(f, numbered)))
text <- "Outcome ~ Glucose + Insulin + BMI + BloodPressure + Age"; common <- na.omit(gaps[all.vars(as.formula(text))])
searched("common rows", "diabetes_missing", text, NULL, quiet(glm(as.formula(text), binomial, common, control = TIGHT)), notices = I("common_rows"))
searched("frequency weights", "admissions_counts", "Admit ~ Gender + Dept", weighted,
         quiet(glm(Admit ~ Gender + Dept, binomial, admissions, control = TIGHT), k = log(nrow(admissions))), "bic")
menarche <- load("menarche")
searched("trials", "menarche", "Menarche ~ Age + log(Age) + sqrt(Age)", c("--trials", "Total", "--search", "forward"), quiet(
  glm(cbind(Menarche, Total - Menarche) ~ 1, binomial, menarche, control = TIGHT), ~ Age + log(Age) + sqrt(Age), direction = "forward", k = log(25)), "bic")
text <- "Sat ~ (Infl + Type + Cont)^2"
searched("ordinal", "housing", text, classes("ordinal"), quiet(ordinal(as.formula(text))), tolerance = 1e-5)
searched("multinomial", "housing", text, classes("multinomial"), MASS::stepAIC(multinomial(as.formula(text)), trace = 0), tolerance = 1e-5)

write_cases()
