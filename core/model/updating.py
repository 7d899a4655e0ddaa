"""An updated model: the original is fitted as ever, and its log-odds then go through the updates."""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from ..arrays import Floats
from ..errors import InputError, Notice, quoted
from ..numerics.newton import newton
from ..table.cases import Cases
from .fitted import Model
from .measures import binary_measures
from .method import Estimate, Method, Problem, Words
from .methods.binary import logistic_log_likelihood
from .methods.published import PUBLISHED
from .options import ANY_ROWS
from .scale import LOG_ODDS
from .spec import Spec


def _never(problem: Problem) -> Estimate:
    raise InputError("An updated model is not fitted on its own. Use the original model for this.")


# Not among the methods on offer: a specification keeps that of its original.
UPDATED = Method(
    name="updated",
    label="Updated logistic",
    summary="A logistic model with a new intercept, and its other coefficients multiplied by one slope.",
    estimate=_never,
    scale=LOG_ODDS,
    accepts=ANY_ROWS | {"sampling", "trials", "groups", "prevalence", "margins"},
    words=Words(
        model="an updated model",
        script="The coefficients are the updated ones, so nothing is fitted.",
        no_errors="Updated coefficients have no standard errors or p-values: see the original model's.",
        no_likelihood="An updated model does not maximise the likelihood of these rows, so it has no AIC "
        "or likelihood-ratio test.",
        unranked="an updated model has no AIC",
        refusals={"diagnostics": "An updated model has the terms of its original, so check that one."},
    ),
    measure=binary_measures,
    r=PUBLISHED.r,
    python=PUBLISHED.python,
)


def why_not_updatable(model: Model) -> str:
    """Empty where a line through its log-odds makes another model of the same kind."""
    if why := model.why_no_single_score:
        return f"Updating needs one probability a row. {why}"
    if model.estimate.intercepts:
        return (
            "With random intercepts the probabilities are averaged over the groups, which a new intercept "
            "or slope does not carry over. Fit the model again with the new rows added."
        )
    if not model.method.has_odds_ratios:
        return model.method.sentence("has no log-odds to update") + " Fit a logistic model instead."
    return ""


def original_spec(spec: Spec) -> Spec:
    return replace(spec, updates=()) if spec.updates else spec


def with_updates(original: Model, spec: Spec) -> Model:
    """`original` is the fit of `spec` without its updates."""
    if not spec.updates:
        return original
    if why := why_not_updatable(original):
        raise InputError(why)
    problem = replace(original.problem, spec=replace(original.spec, updates=spec.updates), completed=None)
    params, linear = original.estimate.params, original.sample_linear
    for update in spec.updates:
        params, linear = update.slope * params, update.slope * linear
        intercept = _intercept(problem, linear) if update.kind == "shrink" else update.intercept
        params[0] += intercept
        linear = linear + intercept
    log_likelihood = logistic_log_likelihood(problem, linear)
    unknown = np.full((len(params), len(params)), np.nan)
    estimate = Estimate(UPDATED, params, unknown, log_likelihood, original=original.estimate)
    scope = " Its probabilities are for cases like those, and may be off for the first file's."
    told = Notice("updated", " ".join(one.sentence for one in spec.updates) + scope * spec.is_recalibrated)
    # The others are about errors and tests, which it no longer has.
    kept = (n for n in original.notices if n.code in ("aliased", "rows_dropped", "separation", "empty_bins"))
    return replace(original, problem=problem, estimate=estimate, notices=(told, *kept))


def _intercept(problem: Problem, offset: Floats) -> float:
    """Keeps the mean probability at the event rate."""
    events, weight = problem.events, problem.weight
    start = np.array([logit(np.average(events, weights=weight)) - np.average(offset, weights=weight)])
    return float(newton(np.ones((len(offset), 1)), events, weight, start, offset).last.params[0])


def before_updates(model: Model) -> Model:
    """The model that it came from, less any imputations."""
    if (original := model.estimate.original) is None:
        return model
    problem = replace(model.problem, spec=original_spec(model.spec))
    return Model(model.table, problem, original, model.learnt, model.inputs, ())


def outcome_log_odds(model: Model, cases: Cases) -> Floats:
    """The original fit's log-odds of each case's own outcome, whichever is called the event."""
    scoring = replace(model.scoring, params=(model.estimate.original or model.estimate).params)
    return np.asarray((2.0 * cases.outcome - 1) * scoring.sum_of_terms(model.as_observed(cases)))


def fit_summary(model: Model) -> tuple[float, ...]:
    """Changes with the original fit, but not with names, reference levels or the order of the rows."""
    found, weight = outcome_log_odds(model, model.cases), model.cases.weight
    return model.cases.size, *(float(np.average(found**power, weights=weight)) for power in (1, 2))


def refuse_outdated(model: Model) -> None:
    """An update's line suits only the fit that it was estimated for."""
    for update in model.spec.updates[:1]:
        now = fit_summary(model)
        if len(now) != len(update.original) or not np.allclose(now, update.original, rtol=1e-6, atol=1e-9):
            origin = quoted(update.origin) if update.origin else "the original model"
            raise InputError(
                f"It is an update of {origin} as fitted before the rows, split or terms changed. "
                f"Undo that change, or update {origin} again on the ROC page."
            )
