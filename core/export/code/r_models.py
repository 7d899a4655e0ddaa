"""The end of an R script: what a method calls to write its fit, errors and probabilities."""

import math

from ...model.code import Program, RCode
from . import wording
from .analysis import ScriptFit
from .model_code import ModelCode
from .programs import RScript
from .survey import write_r_design
from .syntax import R, call, number

_PROFILE = """
# Holds each coefficient some standard errors from its estimate, and refits the others.
profile_table <- function(log_likelihood, estimates, covariance, level) {
  top <- log_likelihood(estimates)
  t(sapply(seq_along(estimates), function(j) {
    first <- c(j, seq_along(estimates)[-j])
    axes <- t(chol(covariance[first, first]))[order(first), , drop = FALSE]
    fall <- function(away) {
      lost <- function(rest) 2 * (top - log_likelihood(estimates + drop(axes %*% c(away, rest))))
      optim(numeric(ncol(axes) - 1), lost, method = "BFGS", control = list(reltol = 1e-13))$value
    }
    limit <- function(side) {
      beyond <- function(away) fall(side * away) - qchisq(level, 1)
      estimates[[j]] + side * axes[j, 1] * uniroot(beyond, c(0, 2), extendInt = "upX", tol = 1e-9)$root
    }
    p <- pchisq(fall(-estimates[[j]] / axes[j, 1]), 1, lower.tail = FALSE)
    c(low = limit(-1), high = limit(1), p = p)
  }))
}
"""

_JACKKNIFE = """
# Leaves out each cluster by one Newton step (Mancl and DeRouen). For lm this is
# sandwich::vcovCL(type = "HC3"); for a glm that differs a little.
jackknife <- function(scores, clusters, covariance, information) {
  root <- t(chol(covariance))
  members <- lapply(unique(clusters), function(one) clusters == one)
  own <- lapply(members, information, root)
  total <- Reduce(`+`, own)
  moves <- Map(function(rows, part) {
    drop(root %*% MASS::ginv(total - part, 1e-6) %*% t(root) %*% colSums(scores[rows, , drop = FALSE]))
  }, members, own)
  crossprod(do.call(rbind, moves))
}
"""

_FLOOR = """
least_variance <- function(y, ...) {
  ave(y, ..., FUN = function(y) {
    (length(y) > 1 && all(y == y[1])) * 2 * (length(y) + 2) / (length(y) + 4)^2
  })
}
"""


def write_model(script: RScript, fit: ScriptFit, program: Program[RCode]) -> None:
    script.say(wording.about_fit(fit.model))
    probability = program.write(RModel(script, fit))
    if not fit.model.method.has_probability:
        return
    script.say(wording.about_scores(fit.model))
    script.let("data$probability", probability)
    if fit.unused:
        script.add(f"data$probability[!complete.cases(data[{R.texts(fit.unused)}])] <- NA")


