"""Which options go together, and why the others do not."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from ..errors import InputError, listed, quoted
from .method import Method
from .methods import method_named
from .spec import Errors, Intervals, Spec


def why_no_likelihood(spec: Spec) -> str:
    """Why such a model has no AIC, BIC or likelihood-ratio test; empty when it has."""
    method = method_named(spec.method)
    if method.given:
        return "A model entered by hand was not fitted here, so it has no AIC or likelihood-ratio test."
    if method.shrinks:
        return f"{method.label} does not maximise the likelihood, so it has no AIC or likelihood-ratio test."
    return spec.sample_design.why_no_likelihood


def why_impossible(spec: Spec) -> str:
    """Why these options cannot be fitted together, whatever the rows; empty when they can."""
    method = method_named(spec.method)
    checks = (_values, _weights, _errors, _intervals, _prevalence, _given)
    return next((fault for check in checks for fault in check(spec, method)), "")


def refuse_impossible(spec: Spec) -> None:
    if fault := why_impossible(spec):
        raise InputError(fault)


def _values(spec: Spec, method: Method) -> Iterator[str]:
    if not 0.5 <= spec.confidence < 1:
        yield f"The confidence level must be at least 0.5 and below 1, such as 0.95, not {spec.confidence:g}."
    for what, value, kinds in (("errors", spec.errors, Errors), ("intervals", spec.intervals, Intervals)):
        if value not in get_args(kinds):
            yield f"There are no {quoted(value)} {what}. Choose {listed(get_args(kinds), last='or')}."
    if spec.penalty is not None and not method.shrinks:
        yield f"Only ridge and lasso take a penalty; {_a_model(method)} has none to set."
    if spec.penalty is not None and not 0 < spec.penalty < math.inf:
        yield f"The penalty must be a number above 0, not {spec.penalty:g}. With none, fit a logistic model."
    if spec.outcome in spec.roles:
        yield f"{quoted(spec.outcome)} is the outcome, so it cannot also give weights, trials or clusters."


def _weights(spec: Spec, method: Method) -> Iterator[str]:
    if spec.has_trials and method.likelihood != "bernoulli":
        yield f"Events out of trials need a binomial likelihood, which {_a_model(method)} does not have."
    if spec.sample_design.why_no_likelihood and method.penalised and not method.shrinks:
        yield "Firth's method needs a true likelihood, which sampling weights do not give."


def _errors(spec: Spec, method: Method) -> Iterator[str]:
    if spec.errors == "model" and spec.cluster is None:
        return
    if spec.errors == "model" and not method.has_errors:
        return  # the clusters still shape the folds, and the intervals of its performance
    kind = "Robust" if spec.cluster is None or not method.has_errors else "Clustered"
    if not method.has_errors:
        yield f"{kind} errors do not apply: {_a_model(method)} has no standard errors."
    elif method.gradients is None:
        yield f"{kind} errors do not apply: {_a_model(method)} has its own profile intervals and tests."
    elif spec.cluster is not None and spec.errors in ("HC1", "HC3"):
        yield f"Clustered errors have their own correction, G/(G − 1), so they cannot also be {spec.errors}."
    elif spec.errors == "HC3" and not method.single_score:
        yield f"HC3 errors need one leverage a row, which {_a_model(method)} does not have. Use HC1."


def _intervals(spec: Spec, method: Method) -> Iterator[str]:
    if spec.intervals != "profile":
        return
    if not method.has_errors:
        yield f"Profile intervals do not apply: {_a_model(method)} has no intervals."
    elif method.objective is None:
        yield f"Profile intervals do not apply: {_a_model(method)} has t intervals."
    elif replace(spec, group_column=None).robust:  # groups known from elsewhere make them Wald's instead
        doubt = (
            "sampling weights" if spec.sample_design.has_sampling_weights else "robust and clustered errors"
        )
        yield f"Profile intervals trust the likelihood, which {doubt} do not. Use Wald intervals."


def _prevalence(spec: Spec, method: Method) -> Iterator[str]:
    if spec.prevalence is None:
        return
    if not 0 < spec.prevalence < 1:
        yield f"The prevalence must lie between 0 and 1, not {spec.prevalence:g}."
    elif not (method.single_score and method.has_odds_ratios):
        yield f"A prevalence shifts the log-odds of one event, so it cannot correct {_a_model(method)}."
    elif spec.sample_design.has_sampling_weights:
        yield "Sampling weights already restore the population's prevalence, so it cannot be given as well."


def _given(spec: Spec, method: Method) -> Iterator[str]:
    if not method.given:
        if spec.coefficients:
            yield f"Coefficients cannot be entered by hand in {_a_model(method)}, which estimates them."
    elif not all(abs(value) < 1e100 for _, value in spec.coefficients):
        yield "A coefficient entered by hand must be a number, and below 1e100 in size."
    elif any(variable.transform in ("poly", "ns") for term in spec.terms for variable in term):
        yield "poly() and ns() are learnt from the rows, so they cannot be entered by hand. Use I(x^2)."
    elif spec.search:
        yield "A model entered by hand cannot come from a search of these rows. Start a new model."


def _a_model(method: Method) -> str:
    if method.given:
        return "a model entered by hand"
    label = method.label if method.label.startswith("Firth") else method.label.lower()
    return f"{'an' if label[0] in 'aeiou' else 'a'} {label} model"
