# Writes matched.json: sets of every make-up, as survival::clogit fits them. Run from this folder.
source("oracle.R")
suppressMessages(library(survival))
path <- function(name) paste0("../data/", name, ".csv")
load <- function(name) read.csv(path(name), stringsAsFactors = TRUE, na.strings = "")
fit_args <- function(name, formula, ...) c("fit", path(name), "--formula", formula, ...)
exact <- function(text, data) do.call(clogit, list(as.formula(text), data, eps = 1e-11))
gain <- function(large, small) 2 * (large$loglik[2] - small$loglik[2])
whole <- function(m) list(n = m$n, coefficients = coefficient_rows(m), fit = list(
  log_likelihood = m$loglik[2], aic = AIC(m), bic = BIC(m), lr_statistic = 2 * diff(m$loglik)))

birth <- transform(load("birthweight"), low = as.integer(low) - 1)
text <- "low ~ age + lwt + smoke + strata(race)"
case("matched", "a few large sets", fit_args("birthweight", text), whole(exact(text, birth)))

toenail <- load("toenail"); text <- "outcome ~ month + month:treatment + strata(ID)"
found <- whole(exact(text, toenail))
found$fit <- c(found$fit, sets = 294, informative_sets = sum(tapply(toenail$outcome, toenail$ID, function(y) length(unique(y)) > 1)))
case("matched", "several cases a set, and sets with one outcome", fit_args("toenail", text), found, notices = I("uninformative_sets"))

gaps <- load("diabetes_missing"); text <- "Outcome ~ Glucose + Insulin + strata(Age)"
case("matched", "missing cells break sets up", fit_args("diabetes_missing", text), whole(exact(text, gaps)), notices = I(c("rows_dropped", "uninformative_sets")))

infertility <- load("infertility"); text <- "case ~ factor(spontaneous) + induced + strata(stratum)"
m <- exact(text, infertility); line <- exact("case ~ spontaneous + induced + strata(stratum)", infertility)
case("matched", "a factor's test", fit_args("infertility", text, "--show", "terms"), c(whole(m), list(terms = list(list(
  term = "factor(spontaneous)", df = 2, statistic = gain(m, exact("case ~ induced + strata(stratum)", infertility)))))))
case("matched", "nested models", c("compare", path("infertility"), "--formula", "case ~ spontaneous + induced", "--formula", text, "--matched", "stratum"),
     list(pairs = list(list(lr_statistic = gain(m, line), lr_df = 1))))

profile <- function(b) 2 * (line$loglik[2] - exact(sprintf("case ~ offset(%.15g * spontaneous) + induced + strata(stratum)", b), infertility)$loglik[2]) - qchisq(0.95, 1)
limit <- function(to) uniroot(profile, sort(c(coef(line)[[1]], to)), tol = 1e-10)$root
case("matched", "profile intervals", fit_args("infertility", "case ~ spontaneous + induced", "--matched", "stratum", "--ci", "profile"),
     list(coefficients = list(list(term = "spontaneous", ci_low = limit(0), ci_high = limit(5)))), partial = TRUE)

# Rao's test of a column added to the fit, and how far the estimates move without each set.
score <- function(text, data, m) suppressWarnings(clogit(as.formula(text), data, init = c(coef(m), 0), iter.max = 0))$score
shift <- function(set) {
  step <- coef(exact("case ~ spontaneous + induced + strata(stratum)", infertility[infertility$stratum != set, ])) - coef(line)
  sqrt(c(step %*% solve(vcov(line), step)))
}
shifts <- sort(sapply(setNames(nm = unique(infertility$stratum)), shift), decreasing = TRUE)[1:5]
case("matched", "checks", fit_args("infertility", "case ~ spontaneous + induced", "--matched", "stratum", "--show", "diagnostics"), list(diagnostics = list(
  sets = rows(data.frame(name = names(shifts), shift = unname(shifts))),
  linearity = list(list(term = "poly(induced, 2)", statistic = score("case ~ spontaneous + induced + I(induced^2) + strata(stratum)", infertility, line))),
  vif = list(list(term = "induced", gvif = 1 / (1 - cov2cor(vcov(line))[1, 2]^2))))))
case("matched", "a check with several cases a set", fit_args("birthweight", "low ~ age + lwt + strata(race)", "--show", "diagnostics"), list(diagnostics = list(
  interactions = list(list(term = "age:lwt", statistic = score("low ~ age + lwt + I(age * lwt) + strata(race)", birth, exact("low ~ age + lwt + strata(race)", birth)))))))

write_cases()
