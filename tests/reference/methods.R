# R's answers for weights, errors, penalties and several classes. Run in this folder: Rscript methods.R
source("oracle.R")
suppressMessages({library(survey); library(sandwich)})

load <- function(name) read.csv(paste0("../data/", name, ".csv"), stringsAsFactors = TRUE)
check <- function(name, file, formula, flags, expect, ..., command = "fit")
  case("methods", name, c(command, paste0("../data/", file, ".csv"), rbind("--formula", formula), flags), expect, ...)
estimates <- function(estimate, covariance, term = names(estimate))
  rows(data.frame(term, estimate = c(estimate), se = sqrt(diag(covariance))))
wald <- function(estimate, covariance, tested) {
  statistic <- c(estimate[tested] %*% solve(covariance[tested, tested], estimate[tested]))
  list(wald_statistic = statistic, wald_df = length(estimate[tested]))
}
clustered <- function(model, cluster) {
  if (length(unique(cluster)) >= 50) return(vcovCL(model, cluster, type = "HC0"))
  if (!inherits(model, "glm")) return(vcovCL(model, cluster, type = "HC3"))
  # Mancl and DeRouen's residuals. For a glm, vcovCL's HC3 has the transpose of their leverage.
  X <- model.matrix(model); p <- fitted(model); bread <- solve(crossprod(X, X * p * (1 - p)))
  tcrossprod(bread %*% sapply(split(seq_along(p), cluster), function(at) {
    own <- X[at, , drop = FALSE]
    leverage <- (own * p[at] * (1 - p[at])) %*% bread %*% t(own)
    crossprod(own, solve(diag(length(at)) - leverage, model$y[at] - p[at]))
  }))
}
no_likelihood <- list(aic = NA, bic = NA, lr_p = NA)

# Copies of two samples with made-up weights and clusters.
set.seed(1)
birth <- within(load("birthweight"), { w <- round(runif(189, 20, 200), 1); k <- sample(0:3, 189, TRUE); site <- sample(35, 189, TRUE) })
write.csv(birth, "../data/birthweight_weights.csv", row.names = FALSE, quote = FALSE)
birth$low <- as.integer(birth$low) - 1
housing <- within(load("housing"), { w <- round(runif(1681, 1, 9), 1); block <- sample(60, 1681, TRUE) })
write.csv(housing, "../data/housing_weights.csv", row.names = FALSE, quote = FALSE)
housing$Sat <- factor(housing$Sat, c("Low", "Medium", "High"))

# Sampling weights -------------------------------------------------------------------------------
text <- "low ~ age + lwt + race + smoke"; form <- as.formula(text); weighted <- c("--sampling-weights", "w")
on_birth <- function(name, flags, expect, ...) check(name, "birthweight_weights", text, flags, expect, ...)
design <- svydesign(~1, weights = ~w, data = birth); sites <- length(unique(birth$site))
survey_rows <- function(m) lapply(coefficient_rows(m, df = degf(m$survey.design)), c, df = degf(m$survey.design))
survey_test <- function(m) c(regTermTest(m, formula(m)[-2], df = degf(m$survey.design))$p)
survey_fit <- function(design, formula = form) svyglm(formula, design, family = quasibinomial(), control = TIGHT)
m <- survey_fit(design); called <- fitted(m) >= 0.5
on_birth("sampling weights", weighted, list(n = 189, coefficients = survey_rows(m),
  fit = c(no_likelihood, wald(coef(m), vcov(m), -1), wald_p = survey_test(m), r2_cox_snell = psrsq(m), r2_nagelkerke = psrsq(m, "Nagelkerke")),
  train = list(accuracy = weighted.mean(called == birth$low, birth$w), brier = weighted.mean((birth$low - fitted(m))^2, birth$w))))
