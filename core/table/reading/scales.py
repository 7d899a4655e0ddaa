"""New numbers on the training file's scale: 12% is 12 in text and 0.12 in a workbook, and lb is not kg."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...errors import InputError, quoted
from ..columns import kind_of, level_name
from ..loops import by_value
from ..table import Table
from .precedent import Precedent
from .questions import Choice, Question
from .record import WORKBOOKS, ColumnReading, Reading, Size, reading_of

Scale = Literal["fraction", "points"]  # 12% as 0.12, or as 12

_SPELLINGS = {
    "USD": "$",
    "US$": "$",
    "EUR": "€",
    "GBP": "£",
    "JPY": "¥",
    "INR": "₹",
    "PLN": "zł",
    "kr.": "kr",
}
_SPELLINGS |= {"CAD": "C$", "AUD": "A$", "yrs": "years", "hrs": "hours", "kg/m2": "kg/m²"}


def unit_of(symbol: str) -> str:
    """The same for spellings of one unit."""
    return _SPELLINGS.get(symbol, symbol).replace("L", "l")


def refuse_other_units(new: Table, training: Reading | None, columns: Iterable[str]) -> None:
    """Only for the columns that a model reads, so that a file still serves the others."""
    if (reading := reading_of(new)) is None or training is None:
        return
    for name in columns:
        ours, theirs = training.column(name), reading.column(name)
        if ours is None or theirs is None or name in dict(reading.options.rescale):
            continue
        had, has = ("%" if one.percent_format else one.symbol for one in (ours, theirs))
        if had and has and unit_of(had) != unit_of(has):
            raise InputError(
                f"{quoted(name)} is in {has} in the new file, but the model was fitted to {had}. "
                f"Convert that column to {had}."
            )


def size_of(column: pd.Series) -> Size | None:
    """What bare numbers could be, if they are percentages. Zeros say nothing."""
    if kind_of(column) != "numeric":
        return None
    values = column.to_numpy()
    sizes = np.abs(values[np.abs(values) > 0])
    if len(sizes) and sizes.max() <= 1:
        return "up_to_one"
    return "large" if np.count_nonzero(sizes > 2) > len(sizes) / 2 else None


def factor_for(values: Floats, record: ColumnReading, precedent: Precedent, reading: Reading) -> float:
    """What puts a column of new numbers on the training file's scale. Asks where that is in doubt."""
    if (chosen := dict(reading.options.rescale).get(record.name)) is not None:
        return chosen
    earlier = precedent.reading
    theirs, ours = _scale(record), _scale(earlier)
    other_unit = {record.symbol, earlier.symbol} - {"", "%"}
    if other_unit or not (theirs or ours) or not np.nan_to_num(values).any():
        return 1
    if theirs and ours:
        return 1 if theirs == ours else 100 if ours == "points" else 0.01
    their_size, our_size = size_of(pd.Series(values)), earlier.size or size_of(precedent.column)
    if theirs == "fraction":
        return 100 if our_size == "large" else 1
    if theirs == "points":
        if our_size == "large":
            return 1
        if our_size == "up_to_one" and their_size != "up_to_one":
            return 0.01
        raise _question(values, record, reading, 0.01)
    if ours == "fraction" and their_size == "large" and our_size != "large":
        raise _question(values, record, reading, 0.01)
    # Only an xlsx file says which of its cells are shown as percentages.
    may_be_shown = reading.format in WORKBOOKS and reading.format != "xlsx"
    if ours == "points" and their_size == "up_to_one" and (our_size == "large" or may_be_shown):
        raise _question(values, record, reading, 100)
    return 1


def rescaled(values: Floats, factor: float) -> Floats:
    """To 15 digits, so that 0.07 becomes 7 and falls on the same side of a bin's edge."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.array(by_value(lambda value: float(f"{value * factor:.15g}"), distinct.tolist()))[places]


def _scale(record: ColumnReading) -> Scale | None:
    if record.factor != 1:
        return "fraction" if record.factor < 1 else "points"
    return "points" if record.symbol == "%" else "fraction" if record.percent_format else None


def _question(values: Floats, record: ColumnReading, reading: Reading, factor: float) -> Question:
    first, options = values[np.abs(values) > 0][:1], reading.options
    meanings = {one: level_name(rescaled(first, one)[0]) for one in (1, factor)}
    holds = f"{quoted(record.name)} holds {meanings[1]}{record.symbol}"
    if record.symbol:
        asks = f"{holds}, and the original file has no % sign. Would that file have written"
    else:
        asks, to_percent = (
            f"{holds}, and the original file has percentages. Is that",
            100 if factor < 1 else 1,
        )
        meanings = {one: f"{level_name(rescaled(first, one * to_percent)[0])}%" for one in meanings}
    return Question(
        f"{asks} {' or '.join(meanings.values())}?",
        *(
            Choice(
                meaning,
                ("--rescale", record.name, str(one)),
                replace(options, rescale=(*options.rescale, (record.name, one))),
            )
            for one, meaning in meanings.items()
        ),
    )
