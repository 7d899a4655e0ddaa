# Writes splines.json: R's ns() on the birthweight data. Run it in this folder.
library(splines)
births <- read.csv("../data/birthweight.csv", stringsAsFactors = TRUE)
births$count <- seq_len(nrow(births)) %% 4
births$share <- 1 + seq_len(nrow(births)) %% 7 / 2
births$capped <- pmin(pmax(births$age, 20), 27)
births$heaped <- ifelse(births$age %in% 20:25, 22, births$age)
births$flipped <- -births$ftv
new <- data.frame(age = c(5, 14, 22, 45, 70), lwt = c(300, 120, 40, 250, 80), smoke = c("No", "Yes", "Yes", "No", "Yes"))
new <- transform(new, capped = age, heaped = age, ftv = c(-2, 0, 0.1, 6, 9), flipped = c(2, 0, -0.1, -6, -9))

basis <- function(column, df) {
  found <- suppressWarnings(ns(births[[column]], df))
  list(column = column, df = df, knots = I(attr(found, "knots")), x = new[[column]], rows = unclass(predict(found, new[[column]])))
}
model <- function(formula, options = NULL, data = births, weighted = FALSE) {
  data$w <- if (weighted) data$share else 1
  fit <- suppressWarnings(glm(as.formula(formula), binomial, data, weights = w, epsilon = 1e-10))
  list(formula = formula, options = options, estimates = as.list(coef(fit)), log_odds = unname(predict(fit, new)))
}
bases <- c(
  lapply(c(1:8, 20), basis, column = "lwt"), lapply(c(3, 4, 6), basis, column = "capped"),
  lapply(c(3, 5, 7, 9, 12), basis, column = "heaped"), lapply(3:4, basis, column = "ftv"), lapply(3:4, basis, column = "flipped")
)
models <- list(
  model("low ~ ns(age, 1)"),
  model("low ~ ns(age, 3) * smoke + ns(lwt, 4)"),
  model("low ~ ns(age, 2) * ns(lwt, 2)"),
  model("low ~ lwt + ns(age, 2):smoke"),
  model("low ~ age + ns(age, 3)"),
  model("low ~ ns(ftv, 3) + ns(capped, 4)"),
  model("low ~ ns(heaped, 5)"),
  model("low ~ ns(lwt, 3)", list(weights = "count"), births[rep(seq_len(nrow(births)), births$count), ]),
  model("low ~ ns(lwt, 3)", list(sampling_weights = "share"), weighted = TRUE)
)
found <- list(new = new, bases = bases, models = models)
jsonlite::write_json(found, "splines.json", digits = I(13), auto_unbox = TRUE, na = "null")
