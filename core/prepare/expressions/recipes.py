"""The common expressions, as the text that someone would type. The page's clicks make these."""

from collections.abc import Sequence

from ...table.columns import is_number, level_name
from ...table.subset import Condition
from .notation import name_code, text_code, value_code, written


def of_two(first: str, symbol: str, second: str) -> str:
    return f"{name_code(first)} {symbol} {name_code(second)}"


def of_columns(function: str, columns: Sequence[str]) -> str:
    return f"{function}({', '.join(map(name_code, columns))})"


def reversed_item(column: str, lowest: float, highest: float) -> str:
    return f"{level_name(float(f'{lowest + highest:.15g}'))} - {name_code(column)}"


def if_then(condition: Condition, yes: str, no: str, has_gaps: bool) -> str:
    """An empty result is missing, and so is that of a row whose cell is."""
    as_numbers = all(is_number(result) for result in (yes, no) if result)
    results = ", ".join((one if as_numbers else text_code(one)) if one else "NA" for one in (yes, no))
    if len(condition.values) == 1:
        return f"ifelse({written(condition)}, {results})"
    among = f"{name_code(condition.column)} %in% c({', '.join(map(value_code, condition.values))})"
    test = among if condition.relation == "=" else f"!({among})"
    return _unless_missing([condition.column] * has_gaps, f"ifelse({test}, {results})")


def combined_key(columns: Sequence[str], with_gaps: Sequence[str]) -> str:
    return _unless_missing(with_gaps, of_columns("paste", columns))


def _unless_missing(columns: Sequence[str], expression: str) -> str:
    """R's %in% and paste would give such rows a value."""
    gaps = " | ".join(of_columns("is.na", [column]) for column in columns)
    return f"ifelse({gaps}, NA, {expression})" if columns else expression
