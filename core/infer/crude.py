"""Crude and adjusted odds ratios side by side, with the counts behind them."""

from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..design.terms import Variable, variables_of
from ..errors import InputError
from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..model.imputing import sharing
from ..table.cases import Cases
from .changes import Choices
from .linked_columns import with_columns
from .predictor import Predictor, predictors_of
from .ratios import Ratios, compared, ratios_of


@dataclass(frozen=True, eq=False)
class ClassCounts:
    """One value a class of the outcome."""

    individuals: Ints
    shares: Floats  # weighted


@dataclass(frozen=True, eq=False)
class CrudeAndAdjusted:
    crude: Ratios
    adjusted: Ratios
    tallies: dict[str, ClassCounts]  # by level; a numeric predictor has one, under ""


def crude_and_adjusted(
    model: Model, choices: Choices, progress: Progress = unwatched
) -> list[CrudeAndAdjusted]:
    """The crude models have the adjusted one's rows, so that only the adjustment differs."""
    if model.why_no_errors:
        other = "a model without bins" if model.spec.binned else "a logistic model"
        raise InputError(f"{model.why_no_errors} Use {other} for crude and adjusted odds ratios.")
    model.method.require("crude")
    found: list[CrudeAndAdjusted] = []
    predictors, overall = predictors_of(model), _tallies(model.cases, ("",), 0)
    for at, predictor in enumerate(predictors.values()):
        progress(at / len(predictors))
        adjusted = ratios_of(predictor, choices)
        pairs = list(dict.fromkeys(row.pair for row in adjusted.rows))
        tallies = _tallies(model.cases, predictor.levels, predictor.codes) if predictor.levels else overall
        found.append(CrudeAndAdjusted(compared(_alone(predictor), pairs, [()]), adjusted, tallies))
    return found


def _alone(predictor: Predictor) -> Predictor:
    """In a model that has only its own terms, with the same transforms."""
    model, own, links = predictor.model, (predictor.name,), predictor.links
    terms = tuple(term for term in model.spec.terms if links.of_terms([term]) == own)
    terms = terms or tuple((v,) for v in variables_of(model.spec.terms) if links.moved([v.column]) == own)
    terms = terms or ((Variable(predictor.name),),)
    spec = replace(model.spec, terms=terms, search=None)
    crude = fit_model(model.table, sharing([model.spec, spec])[1] if spec.imputation else spec, model.cases)
    frame = with_columns(crude, crude.frame_of(crude.cases), own)
    return Predictor(crude, predictor.name, frame, links)


def _tallies(cases: Cases, levels: tuple[str, ...], codes: Ints | int) -> dict[str, ClassCounts]:
    cell = cases.outcome.astype(np.intp) + len(cases.classes) * codes
    individuals, weights = (
        np.bincount(cell, amount, len(levels) * len(cases.classes)).reshape(len(levels), -1)
        for amount in (cases.individuals, cases.weight)
    )
    return {
        level: ClassCounts(counts.astype(np.int64), weight / weight.sum())
        for level, counts, weight in zip(levels, individuals, weights, strict=True)
    }
