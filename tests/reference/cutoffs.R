# Writes cutoffs.json. Run in this folder: Rscript cutoffs.R
source("oracle.R")
diabetes <- read.csv("../data/diabetes.csv")
train <- diabetes[diabetes$Split == "train", 1:9]; test <- diabetes[diabetes$Split == "test", 1:9]
model <- logit(Outcome ~ ., train)
args <- c("fit", "../data/diabetes.csv", "--formula", "Outcome ~ .", "--split-column", "Split", "--show", "cutoffs")

curve <- roc(train$Outcome, fitted(model), direction = "<", quiet = TRUE)
every <- coords(curve, "all", ret = c("sensitivity", "specificity", "tp", "fp", "fn", "tn"))
counts <- function(found) as.list(found[1, c("tp", "fp")])
best <- function(...) counts(coords(curve, "best", ret = c("tp", "fp"), ...))
first_by <- function(keep, ...) counts(every[keep, ][order(...), ])
sensitive <- every$sensitivity >= 0.8; specific <- every$specificity >= 0.95

p <- predict(model, test, type = "response")
events <- tapply(test$Outcome[order(-p)], rep(1:10, each = 23), sum)
cutoffs <- seq(0, min(max(p), 0.99), length.out = 100)
benefit <- function(flagged, at) mean(flagged & test$Outcome == 1) - mean(flagged & test$Outcome == 0) * at / (1 - at)
case("cutoffs", "every rule, deciles and the decision curve",
     c(args, "--cost-fp", "3", "--cost-fn", "7", "--min-sensitivity", "0.8", "--min-specificity", "0.95", "--top", "50"),
     list(cutoffs = list(
       youden = best(), least_cost = list(cost = min(3 * every$fp + 7 * every$fn)),
       f1 = list(f1 = max(with(every, 2 * tp / (2 * tp + fp + fn)))),
       accuracy = list(accuracy = max(every$tp + every$tn) / nrow(train)),
       sensitivity = first_by(sensitive, every$fp[sensitive], -every$tp[sensitive]),
       specificity = first_by(specific, -every$tp[specific], every$fp[specific]),
       top = list(flagged = 50, tp = sum(train$Outcome[order(-fitted(model))[1:50]])),
       deciles = rows(data.frame(events = c(events), gain = cumsum(events) / sum(events), lift = c(events) / mean(events))),
       decision_curve = rows(data.frame(net_benefit = sapply(cutoffs, function(at) benefit(p >= at, at)),
                                        treat_all = sapply(cutoffs, function(at) benefit(TRUE, at)))))))

case("cutoffs", "least cost at a real prevalence", c(args, "--cost-fn", "5", "--prevalence", "0.08"),
     list(cutoffs = list(least_cost = best(best.weights = c(5, 0.08)))))

birth <- read.csv("../data/birthweight.csv", stringsAsFactors = TRUE)
model <- logit(low ~ age + I(age^2) + lwt * smoke + race, birth)
parts <- predict(model, read.csv("../data/birthweight_new.csv"), type = "terms")
case("cutoffs", "what each predictor contributes",
     c("predict", "../data/birthweight.csv", "--formula", "low ~ age + I(age^2) + lwt * smoke + race", "--new", "../data/birthweight_new.csv"),
     list(contributions = list(average = attr(parts, "constant"), predictors = setNames(
       as.list(c(parts[1] + parts[2], parts[3:6])), c("age", "lwt", "smoke", "race", "lwt \u00d7 smoke")))))

write_cases()