m <- survey_fit(svydesign(~site, weights = ~w, data = birth))
on_birth("sampling weights in clusters", c(weighted, "--cluster", "site"), list(coefficients = survey_rows(m), fit = list(wald_p = survey_test(m))))
m <- svyglm(form, design)
on_birth("linear with sampling weights", c(weighted, "--method", "linear"), list(coefficients = survey_rows(m)))
m <- glm(form, quasibinomial, birth, weights = w / mean(w), control = TIGHT)
on_birth("sampling weights with HC3", c(weighted, "--se", "HC3"), list(coefficients = estimates(coef(m), vcovHC(m, "HC3"))))
m <- survey_fit(design, low ~ ns(lwt, 3))
check("a spline under sampling weights", "birthweight_weights", "low ~ ns(lwt, 3)", weighted, list(fit = list(r2_cox_snell = psrsq(m))))
small <- "low ~ age + lwt"; m <- survey_fit(design)
check("nested models under sampling weights", "birthweight_weights", c(small, text), weighted, command = "compare",
      list(pairs = list(c(list(lr_p = NA), wald(coef(m), vcov(m), 4:6), wald_p = pf(wald(coef(m), vcov(m), 4:6)[[1]] / 3, 3, degf(design), lower.tail = FALSE)))))

# Frequencies, and errors of the linear model ----------------------------------------------------
repeated <- birth[rep(seq_len(189), birth$k), ]; m <- logit(form, repeated)
for (type in c("HC1", "HC3"))
  on_birth(paste("frequencies with", type), c("--weights", "k", "--se", type), list(n = nrow(repeated), coefficients = coefficient_rows(m, vcovHC(m, type))))
on_birth("frequencies in clusters", c("--weights", "k", "--cluster", "site"), list(coefficients = coefficient_rows(m, clustered(m, repeated$site), df = length(unique(repeated$site)) - 1), fit = list(lr_p = NA)))
m <- lm(form, birth)
for (type in c("HC0", "HC1", "HC3"))
  on_birth(paste("linear with", type), c("--method", "linear", "--se", type), list(coefficients = coefficient_rows(m, vcovHC(m, type))))
on_birth("linear in clusters", c("--method", "linear", "--cluster", "site"), list(coefficients = coefficient_rows(m, clustered(m, birth$site), df = sites - 1),
  fit = list(sigma = sigma(m), r2_adjusted = summary(m)$adj.r.squared)))

# Level, subset and prevalence -------------------------------------------------------------------
m <- logit(form, birth); limits <- confint.default(m, level = 0.9)
on_birth("90% intervals", c("--confidence", "0.9"), list(coefficients = coefficient_rows(m, limits = limits)))
some <- logit(form, subset(birth[-c(3, 140), ], age >= 20 & race != "other"))
on_birth("a subset", c("--subset", "age>=20", "--subset", "race=white,black", "--exclude-row", "3", "--exclude-row", "140"), c(brief_fit(some), n_dropped = 0))
shifted <- glm(form, binomial, birth, offset = rep(qlogis(mean(birth$low)) - qlogis(0.08), 189), control = TIGHT)
on_birth("a prevalence", c("--prevalence", "0.08"), list(coefficients = coefficient_rows(shifted), fit = list(aic = AIC(m), deviance = m$deviance)))

# Probit: the observed information, by differences of the score ----------------------------------
m <- logit(form, birth, "probit"); x <- model.matrix(m); sign <- 2 * birth$low - 1
scores <- function(b) x * c(sign * dnorm(x %*% b) / pnorm(sign * x %*% b))
bread <- solve(-optimHess(coef(m), identity, function(b) colSums(scores(b)), control = list(ndeps = rep(1e-7, 6))))
latent <- var(predict(m)) * 188 / 189
on_birth("probit", c("--method", "probit"), list(coefficients = coefficient_rows(m, bread),
  fit = list(aic = AIC(m), deviance = m$deviance, r2_mckelvey_zavoina = latent / (latent + 1), residual_max = max(residuals(m))), train = list(brier = mean((birth$low - fitted(m))^2))), tolerance = 1e-5)
