"""How the training rows' scores and predictors are spread: what a file's drift is measured from."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints, quantiles
from ..evaluate.assessment import Assessment
from ..jobs import checkpoint
from ..lazy import cached_property
from ..model.scoring_model import ScoringModel
from ..numerics.stability import design_effect
from ..table.columns import as_categorical, as_numbers, kind_of
from ..table.rounding import LEAST_GROUP, Rounding, edges_far_enough_apart

_DECILES = np.arange(1, 10) / 10
_MOST_LEVELS = 1_000
# A stored model scores the same only to about 12 digits, and rows that tie at an edge must stay below it.
_SCORE_SLACK = 1e-8


@dataclass(frozen=True, eq=False)
class RowWeights:
    """What each of some rows stands for."""

    weight: Floats
    individuals: Floats
    group: Ints | None = None
    holders: Ints | None = None  # of its values, for rounding: a row of trials may be one person

    def take(self, at: Ints | Flags) -> "RowWeights":
        group, holders = (None if one is None else one[at] for one in (self.group, self.holders))
        return RowWeights(self.weight[at], self.individuals[at], group, holders)

    @cached_property
    def size(self) -> int:
        return int(self.individuals.sum())

    @cached_property
    def group_size(self) -> float:
        """Of the average individual's group."""
        if self.group is None:
            return 1.0
        return float((np.bincount(self.group, self.individuals) ** 2).sum()) / self.size

    @cached_property
    def kish_effect(self) -> float:
        """The design effect of unequal weights that have nothing to do with what is measured."""
        return float((self.weight**2 / self.individuals).sum() * self.size / self.weight.sum() ** 2)

    def counts(self, bins: Ints, length: int) -> Floats:
        """Weighted, and adding up to `size`."""
        return np.asarray(np.bincount(bins, self.weight, length) * (self.size / self.weight.sum()))


@dataclass(frozen=True)
class Histogram:
    """Counts for each range between `edges`, or for each of `levels` and any other; then for gaps."""

    name: str
    counts: tuple[float, ...]
    edges: tuple[float, ...] = ()  # a value on one goes down
    levels: tuple[str, ...] | None = None
    is_date: bool = False
    is_score: bool = False
    unnamed: int = 0  # about how many training levels are among "any other"
    design_effect: float = 1.0  # of the weights and groups
    within_groups: float = 0.0  # the intraclass correlation

    def bins(self, column: pd.Series) -> Ints:
        """Each row's place among the counts."""
        missing = len(self.counts) - 1
        if self.levels is None:
            values, edges = as_numbers(column), np.array(self.edges)
            edges = edges + self.is_score * _SCORE_SLACK * np.abs(edges)
            return np.where(np.isnan(values), missing, np.searchsorted(edges, values))
        found = as_categorical(column).cat
        places = pd.Index(self.levels, dtype=str).get_indexer(found.categories)
        return np.append(np.where(places < 0, missing - 1, places), missing)[found.codes.to_numpy()]

    def with_levels_of(self, column: pd.Series) -> "Histogram":
        """With an empty bin for each level that is new. Together they would outgrow any that chance fills."""
        if self.levels is None or self.unnamed:
            return self
        sizes = as_categorical(column).value_counts()
        new = sizes.index[(sizes > 0) & ~sizes.index.isin(self.levels)][:_MOST_LEVELS]
        counts = (*self.counts[:-2], *[0.0] * len(new), *self.counts[-2:])
        return replace(self, levels=(*self.levels, *new), counts=counts)


@dataclass(frozen=True)
class Baseline:
    """Of all the training rows, those too that were left out for a gap: a new file will have its own."""

    scores: tuple[Histogram, ...]  # one, or one a class
    predictors: tuple[Histogram, ...]
    size: int
    group_size: float = 1.0
    rounded: bool = False  # it tells nothing of single individuals

    @classmethod
    def of(cls, assessment: Assessment, rounded: bool = False) -> "Baseline":
        model, cases = assessment.model.scoring, assessment.offered
        weight = cases.weight
        if (prevalence := model.spec.prevalence) is not None:
            weight = weight * (np.array([1 - prevalence, prevalence]) / cases.class_totals)[cases.outcome]
        # A row's trials share its predictors, so they are no more evidence of those than one row is.
        group = cases.rows if cases.group is None and cases.sample_design.has_trials else cases.units.codes
        sample = RowWeights(weight, cases.individuals.astype(float), group, cases.counts)
        frame = assessment.model.table.take(cases.rows, model.inputs)
        scores = scores_of(model, frame)
        scored = scores.notna().all(axis=1).to_numpy()
        factors = {
            *model.spec.categorical,
            *(v.column for v in model.design.codings if v.transform == "factor"),
        }
        return cls(
            tuple(_of_numbers(scores[name][scored], sample.take(scored), rounded, True) for name in scores),
            tuple(
                (_of_levels if name in factors or _has_levels(frame[name]) else _of_numbers)(
                    frame[name], sample, rounded
                )
                for name in model.inputs
            ),
            sample.size,
            _kept(sample.group_size, rounded),
            rounded,
        )


