"""Which hundred years a column's two-digit years lie in."""

import re

import numpy as np
import pandas as pd

from ....errors import quoted
from ..options import ReadOptions
from ..questions import Choice, Question
from ..record import LAST_SHORT_YEAR

_BIRTH = re.compile(r"(?i)birth|(?<![a-z])(dob|d\.o\.b|born|bdate|bday)|geb(urt|oorte)|naiss|nacim|nasci")
_AWAITED = re.compile(r"(?i)expect|due|plann|estimat")
_RUNS_ON, _CLEAR_GAP = 3, 10  # years


def last_short_year(dates: pd.Series, name: str, options: ReadOptions, inherited: int | None) -> int:
    """`dates` are those with a two-digit year, as if the hundred years ended in `LAST_SHORT_YEAR`."""
    if chosen := options.column(name).last_year:
        return chosen
    last, is_birth = inherited or LAST_SHORT_YEAR, _BIRTH.search(name) and not _AWAITED.search(name)
    today = pd.Timestamp.today()
    if is_birth and (within(dates, last) > today).any():
        last = today.year - int((within(dates, today.year) > today).any())
    years = np.unique(within(dates, last).dt.year.dropna()).astype(int)
    if inherited or len(years) < 2:
        return last
    # Years that run on from one end of the hundred to the other, and leave a gap elsewhere, were cut in two.
    at = int(np.diff(years).argmax())
    if years[0] + 100 - years[-1] > _RUNS_ON or years[at + 1] - years[at] < _CLEAR_GAP:
        return last
    end, start = int(years[at]), int(years[at + 1])
    if is_birth:
        return max(start - 1, 1999)
    spans = {max(start - 1, 1999): (start - 100, end), min(start + 99, 2099): (start, end + 100)}
    raise Question(
        f"The years in {quoted(name)} have two digits. Which years do they cover?",
        *(
            Choice(
                f"{first} to {final}",
                ("--last-year", name, str(year)),
                options.with_column(name, last_year=year),
            )
            for year, (first, final) in spans.items()
        ),
    )


def within(dates: pd.Series, last: int) -> pd.Series:
    """Moved by a century where need be, into the hundred years that end with `last`."""
    century, years = pd.DateOffset(years=100), dates.dt.year
    return dates.mask(years > last, dates - century).mask(years <= last - 100, dates + century)
