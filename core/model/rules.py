"""What a specification asks of its method, and which options no method can take together."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import get_args

from ..design.groups import GroupTerm
from ..errors import InputError, listed, quoted
from .binning import why_no_bins
from .imputation_spec import FEWEST_IMPUTATIONS, MOST_IMPUTATIONS
from .methods import method_named
from .options import Option
from .points import MOST_RISK_POINTS
from .spec import Errors, Intervals, Spec


def why_no_likelihood(spec: Spec) -> str:
    """Why such a model has no AIC, BIC or likelihood-ratio test; empty when it has."""
    return method_named(spec.method).why_no_likelihood or spec.sample_design.why_no_likelihood


def why_impossible(spec: Spec) -> str:
    """Why these options cannot be fitted together, whatever the rows; empty when they can."""
    refused = map(method_named(spec.method).why_not, options_of(spec))
    return next(filter(None, chain(_values(spec), refused, _clashes(spec), _entered(spec))), "")


def refuse_impossible(spec: Spec) -> None:
    if fault := why_impossible(spec):
        raise InputError(fault)


def options_of(spec: Spec) -> Iterator[Option]:
    """Those that are not at their defaults."""
    if spec.weighting:
        yield spec.weighting.kind
    if spec.cluster is not None:
        yield "groups"
    if spec.groups:
        yield spec.groups.kind
    if spec.errors != "model":
        yield spec.errors
    asked: dict[Option, object] = {
        "profile": spec.intervals == "profile",
        "prevalence": spec.prevalence is not None,
        "subset": spec.subset,
        "imputation": spec.imputation,
        "penalty": spec.penalty is not None,
        "coefficients": spec.coefficients,
    }
    yield from (option for option, value in asked.items() if value)


def _values(spec: Spec) -> Iterator[str]:
    if not 0.5 <= spec.confidence < 1:
        yield f"The confidence level must be at least 0.5 and below 1, such as 0.95, not {spec.confidence:g}."
    for what, value, kinds in (("errors", spec.errors, Errors), ("intervals", spec.intervals, Intervals)):
        if value not in get_args(kinds):
            yield f"There are no {quoted(value)} {what}. Choose {listed(get_args(kinds), last='or')}."
    if spec.penalty is not None and not 0 < spec.penalty < math.inf:
        yield f"The penalty must be a number above 0, not {spec.penalty:g}. With none, fit a logistic model."
    if spec.prevalence is not None and not 0 < spec.prevalence < 1:
        yield f"The prevalence must lie between 0 and 1, not {spec.prevalence:g}."
    count = spec.imputation.count if spec.imputation else None
    if count is not None and not FEWEST_IMPUTATIONS <= count <= MOST_IMPUTATIONS:
        yield f"There can be {FEWEST_IMPUTATIONS} to {MOST_IMPUTATIONS:,} imputations, not {count:,}."
    if spec.imputation and spec.imputation.seed < 0:
        yield f"The seed must be a whole number from 0 up, not {spec.imputation.seed}."
    if spec.points:
        yield spec.points.fault
    if spec.risk_points is not None and not 1 <= spec.risk_points <= MOST_RISK_POINTS:
        yield f"A risk score gives a predictor 1 to {MOST_RISK_POINTS} points, not {spec.risk_points:,}."
    if spec.outcome in spec.roles:
        yield f"{quoted(spec.outcome)} is the outcome, so it cannot also give weights, trials or groups."


def _clashes(spec: Spec) -> Iterator[str]:
    method = method_named(spec.method)
    if method.group_kind and not spec.groups:
        example = GroupTerm(method.group_kind, "column").code
        yield method.sentence(f"needs the column that groups the rows: add {example} to the formula")
    if spec.binned:
        yield from why_no_bins(spec, method)
    sampled = spec.sample_design.has_sampling_weights
    if spec.cluster is not None and spec.errors in ("HC1", "HC3"):
        yield f"Clustered errors have their own correction, so they cannot also be {spec.errors}."
    if spec.strata is not None:
        yield from _strata_clashes(spec, spec.strata)
    # Groups known from elsewhere make the intervals Wald's instead.
    if spec.intervals == "profile" and replace(spec, group_column=None).robust:
        doubt = "sampling weights" if sampled else "robust and clustered errors"
        yield f"Profile intervals trust the likelihood, which {doubt} do not. Use Wald intervals."
    if spec.intervals == "profile" and spec.imputation:
        yield "Profile intervals cannot be pooled over imputations. Use Wald intervals."
    if spec.prevalence is not None and sampled:
        yield "Sampling weights already restore the population's prevalence, so it cannot be given as well."


def _strata_clashes(spec: Spec, strata: str) -> Iterator[str]:
    if not spec.sample_design.has_sampling_weights:
        yield (
            f"Strata belong to a survey, so give its sampling weights too. If {quoted(strata)} names matched "
            "sets, say that instead."
        )
    if spec.roles.count(strata) > 1:
        yield f"{quoted(strata)} gives the strata, so it cannot also give the weights or the clusters."
    if spec.errors != "model":
        yield f"A survey with strata has design-based errors, so they cannot also be {spec.errors}."


def _entered(spec: Spec) -> Iterator[str]:
    if not method_named(spec.method).given:
        return
    if not all(abs(value) < 1e100 for _, value in spec.coefficients):
        yield "A coefficient entered by hand must be a number, and below 1e100 in size."
    if any(variable.transform in ("poly", "ns") for term in spec.terms for variable in term):
        yield "poly() and ns() are learnt from the rows, so they cannot be entered by hand. Use I(x^2)."
    if spec.search:
        yield "A model entered by hand cannot come from a search of these rows. Start a new model."
