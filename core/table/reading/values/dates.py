"""Dates in the usual spellings. Each spelling in a column becomes one strptime format."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Flags
from ....jobs import checkpoint
from ..options import DateOrder
from ..record import LAST_SHORT_YEAR, USUAL_CALENDAR
from .cells import matches
from .centuries import within

SERIAL = "serial"  # in place of a format: a spreadsheet's count of days

# strptime takes +05:30 and +0100, but not +5:30 or +1.
WHOLE_OFFSETS = {r"([-+])(\d(:\d\d)?)$": r"\10\2", r"([-+]\d\d)$": r"\100"}

# `may_be_dates` passes these over, so they are dates only in a column that is known to hold dates.
_AS_NUMBERS = {"%Y%m%d": r"^(19|20)\d{6}$", SERIAL: r"^\d{5}(\.\d+)?$"}
# Times seldom repeat, and pyarrow reads these without making a Python string of each.
_ISO = {f"%Y-%m-%d{mark}%H:%M:%S": rf"^[12]\d{{3}}-\d\d-\d\d{mark}\d\d:\d\d:\d\d$" for mark in " T"}
_MOST_FORMATS = 12
_ENOUGH_DATES, _NEAR = 5, np.timedelta64(30 * 365, "D")
_MONTH_NAMES = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = rf"(?:{_MONTH_NAMES})[a-z]*"
_MAY_BE_DATE = (
    rf"(?i)^(\d{{1,4}}[-/.]\d\d?[-/.]\d|\d\d?(st|nd|rd|th)?[-/. ]*{_MONTH}[-/., ]*\d|{_MONTH}[-. ]+\d+\D+\d)"
)
# Without a day, these too are dates only on request: Jan-24 may be 24 January, and months make good levels.
_MONTHS = {
    **{f"%b{gap}%y": rf"(?i)^({_MONTH_NAMES}){gap}\d\d$" for gap in "- "},
    **{f"%b{gap}%Y": rf"(?i)^({_MONTH_NAMES}){gap}(19|20)\d\d$" for gap in "- "},
    "%B %Y": rf"(?i)^({_MONTH_NAMES})[a-z]+ (19|20)\d\d$",
    "%Y-%m": r"^(19|20)\d\d-(0[1-9]|1[0-2])$",
    "%m/%Y": r"^(0?[1-9]|1[0-2])/(19|20)\d\d$",
}
_YEAR = r"(?P<y>\d{4}|\d\d)"
_SPELLINGS = [
    re.compile(f"{date}(?P<rest>(?:[T :,].*)?)", re.IGNORECASE)
    for date in (
        r"(?P<y>\d{4})([-/.])(?P<m>\d\d?)\2(?P<d>\d\d?)",
        r"(?P<a>\d\d?)([-/.])(?P<b>\d\d?)\2(?P<y>\d{4})",
        r"(?P<a>\d\d?)/(?P<b>\d\d?)/(?P<y>\d\d)",
        r"(?P<a>\d\d)([-.])(?P<b>\d\d)\2(?P<y>\d\d)",
        rf"(?P<d>\d\d?)(?:st|nd|rd|th)?[-/. ]*(?P<month>{_MONTH})[-/., ]*{_YEAR}",
        rf"(?P<month>{_MONTH})[-. ]+(?P<d>\d\d?)(?:st|nd|rd|th)?[-, ]+{_YEAR}",
    )
]
_TIME = re.compile(
    r"([T :]|, )\d\d?:\d\d(:\d\d)?(\.\d+)?( ?[AP]M)?"
    r"(?:( ?| GMT| UTC)(Z|[-+]\d\d(?::?\d\d)?|[-+]\d(?::\d\d)?)|( (?-i:[A-Z]{2,4}T|MSK)| UTC| GMT))?",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Dates:
    values: "np.ndarray[tuple[int], np.dtype[np.datetime64]]"  # one for each distinct text
    formats: tuple[str, ...]
    short: Flags  # which have a two-digit year

    @property
    def readable(self) -> Flags:
        return ~np.isnat(self.values)


def may_be_dates(texts: pa.Array) -> Flags:
    return matches(texts, _MAY_BE_DATE)


def read_dates(texts: pa.Array, order: DateOrder, day_zero: str = USUAL_CALENDAR.day_zero) -> Dates:
    values = np.full(len(texts), np.datetime64("NaT", "us"))
    waiting = np.flatnonzero(may_be_dates(texts))
    formats: list[str] = []
    failures, short = 0, np.zeros(len(texts), bool)
    while len(waiting) and len(formats) < _MOST_FORMATS and failures < 50:
        checkpoint()
        spelling = _format_of(texts[waiting[0]].as_py(), order)
        if spelling and spelling not in formats:
            values[waiting] = _parsed(texts.take(waiting), spelling)
            short[waiting] = "%y" in spelling
            formats += [spelling] if not np.isnat(values[waiting]).all() else []
        failures += bool(np.isnat(values[waiting[0]]))
        waiting = waiting[1:][np.isnat(values[waiting[1:]])]
    written = values[~np.isnat(values)]
    dates = _with_spellings(Dates(values.copy(), tuple(formats), short), texts, _AS_NUMBERS, day_zero)
    # A number is a day only near the written dates: 99999 among them is a code for a missing one.
    first, last = np.datetime64("1900"), np.datetime64("2100")
    if len(written) >= _ENOUGH_DATES:
        first, last = written.min() - _NEAR, min(last, written.max() + _NEAR)
    counted = np.isnat(values) & dates.readable
    dates.values[counted & ((dates.values < first) | (dates.values >= last))] = np.datetime64("NaT", "us")
    return dates if (counted & dates.readable).any() else replace(dates, formats=tuple(formats))


def may_be_months(texts: pa.Array) -> Flags:
    return matches(texts, "|".join(_MONTHS.values()))


def read_months(texts: pa.Array) -> Dates:
    """Each as its first day."""
    unread = Dates(np.full(len(texts), np.datetime64("NaT", "us")), (), np.zeros(len(texts), bool))
    return _with_spellings(unread, texts, _MONTHS)


def _with_spellings(dates: Dates, texts: pa.Array, patterns: Mapping[str, str], day_zero: str = "") -> Dates:
    """Fills in those of the unread texts that match a format's pattern."""
    values, formats, short = dates.values, dates.formats, dates.short
    for spelling, pattern in patterns.items():
        unread = np.flatnonzero(np.isnat(values))
        if len(found := unread[matches(texts.take(unread), pattern)]):
            values[found], short[found] = _parsed(texts.take(found), spelling, day_zero), "%y" in spelling
            formats += (spelling,)
    return Dates(values, formats, short)


