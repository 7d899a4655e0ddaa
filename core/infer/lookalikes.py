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
    interacting = {column for one in present if one.columns[1:] for column in one.columns}
    alone = [one for one in present if one.columns[0] not in interacting]
    if len(alone) < 2 or len(present) < 3 or model.method.given:
        return None
    parts, weight = _parts(model, [predictors[one.columns[0]] for one in alone])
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
    return best if best and present[0].columns[0] not in best.columns else None


def _parts(model: Model, predictors: list[Predictor]) -> tuple[Floats, Floats]:
    """Shape (predictors, some rows): what each adds to the first linear predictor. Then the rows' weights."""
    weight = model.problem.weight
    rows = np.unique(np.linspace(0, len(weight) - 1, _ROWS).astype(int))
    frame, slopes = predictors[0].frame.iloc[rows], working_maps(model)[0] @ model.params
    return np.array([one.columns(frame) @ (one.to_working @ slopes) for one in predictors]), weight[rows]


def _step(part: Floats, weight: Floats) -> float:
    """Across the quartiles, as for one number."""
    return float(np.ptp(quantiles(part, [0.25, 0.75], weight)))
