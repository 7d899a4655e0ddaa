"""How a cutoff treats each subgroup, against one of them: who is predicted what, mistakes, calibration.

Each figure is a weighted mean over some rows. Its interval is Wilson's, at the size that its linearised
variance implies; those of gaps and ratios are recovered from two such (Newcombe, 1998; Donner and Zou, 2012).
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..jobs import checkpoint
from ..lazy import cached_property
from .calibration import population_variance
from .curves import UNDEFINED, Interval
from .rates import spread_of_sum, wilson_limits
from .scores import Scores

SHARES = ("predicted_event", "predicted_non_event")  # compared by their ratio
ERRORS = ("false_positive_rate", "false_negative_rate", "excess_events")  # by their difference


@dataclass(frozen=True, eq=False)
class _Mean:
    """The share of `hits` among some of the whole's cases, less the mean of what is `expected` of them."""

    whole: Scores
    at: Ints
    hits: Floats
    expected: Floats | None = None

    @cached_property
    def part(self) -> Scores:
        return replace(
            self.whole, cases=self.whole.cases.take(self.at), probability=self.whole.probability[self.at]
        )

    @cached_property
    def class_weight(self) -> Floats:
        return np.asarray(self.whole.class_weights[self.part.cases.outcome])

    @cached_property
    def weight(self) -> Floats:
        return self.part.weight * self.class_weight

    @cached_property
    def rate(self) -> float:
        return float(np.average(self.hits, weights=self.weight))

    @cached_property
    def pulls(self) -> Floats:
        """Each case's pull on the figure, for a unit of its weight."""
        values = self.hits if self.expected is None else self.hits - self.expected
        return np.asarray((values - np.average(values, weights=self.weight)) / self.weight.sum())

    @cached_property
    def interval(self) -> Interval:
        if not len(self.at):
            return UNDEFINED
        rate = self.rate
        limits = wilson_limits(rate, self.size, self.whole.confidence, self.part.cases.interval_df)
        shift = 0.0 if self.expected is None else float(np.average(self.expected, weights=self.weight))
        return Interval(*(value - shift for value in (rate, *limits)))

    @cached_property
    def size(self) -> float:
        """How many independent, unweighted individuals would measure it as precisely.

        A variance from a few hits is often far too small, so one more hit is allowed for. With plain rows
        that changes nothing: the size is their number.
        """
        part, total, rate = self.part, self.weight.sum(), self.rate
        if part.cases.interval_df < 1:
            return np.nan
        variance = float(_covariance([self])[0, 0])
        if self.expected is None:
            one = float(part.squares @ self.class_weight**2) / total**2
        else:  # a hit is then an event, and counts for what events do
            one = part.squares.sum() / part.weight.sum() * self.whole.class_weights[int(rate < 0.5)] / total
        groups = part.cases.units.codes
        if groups is not None:  # groups never add to the size (Korn and Graubard, 1998)
            variance = max(variance, float(_covariance([self], grouped=False)[0, 0]))
            if rate in (0, 1):  # nothing shows how alike a group's rows are
                one = float(np.square(np.bincount(groups, self.weight)).sum()) / total**2
        return float((rate * (1 - rate) + one) / (variance + one**2))

    def correlation(self, other: "_Mean") -> float:
        """Two subgroups can share clusters or strata, and a real prevalence ties each to the whole."""
        design = self.whole.cases.sample_design
        if not (design.group_column or design.strata or self.whole.reweighted):
            return 0.0
        if np.isnan(self.interval.low + other.interval.low):
            return 0.0
        covariance = _covariance([self, other])
        # Against the variances that the intervals use, which may be larger.
        used = [one.rate * (1 - one.rate) / one.size for one in (self, other)]
        spread = np.sqrt(np.maximum(covariance.diagonal(), used).prod())
        return float(covariance[0, 1] / spread) if spread > 0 else 0.0


def _covariance(means: Sequence[_Mean], grouped: bool = True) -> Floats:
    checkpoint()
    whole = means[0].whole
    # Only with a prevalence do the other rows matter: they settle what each class counts for.
    involved = np.full(len(whole.cases), whole.reweighted)
    pulls = np.zeros((len(involved), len(means)))
    for column, mean in enumerate(means):
        involved[mean.at], pulls[mean.at, column] = True, mean.pulls
    rows = whole.where(involved)
    return population_variance(
        rows if grouped else replace(rows, cases=rows.cases.ungrouped()), pulls[involved]
    )


def _means(whole: Scores, at: Ints, cutoff: float) -> dict[str, _Mean]:
    probability, event = whole.probability[at], whole.cases.outcome[at] == 1
    flagged = (probability >= cutoff).astype(float)
    return {
        "predicted_event": _Mean(whole, at, flagged),
        "predicted_non_event": _Mean(whole, at, 1 - flagged),
        "false_positive_rate": _Mean(whole, at[~event], flagged[~event]),
        "false_negative_rate": _Mean(whole, at[event], 1 - flagged[event]),
        "excess_events": _Mean(whole, at, event.astype(float), probability),
    }


def difference(one: Interval, other: Interval, correlation: float) -> Interval:
    value = one.value - other.value
    below = spread_of_sum(one.value - one.low, other.high - other.value, -correlation)
    above = spread_of_sum(one.high - one.value, other.value - other.low, -correlation)
    return Interval(value, value - below, value + above)


def ratio(one: Interval, other: Interval, correlation: float) -> Interval:
    """Of two shares. It has limits even where the first is 0."""
    if not other.value > 0:
        return UNDEFINED

    def least(above: Interval, below: Interval) -> float:
        if not above.value:
            return 0.0
        middle = above.value * below.value - correlation * (above.value - above.low) * (
            below.high - below.value
        )
        top, bottom = above.low * (2 * above.value - above.low), below.high * (2 * below.value - below.high)
        return float(top / (middle + np.sqrt(np.maximum(middle**2 - top * bottom, 0))))

    if np.isnan(one.low + other.low):
        return Interval(one.value / other.value, np.nan, np.nan)
    return Interval(one.value / other.value, least(one, other), 1 / least(other, one))


def fairness(
    whole: Scores, members: Mapping[str | None, Ints], reference: str | None, cutoff: float
) -> dict[str | None, dict[str, float]]:
    """By level: each of SHARES with its `_ratio`, and each of ERRORS with its `_gap`, all with limits.

    `members` holds each level's places among the whole's cases. The reference has no ratio and no gap.
    """
    theirs, found = _means(whole, members[reference], cutoff), {}
    for level, at in members.items():
        figures: dict[str, float] = {}
        for key, mean in (theirs if level == reference else _means(whole, at, cutoff)).items():
            name, compare = (f"{key}_ratio", ratio) if key in SHARES else (f"{key}_gap", difference)
            compared = UNDEFINED
            if level != reference:
                compared = compare(mean.interval, theirs[key].interval, mean.correlation(theirs[key]))
            figures |= mean.interval.named(key) | compared.named(name)
        found[level] = figures
    return found
