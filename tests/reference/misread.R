# Writes misread.json: the right answers for files in ../data/faults that were once misread. Run from this folder.
source("oracle.R")
path <- function(name) paste0("../data/faults/", name)
load <- function(name, ...) read.csv(path(name), check.names = FALSE, ...)
fit_args <- function(name, formula, ...) c("fit", path(name), "--formula", formula, ...)
same_fit <- function(model) list(n = nobs(model), fit = list(aic = AIC(model)))
clean <- load("clean.csv"); plain_model <- logit(y ~ age + sex, clean)

for (name in c("compressed.csv.gz", "table.rds", "records.json", "weka.arff", "spss_portable.por", "sav_mistyped_year.sav"))
  case("misread", name, fit_args(name, if (grepl("por$", name)) "Y ~ AGE + SEX" else "y ~ age + sex"), same_fit(plain_model))
for (name in c("surveymonkey_subheader_kept.csv", "surveymonkey_questions_lost.csv"))
  case("misread", name, fit_args(name, "`Do you cycle?` ~ Sex"), same_fit(logit(y ~ sex, clean)))
case("misread", "totals under an empty row", c("inspect", path("totals_after_gap.xlsx")), list(n = 80))
case("misread", "notes spread below the table", c("inspect", path("notes_below.xlsx")), list(n = 12))
case("misread", "a missing code that has a label", fit_args("missing_code_labelled.dta", "y ~ trust", "--missing=-9"), list(n = 74))
case("misread", "an empty tick box is a no", fit_args("tick_box_blank.csv", "y ~ age + Bus"), same_fit(logit(y ~ age + I(Bus == "Bus"), load("tick_box_blank.csv"))), refusal = "Bus")
case("misread", "text that is not Unicode is never read in silence", c("inspect", path("encoding_cp1251.csv")), list(n = 80), notices = I("encoding"))
dates <- function(name, column, days) case("misread", name, c("inspect", path(name)), list(columns = list(list(name = column, kind = "date", min = format(min(days)), max = format(max(days))))))
dates("dates_excelimport.dta", "visit_date", haven::read_dta(path("dates_excelimport.dta"))$visit_date)
case("misread", "two-digit years never put a birth in the future", fit_args("dob2.csv", "y ~ dob"),
     same_fit(logit(y ~ as.Date(dob, "%m/%d/%Y"), load("dob4.csv"))), refusal = "dob")
case("misread", "a time with its zone", c("inspect", path("forms_timestamp.csv")), list(columns = list(list(name = "Timestamp", kind = "date"))))
case("misread", "single precision compares as typed", fit_args("float.dta", "y ~ a1c", "--subset", "a1c>=5.7"), list(n = sum(load("float.csv")$a1c >= 5.7)))
case("misread", "formulas without saved values", fit_args("uncached.xlsx", "y ~ bmi"), list(n = 60), notices = I("formulas_without_values"), refusal = "formula")
scale <- c("Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree")
case("misread", "the usual agreement scale", fit_args("likert_neither.csv", "view ~ age", "--method", "ordinal"),
     list(fit = list(aic = AIC(MASS::polr(factor(view, scale) ~ age, load("likert_neither.csv"))))))

write_cases()
