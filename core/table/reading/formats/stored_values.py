"""Numbers that stand for something else: dates as counts, and decimals in single precision."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Floats
from ...columns import level_name
from ..record import Clock, Format
from ..source import SourceColumn

DAY = 86_400

_SPSS = ((r"[AEJS]?DATE(TIME)?|YMDHMS|MOYR|QYR|WKYR", Clock("1582-10-14", 1)),)
_SAS = (
    (r"DATETIME|DATEAMPM|MDYAMPM|DT(DATE|WKDATX|MONYY)|(E|B|IS)8601D[TNZX]|NLDATM", Clock("1960-01-01", 1)),
    (
        r"DATE|(DDMMYY|MMDDYY|YYMMDD)[BCDNPS]?|(WEEK|WORD)DAT[EX]|(E|B|IS)8601DA|MONYY|YYMON|JULIAN|NLDATE",
        Clock("1960-01-01", DAY),
    ),
)
_STATA = ((r"%-?t?d.*", Clock("1960-01-01", DAY)), (r"%-?t[cC].*", Clock("1960-01-01", 0.001)))
_CLOCKS = {"sav": _SPSS, "por": _SPSS, "dta": _STATA, "sas7bdat": _SAS, "xpt": _SAS}
_FIRST, _LAST = (np.datetime64(day, "s").astype(int) for day in ("0001-01-02", "9999-12-31T23:59:59"))


def clock_of(kind: Format, shown_as: str | None) -> Clock | None:
    """Going by a column's display format, such as ADATE10 or %tdnn/dd/CCYY."""
    found = (clock for names, clock in _CLOCKS[kind] if re.fullmatch(rf"({names})[\d.]*", shown_as or ""))
    return next(found, None)


def with_dates(column: SourceColumn, clock: Clock) -> SourceColumn:
    """A count that is no date, as when a year was mistyped, is missing."""
    counts = column.cells.to_numpy(float, na_value=np.nan)
    origin = np.datetime64(clock.origin, "s").astype(int)
    with np.errstate(over="ignore"):
        seconds = counts * clock.seconds + origin
    possible = (seconds >= _FIRST) & (seconds <= _LAST)
    milliseconds = np.round(np.where(possible, seconds, 0) * 1000).astype("datetime64[ms]")
    dates = pd.Series(milliseconds.astype("datetime64[us]")).where(possible)
    if clock.zone != "UTC":
        dates = dates.dt.tz_localize("UTC").dt.tz_convert(clock.zone).dt.tz_localize(None)
    impossible = tuple(map(level_name, np.unique(counts[~possible & ~np.isnan(counts)])[:20]))
    return replace(
        column, cells=dates, clock=clock, missing=(*column.missing, *impossible), invalid_values=impossible
    )


def as_typed(singles: Floats) -> Floats:
    """5.7 in single precision is 5.69999981, which is below a limit of 5.7. Whole numbers are exact."""
    shortest = pc.cast(pc.cast(pa.array(singles.astype(np.float32)), pa.string()), pa.float64())
    return np.where(singles == np.round(singles), singles, shortest.to_numpy())
