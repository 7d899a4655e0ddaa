# Writes formulas.json: how R expands, names and codes formulas. Run from this folder.
source("oracle.R")
# glm ties its tolerance for aliasing to epsilon, and at 1e-13 would miss aliased columns.
TIGHT <- glm.control(epsilon = 1e-9, maxit = 200)
birth <- read.csv("../data/birthweight.csv", stringsAsFactors = TRUE)
for (text in c(
  "low ~ 1", "low ~ age:lwt", "low ~ lwt:smoke + smoke", "low ~ race:smoke", "low ~ race + race:smoke", "low ~ race:lwt",
  "low ~ (age + lwt + smoke)^2", "low ~ (age + lwt + smoke)^3 - age:lwt", "low ~ (age + lwt) * (smoke + race) - age:race",
  "low ~ age * smoke - age", "low ~ age + age + age:age", "low ~ smoke:age + race:age", "low ~ lwt + race:smoke:lwt",
  "low ~ . - ftv - ptl + ht:age", "low ~ age - age + lwt + age", "low ~ -ftv + age + 1", "low ~ factor(ui) * lwt",
  "low ~ log(lwt) + sqrt(age) + I(age^2) + I(lwt^-0.5)", "low ~ poly(age, 3) + smoke", "low ~ poly(lwt, 2):smoke"
)) {
  model <- logit(as.formula(text), birth)
  case("formulas", text, c("fit", "../data/birthweight.csv", "--formula", text), brief_fit(model),
       notices = I(if (anyNA(coef(model))) "aliased" else character()))
}
write_cases()
