"""The rows of a coefficient table, and how each follows from a method's working coefficients."""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag

from ..arrays import Flags, Floats
from ..design.basis import Basis
from ..design.matrix import Design, DesignColumn
from .method import Method


@dataclass(frozen=True)
class Parameter:
    column: DesignColumn | None  # None for a threshold between ordered classes
    level: str = ""  # the class set against the base, or the class just above a threshold
    below: str = ""  # that base, or the class just below the threshold

    @property
    def is_slope(self) -> bool:
        return self.column is not None and bool(self.column.parts)

    @property
    def meaning(self) -> object:
        """Equal for the same quantity in another model: a:b is b:a, whatever other levels there are."""
        parts = self.column and frozenset((p.variable, p.suffix, p.reference) for p in self.column.parts)
        return parts, self.level, self.below

    @property
    def name(self) -> str:
        """As R spells it."""
        if self.column is None:
            return f"{self.below}|{self.level}"
        return f"{self.level}: {self.column.name}" if self.level else self.column.name


@dataclass(frozen=True, eq=False)
class Layout:
    parameters: tuple[Parameter, ...]
    estimable: Flags  # False where aliased
    to_original: Floats  # (estimable parameters, working coefficients)

    def spread(self, values: Floats) -> Floats:
        """One value a parameter, from one an estimable parameter."""
        found = np.full(len(self.parameters), np.nan)
        found[self.estimable] = values
        return found


def layout_of(design: Design, basis: Basis, classes: tuple[str, ...], method: Method) -> Layout:
    columns, change = design.columns, basis.to_original
    kept, cuts = np.isin(np.arange(len(columns)), basis.kept), len(classes) - 1
    if method.single_score:
        return Layout(tuple(map(Parameter, columns)), kept, change)
    if not method.ordered:
        contrasts = (Parameter(column, level, classes[0]) for level in classes[1:] for column in columns)
        return Layout(tuple(contrasts), np.tile(kept, cuts), block_diag(*[change] * cuts))
    thresholds = (Parameter(None, level, below) for below, level in itertools.pairwise(classes))
    # Centring the predictors moves every threshold, as it would an intercept.
    slopes = [change[1:, 1:], np.zeros((len(change) - 1, cuts))]
    return Layout(
        (*map(Parameter, columns[1:]), *thresholds),
        np.r_[kept[1:], np.ones(cuts, bool)],
        np.block([slopes, [-np.tile(change[0, 1:], (cuts, 1)), np.eye(cuts)]]),
    )
