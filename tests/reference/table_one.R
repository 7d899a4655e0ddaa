# Writes table_one.json. Run from this folder. Needs jsonlite.
# Yang and Dalton's (2012) standardised differences, averaged over pairs of groups as tableone does.
between <- function(a, b) {
  if (!is.factor(a)) return(abs(mean(a) - mean(b)) / sqrt((var(a) + var(b)) / 2))
  dummies <- lapply(list(a, b), function(x) model.matrix(~x)[, -1, drop = FALSE])
  spreads <- lapply(dummies, function(x) cov.wt(x, method = "ML")$cov)
  sqrt(mahalanobis(colMeans(dummies[[1]]), colMeans(dummies[[2]]), (spreads[[1]] + spreads[[2]]) / 2))
}
birth <- read.csv("../data/birthweight.csv", stringsAsFactors = TRUE)
differences <- function(by, columns) {
  lapply(birth[columns], function(x) {
    mean(combn(split(x, birth[[by]]), 2, function(pair) between(pair[[1]], pair[[2]])))
  })
}

writeLines(con = "table_one.json", jsonlite::toJSON(digits = NA, auto_unbox = TRUE, pretty = TRUE, list(
  low = differences("low", c("age", "lwt", "race", "smoke")),
  smoke = differences("smoke", c("age", "lwt", "race", "low")),
  race = differences("race", c("age", "lwt", "smoke", "low"))
)))
