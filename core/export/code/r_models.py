"""The end of an R script: the fit, its errors and intervals, and each row's probability."""

import math
from dataclasses import replace

from ...model.sandwich import errors_kind
from . import wording
from .analysis import ScriptFit
from .conditioning import condition_number
from .predictors import weighted_sum
from .programs import RScript
from .syntax import R, call, number, packed

_PROFILE = """
# Holds each coefficient some standard errors from its estimate, and refits the others.
profile_table <- function(height, estimates, covariance, level) {
  top <- height(estimates)
  t(sapply(seq_along(estimates), function(j) {
    first <- c(j, seq_along(estimates)[-j])
    axes <- t(chol(covariance[first, first]))[order(first), , drop = FALSE]
    fall <- function(away) {
      lost <- function(rest) 2 * (top - height(estimates + drop(axes %*% c(away, rest))))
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


def write_model(script: RScript, fit: ScriptFit) -> None:
    model, method = fit.model, fit.model.method
    script.say(wording.about_fit(model))
    if method.given:
        linear = _by_hand(script, fit)
    elif method.shrinks:
        linear = _glmnet(script, fit)
    else:
        (_single if method.single_score else _classes)(script, fit)
        linear = "predict.glm(model, data)" + " + shift" * bool(model.spec.prevalence)
    _score(script, fit, linear)


def _formula(fit: ScriptFit) -> str:
    response = f"cbind({fit.response}, {fit.trials} - {fit.response})" if fit.trials else ""
    return "\n        ".join(fit.formula(response))


def _weights(fit: ScriptFit) -> str:
    scaled = f" / mean({fit.weights})" if fit.model.spec.sample_design.has_sampling_weights else ""
    return fit.weights and f"weights = {fit.weights}{scaled}"


def _is_survey(fit: ScriptFit) -> bool:
    spec = fit.model.spec
    return (
        spec.sample_design.has_sampling_weights
        and fit.model.method.name != "probit"
        and (bool(fit.cluster) or spec.errors == "model")
    )


def _fitted(script: RScript, fit: ScriptFit) -> str:
    model, name = fit.model, fit.model.method.name
    family = "quasibinomial" if model.spec.sample_design.has_sampling_weights else "binomial"
    data = (f"data = {fit.rows}", _weights(fit))
    if _is_survey(fit):
        sample = call("survey::svydesign", f"ids = ~{fit.cluster or 1}", f"weights = ~{fit.weights}", data[0])
        script.let("design", sample)
        return call(
            "survey::svyglm", _formula(fit), "design", "" if name == "linear" else f"family = {family}"
        )
    if name == "linear":
        return call("lm", _formula(fit), *data, "tol = 1e-11" if condition_number(model) > 1e6 else "")
    if name == "firth":
        options = ("method = brglm2::brglmFit", 'type = "AS_mean"', "epsilon = 1e-10", "maxit = 1000")
        start = ""
        if model.estimate.several_maxima:
            script.say(wording.SEVERAL_MAXIMA)
            script.let("start", R.vector(wording.start(model)))
            start = "start = start"
        # Whole steps overshoot, and then run away, where a level has only a row or two.
        return call("glm", _formula(fit), "family = binomial", *data, *options, "slowit = 0.5", start)
    if name == "probit":
        return call(
            "glm", _formula(fit), f'family = {family}("probit")', *data, "epsilon = 1e-15", "maxit = 200"
        )
    # The default stops a step short of the sixth digit where columns are as alike as a curve's.
    closely = model.robust or any(variable.transform for variable in model.design.codings)
    return call("glm", _formula(fit), f"family = {family}", *data, "epsilon = 1e-12" * closely)


def _single(script: RScript, fit: ScriptFit) -> None:
    model, name = fit.model, fit.model.method.name
    script.let("model", _fitted(script, fit))
    if name in ("logit", "linear") and model.has_errors and not model.robust and not model.spec.prevalence:
        _summary(script, fit)
        return
    script.let("estimates", "coef(model)")
    if not model.has_errors:
        _table(script, fit, [])
        return
    if name in ("probit", "firth") or model.profiled:
        script.add("X <- model.matrix(model)", "y <- model$y", "w <- model$prior.weights")
    if name in ("probit", "firth") or model.robust:
        script.say(wording.about_errors(model))
    if name == "probit":
        _probit_covariance(script, fit)
    elif name == "firth":
        script.add(
            "spread <- dlogis(predict(model))",
            "leverage <- rowSums(qr.Q(qr(X * sqrt(w * spread), LAPACK = TRUE))^2)",
            "covariance <- chol2inv(chol(crossprod(X * sqrt((w + leverage) * spread))))",
        )
    elif not model.robust or _is_survey(fit):
        script.let("covariance", "vcov(model)")
    elif fit.cluster:
        script.let(
            "covariance", f'sandwich::vcovCL(model, {script.ref(fit.cluster, fit.rows)}, type = "HC0")'
        )
    elif wording.has_rows_alone(model):
        script.say(wording.ALONE)
        script.let("textbook", "sigma(model)^2" + " * weights(model)" * bool(fit.weights))
        script.add("omega <- function(e, h, df) ifelse(h > 1 - 1e-9, textbook, (e / (1 - h))^2)")
        script.let("covariance", "sandwich::vcovHC(model, omega = omega)")
    else:
        script.let("covariance", f'sandwich::vcovHC(model, type = "{model.spec.errors}")')
    curve = "pnorm" if name == "probit" else "plogis"
    penalty = " +\n    max(determinant(crossprod(X * sqrt(w * dlogis(z))))$modulus / 2, -1e4)" * (
        name == "firth"
    )
    height = f"sum(w * (y * {curve}(z, log.p = TRUE) + (1 - y) * {curve}(-z, log.p = TRUE))){penalty}"
    _table(script, fit, ["z <- drop(X %*% b)", height])


def _summary(script: RScript, fit: ScriptFit) -> None:
    spec = fit.model.spec
    level = "" if spec.confidence == 0.95 else f"level = {number(spec.confidence)}"
    script.add("summary(model)")
    if not fit.model.method.has_odds_ratios:
        script.add(call("confint", "model", level))
    elif spec.intervals == "profile":
        script.say("Profile-likelihood intervals. R interpolates them, so their last digits may differ.")
        script.let("intervals", call("confint", "model", level))
        script.add("exp(cbind(odds_ratio = coef(model), rbind(intervals)))")
    else:
        script.add(f"exp(cbind(odds_ratio = coef(model), {call('confint.default', 'model', level)}))")


def _probit_covariance(script: RScript, fit: ScriptFit) -> None:
    script.add(
        "z <- predict(model)",
        "up <- exp(dnorm(z, log = TRUE) - pnorm(z, log.p = TRUE))",
        "down <- exp(dnorm(z, log = TRUE) - pnorm(-z, log.p = TRUE))",
        "curvature <- w * (y * up * (up + z) + (1 - y) * down * (down - z))",
        "covariance <- chol2inv(chol(crossprod(X * sqrt(curvature))))",
    )
    if fit.model.robust:
        leverage = " / (1 - hatvalues(model))" * (errors_kind(fit.model.spec) == "HC3")
        _sandwich(script, fit, f"X * w * (y * up - (1 - y) * down){leverage}")


def _sandwich(script: RScript, fit: ScriptFit, scores: str) -> None:
    script.let("scores", scores)
    if fit.cluster:
        script.let("scores", f"rowsum(scores, {script.ref(fit.cluster, fit.rows)})")
    correction = wording.correction(fit.model, "nrow(scores)")
    script.let("covariance", f"crossprod(scores %*% covariance){correction}")


def _classes(script: RScript, fit: ScriptFit) -> None:
    model, ordered, size = fit.model, fit.model.method.ordered, len(fit.model.params)
    if fit.rescale:
        fit = _standardised(script, fit)
    arguments = (_formula(fit), f"data = {fit.rows}", _weights(fit), "Hess = TRUE")
    if ordered:
        control = f"control = list(reltol = 0, maxit = 10000, ndeps = rep(1e-6, {size}))"
        script.let("model", call("MASS::polr", *arguments, control))
        script.let("estimates", "c(coef(model), model$zeta)")
    else:
        room = "MaxNWts = 10000" if size > 300 else ""
        script.let(
            "model", call("nnet::multinom", *arguments, "reltol = 0", "maxit = 10000", "trace = FALSE", room)
        )
        script.let("estimates", "setNames(c(t(coef(model))), rownames(vcov(model)))")
    script.let("covariance", "vcov(model)")
    if model.robust or model.profiled:
        weights = script.ref(fit.weights, fit.rows) if fit.weights else "1"
        script.let("X", f"model.matrix(terms(model), {fit.rows})")
        script.let("y", f"as.integer({script.ref(fit.response, fit.rows)})")
        script.let(
            "w", f"{weights} / mean({weights})" if model.spec.sample_design.has_sampling_weights else weights
        )
    if model.robust:
        script.say(wording.about_errors(model))
        by_class = "do.call(cbind, lapply(2:max(y), function(k) X * w * residuals(model)[, k]))"
        _sandwich(script, fit, "sandwich::estfun(model)" if ordered else by_class)
    in_order = [
        "cuts <- c(-Inf, tail(b, max(y) - 1), Inf)",
        "z <- drop(X %*% c(0, head(b, ncol(X) - 1)))",
        "sum(w * log(pmax(plogis(cuts[y + 1] - z) - plogis(cuts[y] - z), 1e-300)))",
    ]
    unordered = [
        "z <- cbind(0, X %*% matrix(b, ncol(X)))",
        "sum(w * (z[cbind(seq_along(y), y)] - log(rowSums(exp(z)))))",
    ]
    if fit.rescale:
        _to_own_units(script, fit)
    back = ["b <- solve(change, b, tol = 0)"] if fit.rescale else []
    _table(script, fit, [*back, *(in_order if ordered else unordered)])


def _standardised(script: RScript, fit: ScriptFit) -> ScriptFit:
    script.add(
        "# The search needs columns that are of one size, and unlike each other.",
        f"columns <- {R.texts(fit.terms)}",
        f"centre <- colMeans({fit.rows}[columns])",
        f"triangle <- qr.R(qr(scale({fit.rows}[columns], centre, FALSE), tol = 0))",
        f"rotation <- backsolve(triangle, diag(sqrt(nrow({fit.rows})), length(columns)))",
        "standardised <- function(rows) {",
        "  replace(rows, columns, as.data.frame(scale(rows[columns], centre, FALSE) %*% rotation))",
        "}",
        f"scaled <- standardised({fit.rows})",
    )
    return replace(fit, rows="scaled")


def _to_own_units(script: RScript, fit: ScriptFit) -> None:
    cuts, slopes = len(fit.model.cases.classes) - 1, len(fit.terms)
    script.say("Back to the predictors' own units.")
    if fit.model.method.ordered:
        shifts = f"cbind(rep(1, {cuts}) %x% (centre %*% rotation), diag({cuts}))"
        script.let("change", call("rbind", f"cbind(rotation, matrix(0, {slopes}, {cuts}))", shifts))
    else:
        script.let("change", f"diag({cuts}) %x% rbind(c(1, -centre %*% rotation), cbind(0, rotation))")
    script.add("estimates[] <- change %*% estimates", "covariance <- change %*% covariance %*% t(change)")


def _table(script: RScript, fit: ScriptFit, height: list[str]) -> None:
    """`height` is the body of the log-likelihood, as a function of the coefficients `b`."""
    model, df = fit.model, fit.model.estimate.df
    if model.why_no_errors:
        _shift(script, fit)
        script.say(model.why_no_errors)
        script.add("estimates")
        return
    script.let("errors", "sqrt(diag(covariance))")
    if model.profiled:
        script.add("cbind(estimates, errors)  # the rest can take long")
        script.say(wording.PROFILE)
        script.define(_PROFILE)
        script.add("height <- function(b) {", *(f"  {line}" for line in height), "}")
        script.let(
            "intervals", f"profile_table(height, estimates, covariance, {number(model.spec.confidence)})"
        )
        _shift(script, fit, "intervals[1, 1:2] <- intervals[1, 1:2] + shift")
        if model.spec.prevalence:
            script.add('intervals[1, "p"] <- NA')
        script.add("cbind(estimates, errors, intervals)")
        return
    _shift(script, fit)
    curve, freedom = ("t", f", {number(df)}") if math.isfinite(df) else ("norm", "")
    low, high = wording.tails(model)
    script.let("intervals", f"estimates + outer(errors, q{curve}(c(low = {low}, high = {high}){freedom}))")
    script.add(f"cbind(estimates, errors, intervals, p = 2 * p{curve}(-abs(estimates / errors){freedom}))")


def _event_share(script: RScript, fit: ScriptFit) -> str:
    events, weights = script.ref(fit.response, fit.rows), script.ref(fit.weights, fit.rows)
    if fit.trials:
        return f"sum({events}) / sum({script.ref(fit.trials, fit.rows)})"
    return f"weighted.mean({events}, {weights})" if fit.weights else f"mean({events})"


def _shift(script: RScript, fit: ScriptFit, *also: str) -> None:
    if (prevalence := fit.model.spec.prevalence) is None:
        return
    script.say(wording.SHIFT)
    script.add(
        f"shift <- qlogis({number(prevalence)}) - qlogis({_event_share(script, fit)})",
        "estimates[1] <- estimates[1] + shift",
        *also,
    )


def _glmnet(script: RScript, fit: ScriptFit) -> str:
    if not fit.terms:
        script.let("estimates", f'c("(Intercept)" = qlogis({_event_share(script, fit)}))')
        _shift(script, fit)
        script.add("estimates")
        return "estimates[[1]]"
    spare = len(fit.terms) == 1
    events = script.ref(fit.response, fit.rows)
    script.let("columns", R.texts(fit.terms))
    matrix = f"as.matrix({fit.rows}[columns])"
    if spare:
        script.add("# glmnet wants two columns, and one of zeros changes nothing.")
    script.let(
        "model",
        call(
            "glmnet::glmnet",
            f"cbind({matrix}, 0)" if spare else matrix,
            f"cbind({script.ref(fit.trials, fit.rows)} - {events}, {events})" if fit.trials else events,
            'family = "binomial"',
            fit.weights and f"weights = {script.ref(fit.weights, fit.rows)}",
            f"alpha = {int(fit.model.method.name == 'lasso')}",
            f"lambda = {number(fit.model.estimate.penalty or 0)}",
            *("thresh = 1e-22", "maxit = 1e7"),
        ),
    )
    script.let("estimates", f"coef(model)[{'1:2' if spare else ''}, 1]")
    _shift(script, fit)
    script.add("estimates")
    return "drop(cbind(1, as.matrix(data[columns])) %*% estimates)"


def _by_hand(script: RScript, fit: ScriptFit) -> str:
    intercept, *slopes = fit.model.estimates
    first, *rest = weighted_sum(intercept, zip(slopes, map(script.ref, fit.terms), strict=True))
    script.let("log_odds", "(" + "\n    ".join(packed([first, *rest], "")) + ")")
    return "log_odds"


def _score(script: RScript, fit: ScriptFit, linear: str) -> None:
    model, method = fit.model, fit.model.method
    script.say(wording.about_scores(model))
    if not method.single_score:
        rows = "standardised(data)" if fit.rescale else "data"
        script.let("data$probability", f'predict(model, {rows}, type = "probs")')
    elif not method.has_errors or model.spec.prevalence:
        script.let("data$probability", f"plogis({linear})")
    else:
        predict = "predict.glm" if _is_survey(fit) else "predict"
        script.let("data$probability", f'{predict}(model, data, type = "response")')
    if fit.unused:
        script.add(f"data$probability[!complete.cases(data[{R.texts(fit.unused)}])] <- NA")
