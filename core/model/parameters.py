"""The rows of a coefficient table, and how each follows from a method's working coefficients."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats
from ..design.matrix import DesignColumn


@dataclass(frozen=True)
class Parameter:
    """One row of a coefficient table."""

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
    """The rows of a coefficient table, and the linear map to them from the working coefficients."""

    parameters: tuple[Parameter, ...]
    estimable: Flags  # False where aliased
    to_original: Floats  # (estimable parameters, working coefficients)

    def spread(self, values: Floats) -> Floats:
        """One value a parameter, from one an estimable parameter."""
        found = np.full(len(self.parameters), np.nan)
        found[self.estimable] = values
        return found
