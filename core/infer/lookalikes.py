"""Predictors so alike that each hides the others' link, as weight does BMI's."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.sparse.csgraph import connected_components

from ..arrays import Floats, Ints, evenly_spaced, quantiles
from ..jobs import Progress
from ..model.fitted import Model
from .predictor import Predictor
from .ranking import Ranked, TermRanking, ranked_by_tests
from .scales import working_maps

_ROWS = 2_000  # enough for a correlation
_ALIKE = 0.8  # correlation


class _MainEffect(NamedTuple):
    columns: Floats  # of the design, in some rows
    to_working: Floats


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
    rows = evenly_spaced(len(model.problem.weight), _ROWS)
    frame, weight = next(iter(predictors.values())).frame.iloc[rows], model.problem.weight[rows]
    effects = [_main_effect(predictors[one.columns[0]], one, frame) for one in alone]
    places = _alike(effects, weight)
    if all(alone[own[0]] is present[0] for own in places):
        return None
    groups = {tuple(term for at in own for term in alone[at].terms): own for own in places}
    if ranking.test_name:
        together = list(ranked_by_tests(model, list(groups), progress).ranked)
    else:
        together = []
        for terms, own in groups.items():
            size = _size(model, [effects[at] for at in own], weight)
            together.append(Ranked(terms, tuple(alone[at].columns[0] for at in own), None, size))
    stronger = (one for one in together if one.score > present[0].score)
    best = max(stronger, key=lambda one: one.score, default=None)
    return best if best and set(best.columns).isdisjoint(present[0].columns) else None


def _main_effect(predictor: Predictor, ranked: Ranked, frame: pd.DataFrame) -> _MainEffect:
    is_main = [column.term in ranked.terms for column in predictor.design.columns[1:]]
    return _MainEffect(predictor.columns(frame)[:, is_main], predictor.to_working[is_main])


def _alike(effects: list[_MainEffect], weight: Floats) -> list[Ints]:
    """The places of each set. A mean of squared canonical correlations serves factors and curves too."""
    shifted = (one.columns - one.columns[0] for one in effects)  # so that a constant is exactly 0
    axes = [orth(np.sqrt(weight)[:, None] * (one - np.average(one, 0, weight))) for one in shifted]
    every, df = np.hstack(axes), [one.shape[1] for one in axes]
    owner = np.repeat(np.eye(len(axes)), df, axis=0)
    shared = owner.T @ (every.T @ every) ** 2 @ owner
    labels = connected_components(shared > _ALIKE**2 * np.minimum.outer(df, df))[1]
    return [np.flatnonzero(labels == label) for label in np.flatnonzero(np.bincount(labels) > 1)]


def _size(model: Model, effects: list[_MainEffect], weight: Floats) -> float:
    """How far they move the linear predictor together: across its quartiles, as for one number."""
    slopes = working_maps(model)[0] @ model.params
    moved = np.sum([one.columns @ (one.to_working @ slopes) for one in effects], axis=0)
    return float(np.ptp(quantiles(moved, [0.25, 0.75], weight)))