def _parsed(texts: pa.Array, spelling: str, day_zero: str = "") -> pd.Series:
    if spelling == SERIAL:
        days = pd.to_timedelta(texts.to_pandas().astype(float), "D").dt.round("s").dt.as_unit("us")
        return pd.Series(pd.Timestamp(day_zero) + days)
    if (shape := _ISO.get(spelling)) and pc.all(pc.match_substring_regex(texts, shape)).as_py():
        with suppress(pa.ArrowInvalid):  # for 30 February
            return pd.Series(pc.cast(texts, pa.timestamp("us")).to_numpy())
    for short_offset, whole in WHOLE_OFFSETS.items() if "%z" in spelling else ():
        texts = pc.replace_substring_regex(texts, short_offset, whole)
    dates = pd.to_datetime(texts.to_pandas(), format=spelling, errors="coerce", utc=True).dt.tz_localize(None)
    if "%y" in spelling:
        dates = within(dates, LAST_SHORT_YEAR)
    return pd.Series(dates.dt.as_unit("us"))


def _format_of(text: str, order: DateOrder) -> str | None:
    found = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if found is None or (time := _time_format(found["rest"])) is None:
        return None
    parts = found.groupdict()
    directives = {
        "y": "%Y" if len(parts["y"]) == 4 else "%y",
        "m": "%m",
        "d": "%d",
        "month": "%b" if len(parts.get("month", "")) == 3 else "%B",
        "a": "%d" if order == "dmy" else "%m",
        "b": "%m" if order == "dmy" else "%d",
        "rest": time,
    }
    for name in sorted(parts, key=found.start, reverse=True):
        text = text[: found.start(name)] + directives[name] + text[found.end(name) :]
    return text


def _time_format(rest: str) -> str | None:
    found = _TIME.fullmatch(rest)
    if found is None:
        return None if rest else ""
    lead, seconds, fraction, half_day, gap, offset, zone = found.groups("")
    return "".join(
        [
            f"{lead}{'%I' if half_day else '%H'}:%M",
            seconds and ":%S",
            fraction and ".%f",
            half_day and f"{half_day[:-2]}%p",
            offset and f"{gap}%z",
            zone,
        ]
    )
