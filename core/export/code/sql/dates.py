"""Dates in SQL, where SQLite and PostgreSQL share no date function and no pattern but LIKE.

Whatever its type, a cell is cast to text and cut into its runs of digits. A date is then held as the
text YYYY-MM-DD HH:MM:SS, with any fraction of a second.
"""

import itertools
import re
from collections.abc import Sequence
from datetime import date
from string import ascii_lowercase

from ....prepare.dates import MONTHS
from ....table.reading.record import USUAL_CALENDAR, Calendar
from ....table.reading.values.dates import SERIAL
from ..syntax import DIGITS, SQL
from ..writer import Writer

_DAYS_TO_1970 = 719_468  # from 1 March of the year 0


def read_dates(
    query: Writer, name: str, formats: Sequence[str] = (), calendar: Calendar = USUAL_CALENDAR
) -> None:
    """From text in one of strptime's formats, or year-month-day as a database writes a date.

    Where the formats have a zone, times go to UTC. Where they have none, the clock's time counts.
    """
    spelled = "|".join(formats)
    text = _step(query, "text", f"LOWER({query.ref(name)})")
    offset = ""
    if re.search("%z|UTC|GMT", spelled, re.IGNORECASE):
        text, offset = _without_zone(query, text)
    query.assign(name, _written(query, text, formats, calendar.last_year), "date")
    if offset:
        seconds = f"FLOOR({SQL.days.format(x=f'SUBSTR({query.ref(name)}, 1, 19)')} * 86400 + 0.5) - {offset}"
        query.assign(name, f"{_from_seconds(query, seconds)} || SUBSTR({query.ref(name)}, 20)", "date")
    if SERIAL in formats:
        days = f"CASE WHEN LENGTH({_run(text)}) = 5 THEN {SQL.text_as_number.format(x=text)} END"
        to_1970 = (date(1970, 1, 1) - date.fromisoformat(calendar.day_zero)).days
        counted = _from_seconds(query, f"FLOOR(({days} - {to_1970}) * 86400 + 0.5)")
        query.assign(name, f"COALESCE({query.ref(name)}, {counted})", "date")


def read_spelled_dates(query: Writer, name: str, into: str, spelling: str) -> None:
    """From text in just this order of year, month and day, as a step that makes dates does."""
    query.assign(into, _year_first(query.ref(name), spelling), "categorical")
    read_dates(query, into)


def _year_first(x: str, spelling: str) -> str:
    """Days and months may have one digit or two, where something separates them."""
    order, separator = re.findall("%(.)", spelling), re.sub("%.", "", spelling)[:1]
    cases = []
    for day, month in itertools.product((2, 1) if separator else (2,), repeat=2):
        widths, start, parts = {"Y": 4, "m": month, "d": day}, 1, {}
        for part in order:
            parts[part] = ("'0' || " if widths[part] == 1 else "") + f"SUBSTR({x}, {start}, {widths[part]})"
            start += widths[part] + len(separator)
        shape = separator.join("_" * widths[part] for part in order)
        cases.append(f"WHEN {x} LIKE '{shape}' THEN " + " || '-' || ".join(parts[part] for part in "Ymd"))
    return "CASE " + "\n    ".join(cases) + " END"


def _step(query: Writer, stem: str, values: str) -> str:
    return query.ref(query.made(stem, values))


def _run(x: str, characters: str = DIGITS) -> str:
    """Those at the start of the text."""
    return f"SUBSTR({x}, 1, LENGTH({x}) - LENGTH(LTRIM({x}, '{characters}')))"


def _whole(digits: str) -> str:
    """0 for none, and never so many that PostgreSQL stops."""
    return f"CAST(SUBSTR('0' || {digits}, 1, 6) AS INTEGER)"


def _without_zone(query: Writer, text: str) -> tuple[str, str]:
    """The text less a final +01, -0500 or +5:30, and that offset in seconds."""
    head = _step(query, "head", f"RTRIM({text}, '{DIGITS}:')")
    signed = f"CASE WHEN {head} LIKE '%:%+' THEN 1 WHEN {head} LIKE '%:%-' THEN -1 ELSE 0 END"
    sign = _step(query, "sign", signed)
    zone = _step(query, "zone", f"SUBSTR({text}, LENGTH({head}) + 1)")
    digits = _whole(f"REPLACE({zone}, ':', '')")
    hhmm = _step(query, "hhmm", f"{digits} * CASE WHEN LENGTH({zone}) < 3 THEN 100 ELSE 1 END")
    clock = _step(query, "text", f"CASE WHEN {sign} = 0 THEN {text} ELSE {head} END")
    return clock, f"{sign} * ({hhmm} / 100 * 3600 + {hhmm} % 100 * 60)"


def _with_three_numbers(query: Writer, text: str, formats: Sequence[str], gaps: str) -> tuple[str, str]:
    """The text with a number each for day, month and year; and the number of a month given by name."""
    cases, month = [], ""
    if any(re.search("%[bB]", spelling) for spelling in formats):
        names = (f"WHEN {text} LIKE '%{name.lower()}%' THEN '{at}'" for at, name in enumerate(MONTHS, 1))
        month = _step(query, "month", "CASE " + "\n    ".join(names) + " END")
        day = "" if any("%d" in spelling for spelling in formats) else "1 "
        cases.append(f"WHEN {month} IS NOT NULL THEN {month} || ' {day}' || LTRIM({text}, {gaps})")
    if "%Y-%m" in formats:
        cases.append(f"WHEN {text} LIKE '____-__' THEN {text} || '-1'")
    if "%m/%Y" in formats:
        cases.append(f"WHEN {text} LIKE '%/____' THEN '1/' || {text}")
    if "%Y%m%d" in formats:
        parts = " || '-' || ".join(f"SUBSTR({text}, {place})" for place in ("1, 4", "5, 2", "7, 2"))
        cases.append(f"WHEN LENGTH({_run(text)}) = 8\n    THEN {parts}")
    if cases:
        text = _step(query, "text", "CASE " + "\n    ".join(cases) + f" ELSE {text} END")
    return text, month


