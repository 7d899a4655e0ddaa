"""How models are cross-validated and bootstrapped."""

from dataclasses import dataclass

from ..errors import InputError
from ..table.references import ColumnName

MOST_FOLDS = 1_000
MOST_REPEATS = 100
MOST_DRAWS = 10_000


@dataclass(frozen=True)
class Validation:
    """The user's settings for folds and bootstrap draws."""

    folds: int = 10  # fewer are used where the rarer class has fewer rows
    seed: int = 1
    repeats: int = 1
    group_column: ColumnName | None = None  # rows that share a value stay together in folds and draws
    fold_column: ColumnName | None = None  # each value is one fold, in place of random folds
    draws: int = 0  # for the bootstrap correction; 0 leaves it out

    def __post_init__(self) -> None:
        limits = {"folds": (2, MOST_FOLDS), "repeats": (1, MOST_REPEATS), "draws": (0, MOST_DRAWS)}
        for name, (least, most) in limits.items():
            if not least <= (number := getattr(self, name)) <= most:
                raise InputError(f"The number of {name} must be from {least} to {most:,}, not {number:,}.")
        if not 0 <= self.seed < 2**32:
            raise InputError(f"The seed must be a whole number from 0 to {2**32 - 1:,}, not {self.seed}.")
        if self.fold_column and self.group_column:
            raise InputError("Folds follow either a fold column or a group column, not both.")
        if self.fold_column and self.repeats > 1:
            raise InputError("A fold column fixes the folds, so repeats would all be the same.")

    @property
    def columns(self) -> tuple[str, ...]:
        """Columns with a role here, which `.` in a formula leaves out."""
        return tuple(name for name in (self.fold_column, self.group_column) if name)
