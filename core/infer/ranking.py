"""The terms ranked by χ² − df, as in Harrell's rms, with their ratios on comparable steps."""

import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..arrays import Floats
from ..design.terms import variables_of
from ..jobs import Progress, checkpoint, stage, unwatched
from ..model.fitted import Model
from ..model.nested import Terms
from ..model.uncertainty.significance import Test, chi_square
from .changes import Pair, Setting
from .comparable import Roundings, comparable_values, values_at
from .linked_columns import links_of, shared_curves
from .predictor import Predictor, Value, predictors_of
from .ratios import Ratio, compared, working_changes
from .scales import contrast_maps
from .terms import group_tests, why_no_term_tests


@dataclass(frozen=True)
class Ranked:
    """One term, or several of the same columns: `x` and `I(x^2)` mean nothing apart."""

    terms: Terms
    columns: tuple[str, ...]  # that move them
    test: Test | None  # None where the model has no tests
    score: float  # χ² − df; without tests, how far the linear predictor moves. NaN where aliased
    tests_interaction: bool = False  # without its main effects, an interaction's test is of those too

    @property
    def is_present(self) -> bool:
        """False where it is aliased, or a lasso left it out."""
        return not math.isnan(self.score) and (self.test is not None or self.score > 1e-12)


@dataclass(frozen=True)
class TermRanking:
    ranked: tuple[Ranked, ...]  # the strongest first
    test_name: str  # empty where they are ranked by size

    @property
    def predictors(self) -> list[str]:
        """Each where its strongest term stands."""
        return list(dict.fromkeys(column for one in self.ranked for column in one.columns))

    def interaction_of(self, column: str) -> Ranked | None:
        """The strongest that holds the column."""
        held = (one for one in self.ranked if column in one.columns and len(one.columns) > 1)
        return next((one for one in held if one.is_present), None)


@dataclass(frozen=True, eq=False)
class ComparableStep:
    """What to compare for one predictor. Where it interacts, at two values of its strongest modifier."""

    predictor: Predictor
    pair: Pair
    modifier: Predictor | None
    at: tuple[Value, ...]  # the modifier's values
    usual: Setting  # every modifier at its median or first common level

    @property
    def settings(self) -> list[Setting]:
        if self.modifier is None:
            return [self.usual]
        return [tuple((dict(self.usual) | {self.modifier.name: value}).items()) for value in self.at]


@dataclass(frozen=True, eq=False)
class RankedRatios:
    step: ComparableStep
    overall: list[Ratio]  # across the step, with any modifiers at their usual values; one a class
    shown: list[Ratio]  # the same, but each side of a bend, or at each value of the modifier


# The finding and the picture share the tests, which refit the model once for each term.
_RANKINGS: WeakKeyDictionary[Model, TermRanking] = WeakKeyDictionary()


def ranking_of(model: Model, progress: Progress = unwatched) -> TermRanking:
    if model not in _RANKINGS:
        _RANKINGS[model] = _ranking(model, progress)
    return _RANKINGS[model]


def _ranking(model: Model, progress: Progress) -> TermRanking:
    by_columns: dict[frozenset[str], Terms] = {}
    moving = links_of(model).of_terms
    for term in model.spec.terms:
        columns = frozenset(moving([term]))
        by_columns[columns] = (*by_columns.get(columns, ()), term)
    groups = list(by_columns.values())
    if groups and not why_no_term_tests(model):
        ranking = ranked_by_tests(model, groups, progress)
        tests = [one.test for one in ranking.ranked if one.test and one.test.df]
        if tests and not any(math.isnan(test.p) for test in tests):
            return ranking
    predictors, estimated = predictors_of(model), {column.term for column in model.problem.columns}
    sizes = (_size(predictors, moving(group)) if estimated & {*group} else math.nan for group in groups)
    return _sorted(
        [Ranked(group, moving(group), None, size) for group, size in zip(groups, sizes, strict=True)], ""
    )


def ranked_by_tests(model: Model, groups: list[Terms], progress: Progress) -> TermRanking:
    """Each group's terms are tested together."""
    moving, estimated = links_of(model).of_terms, {column.term for column in model.problem.columns}
    # A copy of a predictor has no estimate, and must not stand in for it while it is tested.
    aliased = tuple(term for term in model.spec.terms if term not in estimated)
    name, tests = group_tests(model, groups, progress, aliased)
    held, ranked = {frozenset(moving(group)) for group in groups}, []
    for group, found in zip(groups, tests, strict=True):
        columns, test = moving(group), found if estimated & {*group} else chi_square(0, 0)
        score = test.statistic * (test.df if name == "F" else 1) - test.df  # an F is a χ² over its df
        has_parts = all(frozenset(columns) - {one} in held for one in columns)
        ranked.append(Ranked(group, columns, test, score, has_parts))
    return _sorted(ranked, name)


def _sorted(ranked: list[Ranked], test_name: str) -> TermRanking:
    order = sorted(ranked, key=lambda one: math.inf if math.isnan(one.score) else -round(one.score, 9))
    return TermRanking(tuple(order), test_name)


