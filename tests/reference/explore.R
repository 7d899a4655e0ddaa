# Writes explore.json. Run from this folder. Needs jsonlite.
pima <- read.csv("../data/diabetes_missing.csv")
birth <- read.csv("../data/birthweight.csv")
train <- read.csv("../data/diabetes.csv")$Split == "train"
insulin <- na.omit(pima$Insulin[pima$Outcome == 1])
at <- c(50, 150, 400, 700)
bins <- cut(pima$Age, quantile(pima$Age, 0:5 / 5), include.lowest = TRUE)
events <- tapply(pima$Outcome, bins, sum)
totals <- table(bins)

# Every learnt step is learnt on the training rows alone.
middle <- median(pima$Insulin[train], na.rm = TRUE)
pima$Filled <- ifelse(is.na(pima$Insulin), middle, pima$Insulin)
pima$Group <- cut(pima$Age, c(-Inf, quantile(pima$Age[train], 1:3 / 4), Inf))
prepared <- glm(Outcome ~ Filled + Group, binomial, pima[train, ], control = list(epsilon = 1e-14))

jsonlite::write_json(digits = NA, auto_unbox = TRUE, pretty = TRUE, path = "explore.json", list(
  spread = c(length(insulin), mean(insulin), sd(insulin), quantile(insulin, names = FALSE)),
  density = list(at = at, value = sapply(at, function(x) mean(dnorm(x, insulin, bw.nrd0(insulin))))),
  rates = list(
    events = as.vector(events), totals = as.vector(totals), means = as.vector(tapply(pima$Age, bins, mean)),
    limits = unname(mapply(function(e, n) prop.test(e, n, correct = FALSE)$conf.int, events, totals))
  ),
  correlations = unname(cor(pima[c("Glucose", "Insulin", "BMI", "Outcome")], use = "pairwise")),
  p = list(
    welch_t = t.test(lwt ~ low, birth)$p.value,
    wilcoxon = wilcox.test(lwt ~ low, birth, exact = FALSE, correct = FALSE)$p.value,
    welch_anova = oneway.test(lwt ~ race, birth)$p.value,
    kruskal = kruskal.test(lwt ~ race, birth)$p.value,
    chi_squared = chisq.test(birth$race, birth$low, correct = FALSE)$p.value,
    fisher = fisher.test(birth$ht, birth$low)$p.value
  ),
  prepared = list(
    estimates = unname(coef(prepared)),
    test = unname(head(predict(prepared, pima[!train, ], type = "response"), 10))
  )
))
