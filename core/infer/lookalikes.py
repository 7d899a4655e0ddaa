"""Predictors so alike that each hides the others' link, as weight does BMI's."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, quantiles
from ..jobs import Progress
from ..model.fitted import Model
from .predictor import Predictor
from .ranking import Ranked, TermRanking, ranked_by_tests
from .scales import working_maps

_ROWS = 5_000  # enough for a correlation
_ALIKE = 0.8  # correlation of two predictors' parts of the linear predictor


def strongest_lookalikes(
    model: Model, ranking: TermRanking, predictors: Mapping[str, Predictor], progress: Progress
) -> Ranked | None:
    """Those that together outrank the top term, which is not one of them."""
    present = [one for one in ranking.ranked if one.is_present]
    alone = [one for one in present if len(one.columns) == 1]
    if not ranking.test_name:  # under an interaction, a main effect's size means little
        alone = [one for one in alone if not ranking.interaction_of(one.columns[0])]
    if len(alone) < 2 or len(present) < 3 or model.method.given:
        return None
    parts, weight = _parts(model, alone, predictors)
    covariance = np.cov(parts, aweights=weight)
    alike = covariance**2 > _ALIKE**2 * np.outer(covariance.diagonal(), covariance.diagonal())
    labels = connected_components(alike)[1]
    places = [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]
    if all(alone[own[0]] is present[0] for own in places):
        return None
    groups = {tuple(term for at in own for term in alone[at].terms): own for own in places}
    if ranking.test_name:
        together = ranked_by_tests(model, list(groups), progress).ranked
    else:
        together = tuple(
            Ranked(terms, tuple(alone[at].columns[0] for at in own), None, _step(parts[own].sum(0), weight))
            for terms, own in groups.items()
        )
    stronger = (one for one in together if one.score > present[0].score)
    best = max(stronger, key=lambda one: one.score, default=None)
    return best if best and set(best.columns).isdisjoint(present[0].columns) else None


def _parts(model: Model, alone: list[Ranked], predictors: Mapping[str, Predictor]) -> tuple[Floats, Floats]:
    """Shape (main effects, some rows): what each adds to the first linear predictor. Then their weights."""
    weight, parts = model.problem.weight, []
    rows = np.unique(np.linspace(0, len(weight) - 1, _ROWS).astype(int))
    frame, slopes = next(iter(predictors.values())).frame.iloc[rows], working_maps(model)[0] @ model.params
    for one in alone:
        predictor = predictors[one.columns[0]]
        is_main = [column.term in one.terms for column in predictor.design.columns[1:]]
        parts.append(predictor.columns(frame) @ (predictor.to_working @ slopes * is_main))
    return np.array(parts), weight[rows]


def _step(part: Floats, weight: Floats) -> float:
    """Across the quartiles, as for one number."""
    return float(np.ptp(quantiles(part, [0.25, 0.75], weight)))
