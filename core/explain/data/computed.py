"""A computed column in words and figures."""

import numpy as np
import pandas as pd

from ...errors import counted
from ...prepare.computed import Computed, undefined_rows, why_undefined
from ...table.columns import kind_of, level_name
from ...table.table import Table
from ..numbers import number
from ..sheet import Cell, Heading, Sheet

EXPRESSION_HELP = (
    "R's notation: `+ - * / ^`, `== != < <= > >=`, `&` (and), `|` (or), `!` (not), `%in% c()`, `ifelse`, "
    "`is.na`, `log`, `exp`, `sqrt`, `abs`, `round`, `floor`, `paste`, `scale` and `center`. `mean`, `sum`, "
    "`min` and `max` work across a row. Put a level in quotation marks, and a name with spaces in backticks."
)
_ROWS, _INPUTS = 4, 3


def preview_sheet(table: Table, step: Computed) -> Sheet:
    """The first rows, and the first that has no result. `table` has the step's column."""
    lacking = np.flatnonzero(table.column(step.into).isna())[:1]
    places = np.union1d(np.arange(min(_ROWS, len(table))), lacking)
    rows = table.take(places, [*step.inputs[:_INPUTS], step.into])
    cells = ([_cell(value, name == step.into) for value in rows[name]] for name in rows)
    return Sheet(
        "The new column's first rows",
        [Heading("Row"), *(Heading(name, is_text=kind_of(rows[name]) != "numeric") for name in rows.columns)],
        list(zip((Cell(f"{row + 1:,}", quiet=True) for row in rows.index), *cells, strict=True)),
    )


def _cell(value: float | str | pd.Timestamp, strong: bool) -> Cell:
    if pd.isna(value):
        return Cell("missing", quiet=True)
    return Cell(_short(value) if isinstance(value, float) else level_name(value)[:40], strong=strong)


def _short(value: float) -> str:
    exact = level_name(value)
    return exact.replace("-", "−") if len(exact) <= 7 else number(value)


def computed_effect(step: Computed, table: Table) -> list[str]:
    """Its range, and the rows that get no value."""
    values, sentences = table.column(step.into), []
    if kind_of(values) == "numeric" and values.notna().any():
        sentences.append(f"From {_short(float(values.min()))} to {_short(float(values.max()))}.")
    undefined = int(undefined_rows(step, table.frame).sum())
    if undefined:
        sentences.append(f"Missing in {counted(undefined, 'row')} {why_undefined(step)}.")
    if others := int(values.isna().sum()) - undefined:
        sentences.append(f"Missing in {counted(others, 'row')} with missing cells.")
    return sentences