on_birth("probit with HC0", c("--method", "probit", "--se", "HC0"), list(coefficients = estimates(coef(m), bread %*% crossprod(scores(coef(m))) %*% bread)), tolerance = 1e-5)
limits <- suppressMessages(confint(m))
on_birth("probit with profile intervals", c("--method", "probit", "--ci", "profile"),
  list(coefficients = rows(data.frame(term = names(coef(m)), ci_low = limits[, 1], ci_high = limits[, 2], p = sapply(1:6, function(j)
    pchisq(glm.fit(x[, -j], birth$low, family = binomial("probit"), control = TIGHT)$deviance - m$deviance, 1, lower.tail = FALSE))))), tolerance = 2e-3)

# Trials -----------------------------------------------------------------------------------------
menarche <- load("menarche"); trials <- c("--trials", "Total")
grouped_fit <- function(m) list(log_likelihood = c(logLik(m)), aic = AIC(m), bic = BIC(m), deviance = m$deviance, null_deviance = m$null.deviance,
  df_residual = m$df.residual, df_null = m$df.null, residual_min = min(residuals(m)), residual_median = median(residuals(m)))
m <- logit(cbind(Menarche, Total - Menarche) ~ Age, menarche); called <- fitted(m) >= 0.5
check("trials", "menarche", "Menarche ~ .", trials, list(n = 25, n_dropped = 0, fit = c(grouped_fit(m), trials = sum(menarche$Total)),
  train = with(menarche, list(tp = sum(Menarche[called]), tn = sum((Total - Menarche)[!called])))))
for (type in c("HC1", "HC3"))
  check(paste("trials with", type), "menarche", "Menarche ~ Age", c(trials, "--se", type), list(coefficients = coefficient_rows(m, vcovHC(m, type))))
curved <- logit(cbind(Menarche, Total - Menarche) ~ ns(Age, 3), menarche)
check("trials with a spline", "menarche", c("Menarche ~ Age", "Menarche ~ ns(Age, 3)"), trials, command = "compare",
      list(models = comparison_rows(list(m, curved)), pairs = list(list(lr_statistic = m$deviance - curved$deviance, lr_df = 2))))
m <- logit(cbind(Menarche, Total - Menarche) ~ Age, menarche, "probit")
check("probit of trials", "menarche", "Menarche ~ Age", c(trials, "--method", "probit"), list(fit = grouped_fit(m)))

# Ridge and lasso --------------------------------------------------------------------------------
glmnet::glmnet.control(fdev = 0)
penalties <- list()
for (method in c("lasso", "ridge")) {
  alpha <- as.numeric(method == "lasso")
  beta <- coef(glmnet::glmnet(x[, -1], birth$low, "binomial", weights = birth$w, alpha = alpha, lambda = 0.04, thresh = 1e-20))
  on_birth(paste(method, "with sampling weights"), c(weighted, "--method", method, "--penalty", "0.04"),
           list(coefficients = rows(data.frame(term = rownames(beta), estimate = beta[, 1], se = NA)), fit = no_likelihood), tolerance = 1e-5)
  grid <- 10^seq(0, -3, by = -0.25)
  found <- glmnet::cv.glmnet(x[, -1], birth$low, family = "binomial", alpha = alpha, lambda = grid, foldid = 0:188 %% 5 + 1, thresh = 1e-20)
  penalties[[method]] <- list(penalties = grid, deviance = unname(found$cvm), se = unname(found$cvsd))
}
jsonlite::write_json(penalties, "penalties.json", digits = I(12))

# Several classes --------------------------------------------------------------------------------
text <- "Sat ~ Infl + Type + Cont"; form <- as.formula(text); x <- model.matrix(form, housing)
on_housing <- function(name, method, flags, expect, ..., formula = text)
  check(name, "housing_weights", formula, c("--method", method, "--levels", "Low,Medium,High", flags), expect, ...)
