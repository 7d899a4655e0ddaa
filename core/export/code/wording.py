"""What the R and the Python script both say, and the figures that both take from the model."""

import numpy as np

from ...errors import named, quoted
from ...model.fitted import Model
from ...model.uncertainty.sandwich import errors_kind
from .syntax import number

PROFILE = "Profile-likelihood intervals and likelihood-ratio tests."
ALONE = "A row with a leverage of 1 has no residual, so the textbook variance stands in for it."
FLOOR = "A group with one outcome has at least the variance that two more events and non-events would give."
SEVERAL_MAXIMA = (
    "This likelihood has several maxima, so the search starts at the highest that Logit Lab found. The "
    "limits and tests below follow that one, where Logit Lab's seek others too, so they can differ."
)
SHIFT = "Move the intercept from the sample's prevalence to the population's."


def about_fit(model: Model) -> str:
    spec, penalty = model.spec, model.estimate.penalty
    sentences = [model.method.words.script or f"{model.method.label} regression."]
    sentences += [update.sentence for update in spec.updates]
    if model.in_place_of:
        sentences.append("The predictors separate the outcomes, so the ordinary estimates do not exist.")
    if penalty is not None and spec.penalty is None:
        sentences.append("Logit Lab chose the penalty by cross-validation on the training rows.")
    if spec.search:
        sentences.append(spec.search.caveat(spec.terms))
    if spec.binned:
        sentences.append("It takes the bins as known, so its AIC and standard errors flatter it.")
    return " ".join(sentences)


def about_errors(model: Model) -> str:
    return f"The covariance for {model.errors_name}."


def about_withheld(model: Model) -> str:
    names = named(parameter.name for parameter in model.withheld)
    return f"Too few clusters for a test of {names}, picked here by the rank of the estimate."


def withheld_ranks(model: Model) -> list[int]:
    """From 0. A script has its own names for the coefficients, and its own order."""
    ranks = np.argsort(np.argsort(model.estimates))
    return [int(rank) for rank, one in zip(ranks, model.parameters, strict=True) if one in model.withheld]


def about_scores(model: Model) -> str:
    if not model.method.single_score:
        return "Each row's probability of each class."
    event = (
        "an event"
        if model.spec.has_trials
        else f"{quoted(model.spec.outcome)} being {quoted(model.spec.event)}"
    )
    averaged = ", were its group a new one" * bool(model.estimate.intercepts)
    return f"Each row's probability of {event}{averaged}."


def tails(model: Model) -> list[str]:
    """The probabilities of the lower and upper confidence limits, as code."""
    return [number(round((1 + side * model.spec.confidence) / 2, 12)) for side in (-1, 1)]


def correction(model: Model, units: str) -> str:
    """What multiplies a sandwich; `units` counts its independent units."""
    kind = errors_kind(model.spec)
    if kind == "design":
        return f" * {units} / ({units} - 1)"
    return f" * {units} / ({units} - {len(model.params)})" if kind == "HC1" else ""


def has_rows_alone(model: Model) -> bool:
    """Whether any row has a leverage of 1."""
    return any(notice.code == "full_leverage" for notice in model.notices)


def start(model: Model) -> list[str]:
    """The coefficients before any shift, the intercept first."""
    return [number(value) for value in model.to_original @ model.estimate.params]