def _written(query: Writer, text: str, formats: Sequence[str], last_year: int) -> str:
    """The date as it is held, or NULL where there is no such day or time."""
    spelled = "".join(formats)
    between = {*"-: t", *re.sub(f"%.|{SERIAL}", "", spelled).lower()}
    gaps = SQL.text("".join(sorted(between.union(ascii_lowercase * bool(re.search("%[bB]", spelled))))))
    rest, named = _with_three_numbers(query, text, formats, gaps)
    runs = []
    for _ in range(5):
        runs.append(_step(query, "digits", _run(rest)))
        rest = _step(query, "rest", f"LTRIM(LTRIM({rest}, '{DIGITS}'), {gaps})")
    year, month, day = _in_order(query, runs[:3], formats, named, last_year)
    hour, minute = map(_whole, runs[3:])
    if "%p" in spelled:
        noon = f"CASE WHEN {text} LIKE '%pm%' THEN {hour} % 12 + 12"
        hour = f"{noon}\n    WHEN {text} LIKE '%am%' THEN {hour} % 12 ELSE {hour} END"
    hour, minute = _step(query, "hour", hour), _step(query, "minute", minute)
    second = _step(query, "second", _run(rest, f"{DIGITS}."))
    seconds = (
        f"CASE WHEN {second} LIKE '__' THEN {second}\n    WHEN {second} LIKE '__.%' AND {second} NOT LIKE "
        f"'%.%.%'\n    THEN RTRIM(RTRIM({second}, '0'), '.') ELSE '00' END"
    )
    leap = f"{year} % 4 = 0 AND ({year} % 100 > 0 OR {year} % 400 = 0)"
    last = (
        f"CASE WHEN {month} IN (4, 6, 9, 11) THEN 30 WHEN {month} <> 2 THEN 31"
        f"\n    WHEN {leap} THEN 29 ELSE 28 END"
    )
    return (
        f"CASE WHEN {month} BETWEEN 1 AND 12 AND {hour} < 24 AND {minute} < 60 AND {day} BETWEEN 1 AND"
        f"\n    {last}\n    THEN {_joined(year, month, day, hour, minute)}\n    || {seconds} END"
    )


def _in_order(
    query: Writer, runs: list[str], formats: Sequence[str], named: str, last_year: int
) -> list[str]:
    """Year, month and day as numbers. The year is NULL where the runs are in no order that is known."""
    first, second, third = runs
    orders = {f"LENGTH({first}) = 4": (first, second, third)}
    if named:
        orders[f"{named} IS NOT NULL"] = (third, first, second)
    years = f"LENGTH({third}) IN ({'2, ' * any('%y' in spelling for spelling in formats)}4)"
    if any(re.match("%d.%m|%m/%Y", spelling) for spelling in formats):
        orders[years] = (third, second, first)
    elif any(re.match("%m.%d", spelling) for spelling in formats):
        orders[years] = (third, first, second)
    parts = []
    for at, stem in enumerate(("year", "month", "day")):
        cases = "\n    ".join(f"WHEN {test} THEN {_whole(order[at])}" for test, order in orders.items())
        parts.append(_step(query, stem, f"CASE {cases} END"))
    if any("%y" in spelling for spelling in formats):
        year, pivot = parts[0], last_year - 2000
        century = f"CASE WHEN {year} <= {pivot} THEN 2000 WHEN {year} < 100 THEN 1900 ELSE 0 END"
        parts[0] = _step(query, "year", f"{year} + {century}")
    return parts


def _padded(value: str, width: int = 2) -> str:
    return f"SUBSTR(CAST({10**width} + {value} AS TEXT), 2)"


def _joined(year: str, month: str, day: str, hour: str, minute: str) -> str:
    """Up to the seconds."""
    parts = zip((_padded(year, 4), *map(_padded, (month, day, hour, minute))), "-- ::", strict=True)
    return "\n    || ".join(f"{part} || '{mark}'" for part, mark in parts)


def _from_seconds(query: Writer, seconds: str) -> str:
    """Whole seconds since 1970 as a date, by years that begin in March (Hinnant's `civil_from_days`)."""
    total = _step(query, "seconds", f"CAST({seconds} AS BIGINT) + {_DAYS_TO_1970 * 86_400}")
    days, clock = (
        _step(query, *pair) for pair in (("days", f"{total} / 86400"), ("clock", f"{total} % 86400"))
    )
    century = _step(query, "century", f"(4 * {days} + 3) / 146097")
    days = _step(query, "days", f"{days} - 146097 * {century} / 4")
    year = _step(query, "year", f"(4 * {days} + 3) / 1461")
    days = _step(query, "days", f"{days} - 1461 * {year} / 4")
    month = _step(query, "month", f"CAST((5 * {days} + 2) / 153 AS INTEGER)")
    start = _joined(
        f"100 * {century} + {year} + {month} / 10",
        f"({month} + 2) % 12 + 1",
        f"{days} - (153 * {month} + 2) / 5 + 1",
        f"{clock} / 3600",
        f"{clock} / 60 % 60",
    )
    return f"{start} || {_padded(f'{clock} % 60')}"
