"""The words and dates that a step or a subset names, and that only a few rows hold."""

from collections.abc import Iterable, Iterator

import pandas as pd

from ..prepare.computed import Computed
from ..prepare.conditions import KeepRows, MakeOutcome
from ..prepare.expressions.tree import nodes
from ..table.columns import as_numbers, holds_any, kind_of
from ..table.references import references
from ..table.rounding import is_small
from ..table.step import Step
from ..table.subset import Condition


def rare_values(naming: Step | Condition, name: str, columns: Iterable[pd.Series]) -> Iterator[str]:
    """Of the column `name`. Its `columns` are as read and as prepared, and the first with a value counts."""
    columns = [column for column in columns if kind_of(column) != "numeric"]
    limits = [one for one in _conditions(naming) if one.column == name and one.is_ordering]
    for value in references(naming)[name]:
        for column in columns:
            if (held := holds_any(column, [value])).any():
                # "Yes" is nobody's name, and the first day of a study is nobody's date.
                is_limit = any(one.values == (value,) and not _drops_an_end(one, column) for one in limits)
                if is_small(int(held.sum())) and not is_limit and column.nunique() > 2:
                    yield value
                break


def _conditions(naming: Step | Condition) -> list[Condition]:
    if isinstance(naming, Computed):
        return [node for node in nodes(naming.expression) if isinstance(node, Condition)]
    one = naming.condition if isinstance(naming, KeepRows | MakeOutcome) else naming
    return [one] if isinstance(one, Condition) else []


def _drops_an_end(limit: Condition, column: pd.Series) -> bool:
    """Whether it takes out the earliest or the latest date by its value."""
    if kind_of(column) != "date" or limit.relation not in ("<", ">"):
        return False
    days = as_numbers(column.dropna())
    return (days.min() if limit.relation == ">" else days.max()) in limit.as_numbers(dates=True)
