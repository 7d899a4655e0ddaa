# Writes columns.json and the tables behind it. Run from this folder. Needs scorecard and jsonlite.
source("oracle.R")
path <- function(name) paste0("../data/", name, ".csv")
load <- function(name) read.csv(path(name), stringsAsFactors = TRUE, na.strings = "")
keep <- function(frame, name) { write.csv(frame, path(name), row.names = FALSE, na = ""); load(name) }
fit_args <- function(name, formula, ...) c("fit", path(name), "--formula", formula, ...)
same_fit <- function(model) list(n = nobs(model), fit = list(aic = AIC(model)))

credit <- keep(with(scorecard::germancredit, data.frame(
  default = ifelse(creditability == "bad", "Yes", "No"), account = c("overdrawn", "small", "large", "none")[as.integer(status.of.existing.checking.account)],
  months = duration.in.month, history = c("no loans", "all repaid here", "repaying", "late before", "critical")[as.integer(credit.history)], amount = credit.amount,
  savings = c("little", "some", "more", "much", "unknown")[as.integer(savings.account.and.bonds)], age = age.in.years, housing = as.character(housing))), "credit")
computed <- function(name, formula, model, ...) case("columns", name, fit_args("credit", formula, c(rbind("--compute", c(...)))), same_fit(model))
computed("a ratio", "default ~ monthly + age", logit(default ~ I(amount / months) + age, credit), "monthly = amount / months")
computed("a condition, and a column made from a made one", "default ~ risk", logit(default ~ I(ifelse(age < 25 & housing != "own", 2, 1) * log(amount + 1)), credit),
         'young = age < 25 & housing != "own"', "risk = ifelse(young, 2, 1) * log(amount + 1)")
computed("a combined key", "default ~ cell", logit(default ~ paste(account, housing), credit), "cell = paste(account, housing)")
computed("division by zero is missing", "default ~ odd", logit(default ~ I(amount / (months - 12)), credit[credit$months != 12, ]), "odd = amount / (months - 12)")
case("columns", "an expression is not code", fit_args("credit", "default ~ x", "--compute", 'x = system("ls")'), refusal = "system")
text <- "default ~ log(amount + 1) + I(amount / months) + I(age > 60)"
case("columns", "expressions in a formula", fit_args("credit", text), same_fit(logit(as.formula(text), credit)))
m <- logit(default ~ scale(age) * scale(months), credit); later <- keep(credit[credit$age < 30, -1][1:150, ], "credit_later")
case("columns", "new rows are scaled as the training rows were", c("predict", path("credit"), "--formula", "default ~ scale(age) * scale(months)", "--new", path("credit_later")),
     list(predictions = rows(data.frame(probability = predict(m, later, type = "response")))))
gaps <- load("diabetes_missing"); both <- rowMeans(gaps[c("SkinThickness", "BMI")], na.rm = TRUE)
case("columns", "a mean across columns skips missing cells", fit_args("diabetes_missing", "Outcome ~ size", "--compute", "size = mean(SkinThickness, BMI)"), same_fit(logit(gaps$Outcome ~ both, gaps)))
m <- logit(cbind(Menarche, Total - Menarche) ~ Age, load("menarche"))
case("columns", "R's spelling of trials", fit_args("menarche", "cbind(Menarche, Total - Menarche) ~ Age"), list(fit = list(aic = AIC(m))))
set.seed(1); credit$id <- sprintf("%05d", sample(99999, 1000))
invisible(keep(credit[c("id", "default", "amount")], "credit_loans")); known <- sample(1000, 950)
invisible(keep(credit[known, c("id", "age", "housing")], "credit_people")); invisible(keep(credit[c(known, known[1:3]), c("id", "age")], "credit_people_twice"))
case("columns", "a join by key, with rows unmatched", fit_args("credit_loans", "default ~ amount + age + housing", "--join", path("credit_people"), "--on", "id"),
     c(same_fit(logit(default ~ amount + age + housing, credit[known, ])), n_dropped = 50), notices = I("unmatched"))
case("columns", "a join never multiplies rows", fit_args("credit_loans", "default ~ age", "--join", path("credit_people_twice"), "--on", "id"), refusal = credit$id[known[1]])
invisible(keep(credit[1:600, c("default", "amount", "housing")], "credit_first")); invisible(keep(credit[601:1000, c("housing", "age", "amount", "default")], "credit_second"))
case("columns", "rows appended by column name", fit_args("credit_first", "default ~ amount + housing", "--append", path("credit_second")), same_fit(logit(default ~ amount + housing, credit)))

write_cases()
