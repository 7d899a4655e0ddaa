# Writes survey.json. Run from this folder. Needs survey and jsonlite.
suppressMessages(library(survey))
options(survey.lonely.psu = "adjust")
people <- read.csv("../data/cholesterol.csv", stringsAsFactors = TRUE)
people$score <- sin(seq_len(nrow(people))) + as.integer(people$age) / 50  # a number without ties

designed <- function(data, ids = ~psu, strata = ~stratum) {
  svydesign(ids, strata = strata, weights = ~weight, data = data, nest = TRUE)
}
# Fitted twice: the covariance uses the weights of the last step but one.
fitted <- function(design, formula = high_cholesterol ~ sex + score) {
  run <- function(start) eval(bquote(svyglm(.(formula), design, family = quasibinomial, start = .(start), epsilon = 1e-13)))
  run(coef(run(NULL)))
}
errors <- function(design) list(se = unname(SE(model <- fitted(design))), df = degf(model$survey.design))
whole <- designed(people)
model <- fitted(whole, high_cholesterol ~ ethnicity + age + sex)

described <- function(by) {
  test <- if (by == "ethnicity") function(f, d) regTermTest(svyglm(f, d), by)$p else function(f, d) svyttest(f, d)$p.value
  formula <- reformulate(by, "score")
  first <- subset(whole, as.integer(factor(get(by))) == 1)
  list(mean = coef(svymean(~score, first)), sd = sqrt(coef(svyvar(~score, first))),
       quartiles = unname(coef(svyquantile(~score, first, 1:3 / 4, ci = FALSE))),
       mean_p = drop(test(formula, whole)), rank_p = drop(svyranktest(formula, whole)$p.value),
       shares = unname(coef(svymean(~sex, first))), sex_p = svychisq(reformulate(c("sex", by)), whole)$p.value,
       age_p = svychisq(reformulate(c("age", by)), whole)$p.value)
}
# Korn and Graubard's adjusted Wald test, from survey's statistic.
adjusted <- function(term) with(regTermTest(model, term, df = Inf), {
  drop(pf(chisq / df * (degf(whole) - df + 1) / degf(whole), df, degf(whole) - df + 1, lower.tail = FALSE))
})

writeLines(con = "survey.json", jsonlite::toJSON(digits = NA, auto_unbox = TRUE, pretty = TRUE, list(
  errors = list(
    strata_alone = errors(designed(people, ~1)),
    domain = errors(subset(whole, ethnicity == "Other" & score > 0.6)),
    domain_of_respondents = errors(subset(designed(people, ~1, NULL), ethnicity == "Other" & score > 0.6)),
    lonely = errors(designed(subset(people, !(stratum %in% c(75, 80) & psu == 2))))
  ),
  terms = sapply(c("ethnicity", "age", "sex"), adjusted, simplify = FALSE),
  baseline = sapply(c("high_cholesterol", "ethnicity"), function(by) {
    if (by == "high_cholesterol") whole <<- subset(whole, !is.na(high_cholesterol)) else whole <<- designed(people)
    described(by)
  }, simplify = FALSE)
)))
