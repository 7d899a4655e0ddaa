"""A model's scores within each level of a column, such as site or sex."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Ints
from ..errors import InputError, named, quoted
from ..lazy import cached_property
from ..table.columns import as_categorical
from ..table.rounding import is_small, people
from .fairness import fairness
from .row_values import row_values
from .scores import Scores

MOST_SUBGROUPS = 50


@dataclass(frozen=True, eq=False)
class Subgroups:
    """By level, with the rows that lack one last, under None."""

    whole: Scores
    members: dict[str | None, Ints]  # places among the whole's cases

    @classmethod
    def of(cls, scores: Scores, column: str) -> "Subgroups":
        values = row_values(scores, column)
        if (distinct := values.nunique()) > MOST_SUBGROUPS:
            raise InputError(
                f"{quoted(column)} has {distinct:,} different values; subgroups need {MOST_SUBGROUPS} or "
                "fewer. Cut it into bands first."
            )
        levels = as_categorical(values).cat.remove_unused_categories().cat
        codes = levels.codes.to_numpy()
        found = {
            level: np.flatnonzero(codes == code)
            for code, level in [*enumerate(levels.categories), (-1, None)]
        }
        return cls(scores, {level: at for level, at in found.items() if len(at)})

    @cached_property
    def parts(self) -> dict[str | None, Scores]:
        size = len(self.whole.cases)
        return {
            level: self.whole.part(np.bincount(at, minlength=size) > 0) for level, at in self.members.items()
        }

    def without_small(self) -> "Subgroups":
        """What is left out could be worked out from the whole, so together it must not be small either."""
        rows = individuals = np.array([part.size for part in self.parts.values()], float)
        if self.whole.cases.sample_design.has_trials:  # folds share out a row's trials
            rows = np.array([len(np.unique(part.cases.rows)) for part in self.parts.values()], float)
        sizes = dict(zip(self.parts, people(rows, individuals), strict=True))
        hidden: list[str | None] = []
        for level in sorted(sizes, key=sizes.__getitem__):
            if is_small(sizes[level]) or is_small(sum(sizes[one] for one in hidden)):
                hidden.append(level)
        return replace(self, members={level: at for level, at in self.members.items() if level not in hidden})

    def reference(self, wanted: str | None) -> str | None:
        """The level wanted, or where these rows have none of it, the largest."""
        if wanted and wanted in self.members:
            return wanted
        return max(self.parts, key=lambda level: (level is not None, self.parts[level].size), default=None)

    def figures(self, cutoff: float, reference: str | None) -> dict[str | None, dict[str, float]]:
        """Each level's own measures, and those of `fairness`."""
        compared = fairness(self.whole, self.members, reference, cutoff) if self.members else {}
        return {level: subgroup_figures(part, cutoff) | compared[level] for level, part in self.parts.items()}


def check_reference(divided: Iterable[Subgroups], column: str, wanted: str | None) -> None:
    levels = dict.fromkeys(level for one in divided for level in one.members if level is not None)
    if wanted and wanted not in levels:
        raise InputError(
            f"{quoted(column)} has no level {quoted(wanted)} to compare with. It has {named(levels)}."
        )


def subgroup_name(level: str | None) -> str:
    return "(missing)" if level is None else level


def subgroup_figures(scores: Scores, cutoff: float) -> dict[str, float]:
    mean = float(np.average(scores.probability, weights=scores.population_weight))
    return scores.figures(cutoff) | scores.event_rate().named("event_rate") | {"mean_probability": mean}