def scores_of(model: ScoringModel, prepared: pd.DataFrame) -> pd.DataFrame:
    """Under the names of a scored file. With random intercepts they are for new groups, on both sides."""
    with np.errstate(over="ignore", invalid="ignore"):
        found = model.class_probabilities(model.with_learnt_steps(prepared))
    found[~np.isfinite(found).all(axis=1)] = np.nan
    if model.method.single_score:
        return pd.DataFrame({"probability": found[:, 1]})
    return pd.DataFrame(found, columns=[f"probability_{level}" for level in model.classes])


def coarse(counts: Floats) -> Floats:
    """To the nearest five, and none under five, so that no subtraction gives a small group's size."""
    return np.where(counts.round(6) < LEAST_GROUP, 0.0, (counts / LEAST_GROUP).round() * LEAST_GROUP)


def _has_levels(column: pd.Series) -> bool:
    """Deciles would not part two values, if one is rare."""
    if kind_of(column) != "numeric":
        return kind_of(column) == "categorical"
    return bool((column.isna() | (column == column.min()) | (column == column.max())).all())


def _of_numbers(column: pd.Series, sample: RowWeights, rounded: bool, is_score: bool = False) -> Histogram:
    checkpoint()
    values = as_numbers(column)
    values, known = values[finite := np.isfinite(values)], sample.take(finite)
    edges = np.empty(0)
    if len(values):
        edges = np.unique(quantiles(values, _DECILES, known.counts(np.arange(len(values)), 0)))
        if edges[0] == values.max() > values.min():  # nine in ten have the highest value
            edges = np.array([values[values < edges[0]].max(), edges[0]])
        if rounded:
            edges = _round_edges(edges, values, known)
    empty = Histogram(str(column.name), (0.0,) * (len(edges) + 2), tuple(edges.tolist()))
    empty = replace(empty, is_date=kind_of(column) == "date", is_score=is_score)
    return _counted(empty, column, sample, rounded)


def _round_edges(edges: Floats, values: Floats, sample: RowWeights) -> Floats:
    rounding = Rounding.of(values, sample.holders)
    edges = np.unique([rounding.near(edge) for edge in edges.tolist()])
    below = np.bincount(np.searchsorted(edges, values), sample.individuals, len(edges) + 1).cumsum()
    return edges_far_enough_apart(edges, below)


def _of_levels(column: pd.Series, sample: RowWeights, rounded: bool) -> Histogram:
    checkpoint()
    found = as_categorical(column).cat
    sizes = np.bincount(found.codes.to_numpy(np.intp) + 1, sample.individuals, len(found.categories) + 1)[1:]
    common = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_LEVELS])
    common = common[sizes[common] >= (LEAST_GROUP if rounded else 1)]
    unnamed = np.array(np.count_nonzero(sizes) - len(common), float)
    empty = Histogram(str(column.name), (0.0,) * (len(common) + 2), levels=tuple(found.categories[common]))
    return _counted(
        replace(empty, unnamed=int(coarse(unnamed) if rounded else unnamed)), column, sample, rounded
    )


def _counted(empty: Histogram, column: pd.Series, sample: RowWeights, rounded: bool) -> Histogram:
    bins = empty.bins(column)
    counts = sample.counts(bins, len(empty.counts))
    effect = of_weights = design_effect(bins, sample.weight, sample.individuals)
    within = 0.0
    if sample.group_size > 1:
        effect = max(design_effect(bins, sample.weight, sample.individuals, sample.group), of_weights)
        within = min((effect / of_weights - 1) / (sample.group_size - 1), 1.0)
    return replace(
        empty,
        counts=tuple((coarse(counts) if rounded else counts).tolist()),
        design_effect=_kept(effect, rounded),
        within_groups=_kept(within, rounded),
    )


def _kept(value: float, rounded: bool) -> float:
    return float(f"{value:.1e}") if rounded else value
