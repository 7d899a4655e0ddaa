"""What a model found: its strongest predictor, in adjusted probabilities, and the evidence for it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..jobs import Progress, stage, unwatched
from ..model.fitted import Model
from ..model.uncertainty.significance import uses_wald, wald_test
from ..table.rounding import is_small
from .comparable import Roundings, readable, values_at
from .lookalikes import strongest_lookalikes
from .predictor import Predictor, Value, predictors_of
from .probabilities import AdjustedProbability, Contrast, adjusted_probabilities, risk_difference
from .ranking import ComparableStep, Ranked, TermRanking, bends, ranked_step, ranking_of, shown_ratios
from .ratios import Ratio

_CURVE_SHARES = np.linspace(0.05, 0.95, 19).tolist()
_LEAST_TURN = 0.1  # of the curve's whole rise and fall; less is a wiggle

Line = list[AdjustedProbability]


@dataclass(frozen=True, eq=False)
class ModelFinding:
    model: Model
    ranking: TermRanking
    step: ComparableStep | None = None  # None where no predictor moves the probability
    # One line, or one for each value of the modifier: at the step's two ends, or at a curve's turns.
    lines: Sequence[Line] = ()
    gap: Contrast | None = None  # between the ends of a single straight line
    wald_p: float = math.nan  # the coefficient table's, where that is another test of the same thing
    ratios: Sequence[Ratio] = ()  # in place of the lines, where the model has no probability
    lookalikes: Ranked | None = None  # that together outrank the top term

    @property
    def top(self) -> Ranked:
        return self.ranking.ranked[0]


def finding_of(
    model: Model,
    roundings: Roundings = None,
    rare: Mapping[str, pd.Series] | None = None,
    progress: Progress = unwatched,
) -> ModelFinding:
    """`rare` counts the levels of columns that have a small one, for which no probability is then given."""
    ranking = ranking_of(model, stage(progress, 0, 2))
    if not ranking.ranked or not (top := ranking.ranked[0]).is_present:
        return ModelFinding(model, ranking)
    predictors = predictors_of(model)
    step = ranked_step(ranking, predictors, _lead(ranking), roundings)
    lookalikes = strongest_lookalikes(model, ranking, predictors, stage(progress, 2, 4))
    found = ModelFinding(model, ranking, step, wald_p=_table_p(model, top), lookalikes=lookalikes)
    if not (model.method.has_probability or _tells_of_few(step, rare or {})):
        return replace(
            found, ratios=[one for one in shown_ratios(step, roundings) if not math.isnan(one.estimate)]
        )
    if model.method.why_not("margins") or _tells_of_few(step, rare or {}):
        return found
    lines = _lines(step, roundings, stage(progress, 3, 4))
    if any(math.isnan(point.estimate) for line in lines for point in line):
        return found
    straight = len(lines) == 1 and len(lines[0]) == 2
    return replace(found, lines=lines, gap=risk_difference(model, *lines[0]) if straight else None)


def _tells_of_few(step: ComparableStep, rare: Mapping[str, pd.Series]) -> bool:
    told = ((step.predictor, (step.pair.base, step.pair.value)), (step.modifier, step.at))
    return any(
        not one.is_factor or any(is_small(rare[one.name].get(str(value), 0)) for value in values)
        for one, values in told
        if one and one.name in rare
    )


def _lead(ranking: TermRanking) -> str:
    """Of an interaction's columns, the one that is stronger on its own."""
    columns = ranking.ranked[0].columns
    alone = (one.columns[0] for one in ranking.ranked if len(one.columns) == 1)
    return next((name for name in alone if name in columns), columns[0])


def _table_p(model: Model, top: Ranked) -> float:
    (term, *others), terms = top.terms, model.spec.terms
    if top.test is None or top.test.df != 1 or others or model.profiled or uses_wald(model):
        return math.nan
    return math.nan if any(set(term) < set(other) for other in terms) else wald_test(model, term).p


def _lines(step: ComparableStep, roundings: Roundings, progress: Progress) -> list[Line]:
    predictor, method = step.predictor, step.predictor.model.method
    # Among unordered classes, one's probability can rise and fall though every log-odds is straight.
    may_turn = bends(predictor) or not (predictor.levels or method.single_score or method.ordered)
    if may_turn and len(grid := _grid(predictor, roundings)) > 2:
        curves = _traced(step, grid, progress)
        if bends(predictor) or any(map(_turns, curves)):
            return [[one[at] for at in (0, *(_turns(one) or [len(one) // 2]), -1)] for one in curves]
    return _traced(step, readable([step.pair.base, step.pair.value]), progress)


def _traced(step: ComparableStep, values: list[Value], progress: Progress) -> list[Line]:
    """The highest class speaks for an order. Otherwise it is the class that moves most."""
    at = readable(step.at)
    found, lines = adjusted_probabilities(step.predictor, values, step.modifier, at, progress), len(at) or 1
    estimates = np.reshape([one.estimate for one in found], (len(values), lines, -1))
    moves = np.nan_to_num(np.ptp(estimates, axis=0)).max(axis=0)
    place = len(moves) - 1 if step.predictor.model.method.ordered else int(moves.round(12).argmax())
    own = found[place :: len(moves)]
    return [own[line::lines] for line in range(lines)]


def _grid(predictor: Predictor, roundings: Roundings) -> list[Value]:
    """Percentiles from the 5th to the 95th, to the digits that the distance between those two needs."""
    values = values_at(predictor, _CURVE_SHARES, roundings)
    span = values[-1] - values[0]
    return sorted({readable([value, value + span])[0] for value in values})


def _turns(line: Line) -> list[int]:
    """Where each peak or trough is."""
    heights = [point.estimate for point in line]
    least = _LEAST_TURN * (max(heights) - min(heights))
    turns, extreme, direction = [], 0, 0
    for at, height in enumerate(heights):
        change = height - heights[extreme]
        if change * direction > 0:
            extreme = at
        elif abs(change) > least:
            turns += [extreme] * bool(direction)
            extreme, direction = at, 1 if change > 0 else -1
    return turns
