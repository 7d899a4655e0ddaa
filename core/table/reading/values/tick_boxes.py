"""A tick box is exported as its own text where it was ticked, and as nothing where it was not."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from ....errors import InputError, quoted
from ...columns import as_categorical, coded_column
from ..options import ColumnOptions
from ..record import ColumnReading

NO, YES = "No", "Yes"

_TICKS = {"x", "✓", "✔", "√", "☑", "checked", "ticked", "selected", "on"}
_AFFIRMATIVES = {"1", "yes", "y", "true", "ja", "oui", "sí", "si"}
_PROBED = 200


def with_ticks(
    cells: pd.Series, record: ColumnReading, label: str, chosen: ColumnOptions
) -> tuple[pd.Series, ColumnReading]:
    """As No and Yes, if the column is a tick box; and with a caveat, if it only may be."""
    if not chosen.tick_box and (chosen.read_as or record.missing or cells.iloc[:_PROBED].nunique() > 1):
        return cells, record
    if cells.nunique() != 1 or record.read_as == "date":
        if chosen.tick_box:
            raise InputError(f"{quoted(record.name)} is no tick box, which has one value and blank cells.")
        return cells, record
    mark = str(as_categorical(cells.dropna().iloc[:1]).iloc[0])
    if chosen.tick_box or (cells.hasnans and _is_tick(mark, record.heading, label)):
        ticks = (mark, *(code for code, _ in record.value_labels))
        return ticked(cells, ticks), replace(record, read_as="categorical", ticks=ticks)
    if cells.hasnans and (mark == "1" or record.read_as == "categorical"):
        return cells, replace(record, caveats=(*record.caveats, "maybe_ticks"))
    return cells, record


def ticked(cells: pd.Series, ticks: tuple[str, ...]) -> pd.Series:
    """In new rows, any other text stays as it is, and is a level that the model has not seen."""
    levels = as_categorical(cells).cat
    marks = {tick.casefold() for tick in ticks}
    names = [YES if level.casefold() in marks else level for level in levels.categories]
    order = pd.Index(list(dict.fromkeys([NO, YES, *names])))
    places = np.append(order.get_indexer(pd.Index(names, dtype=str)), 0)
    return coded_column(places[levels.codes.to_numpy()], order, cells.index)


def _is_tick(mark: str, heading: str, label: str) -> bool:
    """The box's own text ends its heading or its question, as in “How do you travel? - Bus”."""
    own_text = re.compile(rf"(?i)(^|[-–—:?\[(] ?){re.escape(mark)}[\])]?$")
    if mark.casefold() in _AFFIRMATIVES:  # of one of a question's several choices
        return bool(re.search(r"\S(:| [-–—]) \S", label))
    return mark.casefold() in _TICKS or any(map(own_text.search, (heading, label)))
