"""Columns that are made from others, and so are worked out again instead of being imputed."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import pandas as pd

from ..prepare.base import with_column
from ..prepare.columns import MarkMissing, Rename
from ..prepare.computed import Computed
from ..prepare.expressions.tree import uses
from ..prepare.replay import source_columns
from ..table.references import renamed
from ..table.step import Step


@dataclass(frozen=True)
class Derivation:
    """The columns to impute, and the steps that make the rest from them."""

    roots: tuple[str, ...]
    steps: tuple[Step, ...] = ()

    @classmethod
    def of(cls, steps: Sequence[Step], columns: Collection[str], outcome: str) -> "Derivation":
        """A made column that shares no source with the others is imputed as it is."""
        recipes = _recipes(steps)
        sources = {name: set(source_columns(recipes, [name])) for name in columns}
        tied = [
            name
            for name, own in sources.items()
            if outcome not in own and any(own & sources[other] for other in columns if other != name)
        ]
        needed: list[Step] = []
        for step in reversed(recipes):
            if step.output in source_columns(needed, tied):
                needed.insert(0, step)
        return cls(source_columns(needed, columns), tuple(needed))

    @property
    def made(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(str(step.output) for step in self.steps))

    def made_from(self, root: str) -> list[str]:
        return [name for name in self.made if root in source_columns(self.steps, [name])]

    def apply(self, frame: pd.DataFrame, observed: pd.DataFrame) -> pd.DataFrame:
        """With the made columns' gaps filled from the roots. `observed` holds the same rows as they were."""
        for at, step in enumerate(self.steps):
            frame, name = step.apply(frame), str(step.output)
            is_last = all(later.output != name for later in self.steps[at + 1 :])
            if is_last and name in observed:
                frame = with_column(frame, name, _filled(observed[name], frame[name]))
        return frame


def _filled(known: pd.Series, made: pd.Series) -> pd.Series:
    if isinstance(known.dtype, pd.CategoricalDtype):
        levels = known.cat.categories.append(made.cat.categories).unique()
        known, made = known.cat.set_categories(levels), made.cat.set_categories(levels)
    return pd.Series(known.array, made.index).where(known.notna().to_numpy(), made)


def _makes_gaps(step: Step) -> bool:
    """On purpose, so that its column is the one to impute."""
    return isinstance(step, MarkMissing) or (isinstance(step, Computed) and uses(step.expression, "NA"))


def _recipes(steps: Sequence[Step]) -> tuple[Step, ...]:
    """The steps that would still make their columns from the table as it ends up, under its names."""
    found: tuple[Step, ...] = ()
    for step in steps:
        if isinstance(step, Rename):
            found = renamed(found, step.column, step.into)
        elif step.new_column:
            found += () if _makes_gaps(step) else (step,)
        elif changed := step.output:
            stale = {one.output for one in found if changed in one.inputs and one.output != changed}
            stale |= {changed} if _makes_gaps(step) else set()
            found = tuple(one for one in found if one.output not in stale)
            if any(one.output == changed for one in found):
                found += (step,)
    return found