classified <- function(p) {
  called <- factor(colnames(p)[max.col(p, "first")], colnames(p)); counts <- table(housing$Sat, called)
  list(accuracy = mean(called == housing$Sat), confusion = unname(split(c(counts), c(row(counts)))),
       log_loss = -mean(log(p[cbind(seq_len(nrow(p)), housing$Sat)])),
       classes = lapply(colnames(p), function(level) {
         area <- as.numeric(ci.auc(curve(+(housing$Sat == level), round(p[, level], 10))))
         list(name = level, auc = area[2], auc_low = area[1], auc_high = area[3])
       }))
}
class_fit <- function(m, null) list(aic = AIC(m), bic = BIC(m), deviance = m$deviance, null_deviance = null$deviance, lr_statistic = null$deviance - m$deviance)
null <- nnet::multinom(Sat ~ 1, housing, reltol = 1e-15, trace = FALSE)

many <- nnet::multinom(form, housing, reltol = 1e-15, trace = FALSE)
on_housing("multinomial", "multinomial", NULL, list(fit = c(class_fit(many, null), lr_df = 12), train = classified(fitted(many))), tolerance = 1e-5)
m <- nnet::multinom(form, housing, weights = w, reltol = 1e-15, trace = FALSE, Hess = TRUE)
residual <- housing$w * (nnet::class.ind(housing$Sat) - fitted(m))
totals <- rowsum(cbind(x * residual[, 2], x * residual[, 3]), housing$block)
on_housing("multinomial with sampling weights in clusters", "multinomial", c(weighted, "--cluster", "block"), list(coefficients =
  estimates(t(coef(m)), vcov(m) %*% crossprod(totals) %*% vcov(m) * 60 / 59, sub(":", ": ", rownames(vcov(m))))), tolerance = 1e-4)

ordinal <- function(formula) eval(bquote(MASS::polr(.(formula), housing, Hess = TRUE, control = list(reltol = 1e-15))))
m <- ordinal(form)
# Brant (1990), written out as in the paper.
cuts <- lapply(1:2, function(j) glm(as.integer(Sat) > j ~ Infl + Type + Cont, binomial, housing, control = TIGHT))
across <- vcov(cuts[[1]]) %*% crossprod(x, x * (fitted(cuts[[2]]) - fitted(cuts[[1]]) * fitted(cuts[[2]]))) %*% vcov(cuts[[2]])
gap <- coef(cuts[[1]]) - coef(cuts[[2]]); spread <- vcov(cuts[[1]]) + vcov(cuts[[2]]) - across - t(across)
brant <- function(tested, spread) setNames(wald(gap, spread, tested), c("statistic", "df"))
on_housing("ordinal", "ordinal", NULL, list(fit = c(class_fit(m, null), df_residual = m$df.residual), train = classified(fitted(m)),
  proportional_odds = c(brant(-1, spread), list(terms = list(c(term = "Infl", brant(2:3, spread)), c(term = "Cont", brant(7, spread)))))), tolerance = 1e-5)
totals <- rowsum(estfun(cuts[[1]]) %*% vcov(cuts[[1]]) - estfun(cuts[[2]]) %*% vcov(cuts[[2]]), housing$block)
on_housing("proportional odds in clusters", "ordinal", c("--cluster", "block"), list(proportional_odds = brant(-1, crossprod(totals) * 60 / 59)), tolerance = 1e-5)
limits <- suppressMessages(confint(m))
on_housing("ordinal with profile intervals", "ordinal", c("--ci", "profile"),
           list(coefficients = rows(data.frame(term = rownames(limits), ci_low = limits[, 1], ci_high = limits[, 2]))), tolerance = 1e-3, partial = TRUE)
small <- ordinal(Sat ~ Infl)
on_housing("nested ordinal models", "ordinal", NULL, formula = c("Sat ~ Infl", text), command = "compare",
           list(models = comparison_rows(list(small, m)), pairs = list(list(lr_statistic = small$deviance - m$deviance, lr_df = 4, delong_p = NA))), tolerance = 1e-5)
m <- svyolr(form, svydesign(~1, weights = ~w, data = housing), control = list(reltol = 1e-15))
on_housing("ordinal with sampling weights", "ordinal", weighted, list(coefficients = estimates(coef(m), vcov(m))), tolerance = 1e-4)

write_cases()
