# Writes blocks.json: hierarchical regressions on the birthweight data. Run it in this folder.
births <- read.csv("../data/birthweight.csv", stringsAsFactors = TRUE)
births$y <- as.numeric(births$low == "Yes")
sides <- c("1", "age + lwt", "age + lwt + race + smoke", "age + lwt * smoke + race")
n <- nrow(births)

blocks <- function(fits, r2) {
  gain <- 2 * diff(sapply(fits, logLik))
  df <- -diff(sapply(fits, df.residual))
  list(statistic = gain, df = df, p = pchisq(gain, df, lower.tail = FALSE), delta_r2 = diff(sapply(fits, r2)))
}
nagelkerke <- function(m) (1 - exp((m$deviance - m$null.deviance) / n)) / (1 - exp(-m$null.deviance / n))
exact <- glm.control(epsilon = 1e-14, maxit = 100)
binary <- function(link) lapply(paste("y ~", sides), glm, family = binomial(link), data = births, control = exact)
logits <- binary("logit")
found <- list(
  formulas = paste("low ~", sides[-1]),
  logit = blocks(logits, nagelkerke),
  probit = blocks(binary("probit"), nagelkerke),
  linear = blocks(lapply(paste("y ~", sides), lm, data = births), function(m) summary(m)$r.squared),
  odds_ratios = unname(exp(cbind(coef(logits[[2]]), confint.default(logits[[2]])))[-1, ])
)
stopifnot(all.equal(found$logit$statistic, do.call(anova, logits)$Deviance[-1]))
jsonlite::write_json(found, "blocks.json", digits = I(13))