def _size(predictors: Mapping[str, Predictor], columns: tuple[str, ...]) -> float:
    """Of a step, a bend's larger side, or the gap between an interaction's two steps."""
    checkpoint()
    predictor = predictors[columns[0]]
    model = predictor.model
    if model.method.penalised and not (predictor.to_working @ model.params).any():
        return 0.0  # as for most of a wide lasso's
    step = step_of(predictor, predictors[columns[1]] if columns[1:] else None)
    if step.modifier:
        changes = _changes(predictor, [step.pair], step.settings)[0]
        return float(np.ptp(changes, axis=0).max())
    return float(_spans(_changes(predictor, _sides(predictor, None) or [step.pair], [step.usual])).max())


def _spans(changes: Floats) -> Floats:
    """Over the last axis. Two classes can part further from each other than either does from the base."""
    return np.asarray(np.maximum(np.abs(changes).max(axis=-1), np.ptp(changes, axis=-1)))


def bends(predictor: Predictor) -> bool:
    """Whether the model lets its curve turn round, as a logarithm cannot."""
    variables = [v for v in variables_of(predictor.model.spec.terms) if v.column == predictor.name]
    flexible = len(variables) > 1 or any(v.transform in ("poly", "ns", "power") for v in variables)
    flexible = flexible or predictor.name in shared_curves(predictor.model).values()
    return flexible and not predictor.levels


def ranked_step(
    ranking: TermRanking, predictors: Mapping[str, Predictor], name: str, roundings: Roundings = None
) -> ComparableStep:
    interaction = ranking.interaction_of(name)
    partners = [column for column in interaction.columns if column != name] if interaction else []
    return step_of(predictors[name], predictors[partners[0]] if partners else None, roundings)


def step_of(
    predictor: Predictor, modifier: Predictor | None = None, roundings: Roundings = None
) -> ComparableStep:
    """Of a factor's common levels, the two furthest apart; likewise the two where its effect differs most."""
    usual = tuple(
        (other.name, comparable_values(other)[0] if other.levels else values_at(other, [0.5], roundings)[0])
        for other in predictor.modifiers
    )
    values = comparable_values(predictor, roundings)
    pairs = [Pair(*two) for two in itertools.combinations(values, 2)] or [Pair(values[0], values[0])]
    at = comparable_values(modifier, roundings) if modifier else []
    first = ComparableStep(predictor, pairs[0], modifier, tuple(at), usual)
    if len(pairs) == 1 and len(at) <= 2:
        return first
    changes = _changes(predictor, pairs, first.settings)
    best = int(np.nan_to_num(_spans(changes), nan=-1).max(axis=1).argmax())
    if len(at) > 2:
        own = changes[best]
        gaps = np.nan_to_num(np.abs(own[:, None] - own).max(axis=2), nan=-1) - 2 * np.eye(len(at))
        at = [at[place] for place in sorted(np.unravel_index(gaps.argmax(), gaps.shape))]
    return ComparableStep(predictor, pairs[best], modifier, tuple(at), usual)


def _changes(predictor: Predictor, pairs: list[Pair], settings: list[Setting]) -> Floats:
    """Shape (pairs, settings, linear predictors); NaN where the data cannot tell."""
    model = predictor.model
    slopes = model.params[:, None]
    if model.method.classes:
        slopes = np.column_stack([one @ model.params for one in contrast_maps(model).values()])
    found = working_changes(predictor, list(itertools.product(pairs, settings))) @ slopes
    return np.asarray(found.reshape(len(pairs), len(settings), -1))


def _sides(predictor: Predictor, roundings: Roundings) -> list[Pair]:
    """Up to the median and on from it. Across a U, one step would find nothing."""
    values = sorted(set(values_at(predictor, (0.1, 0.5, 0.9), roundings))) if bends(predictor) else []
    return [Pair(*two) for two in itertools.pairwise(values)] if len(values) == 3 else []


def ranked_ratios(
    model: Model, roundings: Roundings = None, most: int | None = None, progress: Progress = unwatched
) -> dict[str, RankedRatios]:
    """By predictor, for the `most` strongest."""
    ranking, predictors, found = ranking_of(model, stage(progress, 0, 2)), predictors_of(model), {}
    names = ranking.predictors[:most]
    for at, name in enumerate(names):
        progress(0.5 + at / len(names) / 2)
        step = ranked_step(ranking, predictors, name, roundings)
        overall = compared(step.predictor, [step.pair], [step.usual]).rows
        plain = not (step.modifier or _sides(step.predictor, roundings))
        found[name] = RankedRatios(step, overall, overall if plain else shown_ratios(step, roundings))
    return found


def shown_ratios(step: ComparableStep, roundings: Roundings = None) -> list[Ratio]:
    """Across the step or each side of a bend, at each value of the modifier."""
    return compared(step.predictor, _sides(step.predictor, roundings) or [step.pair], step.settings).rows
