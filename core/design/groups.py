"""The part of a formula that says how the rows are grouped."""

from dataclasses import dataclass
from typing import Literal

from ..errors import InputError, quoted
from ..table.references import ColumnName
from .terms import backticked


@dataclass(frozen=True)
class GroupTerm:
    """`strata(COL)`, for matched sets, or `(1 | COL)`. Each kind is an option that one method accepts."""

    kind: Literal["matched", "random_intercept"]
    column: ColumnName

    @property
    def code(self) -> str:
        """As it is typed in a formula."""
        return ("strata({})" if self.kind == "matched" else "(1 | {})").format(backticked(self.column))


def second_grouping(first: GroupTerm, second: GroupTerm) -> InputError:
    if first.column == second.column:
        return InputError(f"A model takes either {first.code} or {second.code}, not both.")
    return InputError(
        f"One column can group the rows, and that is {quoted(first.column)}, so {quoted(second.column)} "
        "cannot as well. Make it a predictor, or combine the two in one column."
    )
