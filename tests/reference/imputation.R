# Writes imputation.json: what mice, mitml and marginaleffects make of the imputations in
# diabetes_imputed.csv. Run from this folder.
stacked <- read.csv("../data/diabetes_imputed.csv")
stacked$children <- cut(stacked$Pregnancies, c(-Inf, 1, 4, Inf), c("a", "b", "c"), right = FALSE)
copies <- split(stacked, stacked$Imputation_)[-1]
fits_of <- function(formula) {
  mice::as.mira(lapply(copies, function(rows) glm(formula, binomial, rows, control = list(epsilon = 1e-13))))
}
d1 <- function(large, small) {
  found <- mice::D1(fits_of(large), fits_of(small))$result
  list(statistic = found[1], df = found[2], error_df = found[3], p = found[4])
}
pooled <- function(each, df) {
  found <- mice::pool.scalar(sapply(each, `[[`, "estimate"), sapply(each, `[[`, "std.error")^2, n = df + 1)
  list(estimate = found$qbar, se = sqrt(found$t), p = 2 * pt(-abs(found$qbar) / sqrt(found$t), found$df))
}
whole <- Outcome ~ Glucose + BMI + Insulin + children + Insulin:children
fits <- fits_of(whole)$analyses
df <- df.residual(fits[[1]])
over <- function(f, ...) pooled(lapply(fits, f, ...), df)
at <- function(model, level) marginaleffects::avg_predictions(model, variables = list(children = level), type = "response")
against_a <- function(model, ...) marginaleffects::avg_comparisons(model, variables = list(children = c("a", "c")), ...)
clustered <- lapply(fits, function(model) {
  list(estimate = coef(model)[["Insulin"]], std.error = sqrt(sandwich::vcovCL(model, seq_len(768) %/% 8, type = "HC0")["Insulin", "Insulin"]))
})
jsonlite::write_json(list(
  fmi = mice::pool(fits_of(whole))$pooled$fmi,
  interaction = d1(whole, update(whole, . ~ . - Insulin:children)),
  model = d1(whole, Outcome ~ 1),
  two_numbers = d1(Outcome ~ Glucose + BMI + Insulin, Outcome ~ Glucose),
  slope = over(marginaleffects::avg_slopes, variables = "Insulin"),
  margin = over(at, "c"),
  difference = over(against_a),
  log_ratio = over(against_a, comparison = "lnratioavg"),
  clustered = pooled(clustered, 96)
), "imputation.json", auto_unbox = TRUE, digits = NA, pretty = TRUE)
