# Writes groups.json: intervals and tests of performance that allow for groups. Run from this folder.
source("oracle.R")
suppressMessages(library(survey))
limits <- function(name, value, ends) setNames(list(value, ends[[1]], ends[[2]]), paste0(name, c("", "_low", "_high")))

# Obuchowski (1997), as in the paper: the covariance of two scores' AUCs, from every pair of rows.
areas <- function(y, scores, id) {
  m <- tapply(y, id, sum); n <- tapply(1 - y, id, sum); G <- length(m)
  parts <- sapply(scores, function(score) {
    psi <- outer(score[y == 1], score[y == 0], function(a, b) (a > b) + (a == b) / 2); area <- mean(psi)
    placed <- replace(replace(score, y == 1, rowMeans(psi)), y == 0, colMeans(psi))
    c(area, (tapply(placed * y, id, sum) - m * area) / sum(m) + (tapply(placed * (1 - y), id, sum) - n * area) / sum(n))
  })
  list(area = parts[1, ], covariance = G / (G - 1) * crossprod(parts[-1, , drop = FALSE]), df = G - 1)
}
# Wilson's interval at survey's effective size, which is held to the number of rows.
rate <- function(name, hit, id) {
  design <- svydesign(~id, weights = ~1, data = data.frame(hit = as.numeric(hit), id = factor(id)))
  p <- mean(hit); size <- min(p * (1 - p) / vcov(svymean(~hit, design))[[1]], length(hit))
  level <- 2 * pnorm(qt(0.975, degf(design))) - 1
  limits(name, p, suppressWarnings(prop.test(p * size, size, correct = FALSE, conf.level = level))$conf.int)
}
performance <- function(y, p, id) {
  found <- areas(y, list(p), id); called <- p >= 0.5
  c(limits("auc", found$area, found$area + c(-1, 1) * qt(0.975, found$df) * sqrt(c(found$covariance))),
    rate("accuracy", called == y, id), rate("sensitivity", called[y == 1], id[y == 1]), rate("specificity", !called[y == 0], id[y == 0]),
    rate("precision", y[called] == 1, id[called]), rate("npv", y[!called] == 0, id[!called]))
}
coefficient <- function(name, model, id) {
  b <- tail(coef(model), 1)[[1]]; se <- tail(sqrt(diag(sandwich::vcovCL(model, id, type = "HC0"))), 1)[[1]]
  limits(name, b, b + c(-1, 1) * qt(0.975, length(unique(id)) - 1) * se)
}

file <- "../data/faults/clustered.csv"; visits <- read.csv(file); m <- logit(y ~ x, visits); z <- predict(m)
expected <- list(coefficients = coefficient_rows(m, sandwich::vcovCL(m, visits$id, type = "HC0"), df = length(unique(visits$id)) - 1),
  train = performance(visits$y, fitted(m), visits$id),
  calibration = c(coefficient("intercept", glm(visits$y ~ offset(z), binomial, control = TIGHT), visits$id)[-1],
                  coefficient("slope", logit(y ~ z, cbind(visits, z)), visits$id), hosmer_lemeshow_p = NA))
for (flag in c("--cluster", "--fold-groups"))
  case("groups", paste("intervals with", flag), c("fit", file, "--formula", "y ~ x", flag, "id", "--show", "calibration"), expected)
case("groups", "a second file has its own groups", c("fit", file, "--formula", "y ~ x", "--cluster", "id", "--external", file),
     list(second = expected$train))

file <- "../data/bacteria.csv"; bacteria <- read.csv(file, stringsAsFactors = TRUE); y <- as.numeric(bacteria$y == "y")
found <- areas(y, lapply(c(y ~ trt, y ~ week), function(formula) round(fitted(logit(formula, bacteria)), 10)), bacteria$ID)
t <- diff(found$area) / sqrt(sum(found$covariance * c(1, -1, -1, 1)))
case("groups", "DeLong's test", c("compare", file, "--formula", "y ~ trt", "--formula", "y ~ week", "--event", "y", "--cluster", "ID"),
     list(pairs = list(list(delong_p = 2 * pt(-abs(t), found$df)))))

write_cases()