class RModel(ModelCode[RScript]):
    @property
    def binomial(self) -> str:
        return "quasibinomial" if self.sampled else "binomial"

    @property
    def is_survey(self) -> bool:
        return self.sampled and (bool(self.cluster) or self.model.spec.errors == "model")

    def _formula(self) -> str:
        response = f"cbind({self.response}, {self.trials} - {self.response})" if self.trials else ""
        return "\n        ".join(self.formula_lines(response))

    def fitter(self, function: str, *arguments: str, family: str = "") -> str:
        weights = self.weights and f"weights = {self.weights}" + f" / mean({self.weights})" * self.sampled
        return call(
            function,
            self._formula(),
            family and f"family = {family}",
            f"data = {self.rows}",
            weights,
            *arguments,
        )

    def svyglm(self, family: str = "") -> str:
        if self.respondents:
            write_r_design(self.script, self.model, self.respondents, self.rows)
        else:
            sample = (f"ids = ~{self.cluster or 1}", f"weights = ~{self.weights}", f"data = {self.rows}")
            self.let("design", call("survey::svydesign", *sample))
        return call("survey::svyglm", self._formula(), "design", family and f"family = {family}")

    def glm_arrays(self) -> None:
        self.add("X <- model.matrix(model)", "y <- model$y", "w <- model$prior.weights")

    def glm_probability(self) -> str:
        if self.model.spec.prevalence:
            return "plogis(predict.glm(model, data) + shift)"
        return f'{"predict.glm" if self.is_survey else "predict"}(model, data, type = "response")'

    def glm_table(self, *log_likelihood: str) -> None:
        model = self.model
        if model.has_errors and not model.robust and not model.spec.prevalence:
            self._summary()
            return
        self.let("estimates", "coef(model)")
        if model.profiled:
            self.glm_arrays()
        if model.has_errors:
            self._covariance()
        self.table(*log_likelihood)

    def _covariance(self) -> None:
        model = self.model
        if model.estimate.jackknife:
            self.let("covariance", "vcov(model)")
            working = " * sqrt(model$weights)" * (not model.method.least_squares)
            self.let("X", f"model.matrix(model){working}")
            self.sandwich("sandwich::estfun(model)", "crossprod(X[rows, , drop = FALSE] %*% root)")
            return
        if model.robust:
            self.say(wording.about_errors(model))
        if not model.robust or self.is_survey:
            self.let("covariance", "vcov(model)")
        elif self.cluster:
            self.let("covariance", f'sandwich::vcovCL(model, {self.column(self.cluster)}, type = "HC0")')
        elif wording.has_rows_alone(model) or model.estimate.floored:
            self._repaired_hc3()
        else:
            self.let("covariance", f'sandwich::vcovHC(model, type = "{model.spec.errors}")')

    def _repaired_hc3(self) -> None:
        omega = "(e / (1 - h))^2"
        if groups := self.floored_groups():
            self.define(_FLOOR)
            self.say(wording.FLOOR)
            floors = (call("least_variance", self.column(self.response), *columns) for columns in groups)
            self.let("least", call("pmax", *floors) + " * weights(model)^2" * bool(self.weights))
            omega = f"pmax({omega}, least)"
        if wording.has_rows_alone(self.model):
            self.say(wording.ALONE)
            self.let("textbook", "sigma(model)^2" + " * weights(model)" * bool(self.weights))
            omega = f"ifelse(h > 1 - 1e-9, textbook, {omega})"
        self.add(f"omega <- function(e, h, df) {omega}")
        self.let("covariance", "sandwich::vcovHC(model, omega = omega)")

    def _summary(self) -> None:
        spec = self.model.spec
        level = "" if spec.confidence == 0.95 else f"level = {number(spec.confidence)}"
        self.add("summary(model)")
        if not self.model.method.has_odds_ratios:
            self.add(call("confint", "model", level))
        elif spec.intervals == "profile":
            self.say("Profile-likelihood intervals. R interpolates them, so their last digits may differ.")
            self.let("intervals", call("confint", "model", level))
            self.add("exp(cbind(odds_ratio = coef(model), rbind(intervals)))")
        else:
            self.add(f"exp(cbind(odds_ratio = coef(model), {call('confint.default', 'model', level)}))")

    def sandwich(self, scores: str, information: str) -> None:
        self.say(wording.about_errors(self.model))
        self.let("scores", scores)
        if self.model.estimate.jackknife:
            self.define(_JACKKNIFE)
            self.add(f"information <- function(rows, root) {information}")
            self.let("covariance", f"jackknife(scores, {self.column(self.cluster)}, covariance, information)")
            return
        if self.respondents:
            write_r_design(self.script, self.model, self.respondents, self.rows)
            parts = ("design$cluster", "design$strata", "design$fpc")
            self.let("covariance", call("survey::svyrecvar", "scores %*% covariance", *parts))
            return
        if self.cluster:
            self.let("scores", f"rowsum(scores, {self.column(self.cluster)})")
        correction = wording.correction(self.model, "nrow(scores)")
        self.let("covariance", f"crossprod(scores %*% covariance){correction}")

    def table(self, *log_likelihood: str) -> None:
        model, df = self.model, self.model.estimate.df
        if model.why_no_errors:
            self.shift()
            self.say(model.why_no_errors)
            self.add("estimates")
            return
        self.let("errors", "sqrt(diag(covariance))")
        if model.profiled:
            self.add("cbind(estimates, errors)  # the rest can take long")
            self.say(wording.PROFILE)
            self.define(_PROFILE)
            self.add("log_likelihood <- function(b) {", *(f"  {line}" for line in log_likelihood), "}")
            self.let(
                "intervals",
                f"profile_table(log_likelihood, estimates, covariance, {number(model.spec.confidence)})",
            )
            self.shift("intervals[1, 1:2] <- intervals[1, 1:2] + shift")
            if model.spec.prevalence:
                self.add('intervals[1, "p"] <- NA')
            self.add("cbind(estimates, errors, intervals)")
            return
        self.shift()
        if model.withheld:
            self.say(wording.about_withheld(model))
            ranks = R.vector(str(rank + 1) for rank in wording.withheld_ranks(model))
            self.add(f"errors[order(estimates)[{ranks}]] <- NA")
        curve, freedom = ("t", f", {number(df)}") if math.isfinite(df) else ("norm", "")
        if self.script.sets("df"):  # one for each coefficient
            self.let("reach", f"errors * qt({wording.tails(model)[1]}, df)")
            self.let("intervals", "cbind(low = estimates - reach, high = estimates + reach)")
            self.add("cbind(estimates, errors, df, intervals, p = 2 * pt(-abs(estimates / errors), df))")
            return
        low, high = wording.tails(model)
        self.let("intervals", f"estimates + outer(errors, q{curve}(c(low = {low}, high = {high}){freedom}))")
        self.add(f"cbind(estimates, errors, intervals, p = 2 * p{curve}(-abs(estimates / errors){freedom}))")

    def event_share(self) -> str:
        events, weights = self.column(self.response), self.column(self.weights)
        if self.trials:
            return f"sum({events}) / sum({self.column(self.trials)})"
        return f"weighted.mean({events}, {weights})" if self.weights else f"mean({events})"

    def shift(self, *also: str) -> None:
        if (prevalence := self.model.spec.prevalence) is None:
            return
        self.say(wording.SHIFT)
        self.add(
            f"shift <- qlogis({number(prevalence)}) - qlogis({self.event_share()})",
            "estimates[1] <- estimates[1] + shift",
            *also,
        )
