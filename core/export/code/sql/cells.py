"""From a database's column to the file's values, whether it has a type or holds the file's own text."""

import unicodedata
from collections import Counter

from ....design.coding import has_dummies
from ....model.scoring_model import ScoringModel
from ....prepare.columns import Rename
from ....prepare.computed import Compute
from ....prepare.fills import FillWith
from ....prepare.levels import KeepLevels, MergeLevels
from ....table.columns import is_number
from ....table.reading.record import ColumnReading
from ....table.reading.values.tick_boxes import NO, YES
from ....table.references import references
from ....table.table import Table
from ..reading.cells import changes_of
from ..syntax import IS_NUMBER, SQL, number
from .dates import read_dates
from .query import Query, identifier

# What a database takes for a boolean. PostgreSQL gives it back as true or false, and SQLite as 1 or 0.
_BOOLEANS = (("true", "false"), ("t", "f"), ("yes", "no"), ("y", "n"), ("on", "off"), ("1", "0"))
_LARGEST = 1e308
_SPACES, _INVISIBLE = "\t\r\n\xa0\u2009\u202f", "\u200b\ufeff\xad\u200e\u200f"


def read_column(
    query: Query, column: ColumnReading, model: ScoringModel, table: Table, cell: str = ""
) -> None:
    """`cell` is where the column is, if not in `data` under its own name."""
    name, cell = query.name(column.name), cell or f"data.{identifier(column.name)}"
    text = f"CAST({cell} AS TEXT)"
    if column.untidy:
        text = _tidy(text)
    query.assign(name, f"NULLIF(TRIM({text}), '')", "categorical")
    changes = changes_of(column)
    if column.read_as == "categorical":
        named, others = _levels(column.name, model, table)
        # A column may hold the labels instead of the codes, and a label may look like a code.
        changes |= {f"{code}{end}": level for code, level in column.value_labels for end in ("", ".0")}
    if changes:
        query.assign(name, query.recoded(query.ref(name), changes), "categorical")
    marks = list(dict.fromkeys([*column.missing, *column.missing_words]))
    if marks := [mark for mark in marks if column.read_as == "categorical" or not mark.isalpha()]:
        query.blank(name, query.among(name, marks))
    if column.ticks:
        x, is_tick = (
            query.ref(name),
            query.among(name, [*column.ticks, *(f"{one}.0" for one in column.ticks if one.isdecimal())]),
        )
        query.assign(
            name, f"CASE WHEN {x} IS NULL THEN '{NO}' WHEN {is_tick} THEN '{YES}' ELSE {x} END", "categorical"
        )
    if column.read_as == "categorical":
        _respell(query, name, named, others)
    elif column.read_as == "date":
        read_dates(query, name, column.date_formats, column.calendar)
    else:
        _read_numbers(query, column, cell, _is_zero_or_one(column.name, model, table))
    if column.missing_ranges and column.read_as != "date":
        code = query.ref(query.made("code", query.as_numbers(name)))
        tests = (_within(code, low, high) for low, high in column.missing_ranges)
        query.blank(name, f"{code} IS NOT NULL AND ({' OR '.join(tests)})")


def _within(x: str, low: float, high: float) -> str:
    low, high = max(low, -_LARGEST), min(high, _LARGEST)
    return f"{x} BETWEEN {number(low)} AND {number(high)}"


def _replaced(x: str, characters: str | list[str], by: str = "") -> str:
    for old in characters:
        x = f"REPLACE({x}, {SQL.text(old)}, {SQL.text(by)})"
    return x


def _tidy(x: str) -> str:
    """Without invisible characters, and with up to eight spaces of any kind as one."""
    return _replaced(_replaced(_replaced(x, _INVISIBLE), _SPACES, " "), ["  "] * 3, " ")


def _levels(column: str, model: ScoringModel, table: Table) -> tuple[list[str], set[str]]:
    """The levels of a file's column that the model or a step names, and those that it has besides."""
    names, made, built = {column}, set(), list[str]()
    named: list[str] = []
    for step in (*model.steps, *model.learnt):
        named += (level for name, levels in references(step).items() if name in names for level in levels)
        if isinstance(step, Compute) and step.into not in names and not names.isdisjoint(step.inputs):
            built += _levels(step.into, model, table)[0]
        if isinstance(step, Rename | MergeLevels | KeepLevels | FillWith) and step.inputs[0] in names:
            names.add(str(step.output))
            made.add(getattr(step, "name", getattr(step, "value", "")))
    for variable, coding in model.design.codings.items():
        if has_dummies(coding) and variable.column in names:
            named += coding.levels
    if model.known_groups and model.spec.own_group_column in names:
        named += model.known_groups.names
    texts = (name for name in names if name in table.columns and table.kind(name) == "categorical")
    every = {level for name in texts for level in table.column(name).cat.categories}
    if whole := "\n".join(built):  # the levels of a column that is pasted or chosen from this one
        named += sorted(level for level in every if level in whole)
    return [level for level in dict.fromkeys(named) if level not in made], every - made - set(named)


def _respell(query: Query, name: str, levels: list[str], others: set[str]) -> None:
    """As for new rows in the app, YES is Yes and 1 is 01. So is a boolean's true."""

    def spellings(level: str) -> set[str]:
        whole = [str(int(level)), f"{int(level)}.0"] if level.isascii() and level.isdigit() else []
        return {level.lower(), unicodedata.normalize("NFD", level).lower(), *whole}

    uses = Counter(spelling for level in {*levels, *others} for spelling in spellings(level))
    known = {key: level for level in levels for key in sorted(spellings(level)) if uses[key] == 1}
    lowered = {level.lower() for level in (*levels, *others)}
    for pair in (pair for pair in _BOOLEANS if lowered <= set(pair)):
        for word, stored in zip(pair, (("true", "1", "1.0"), ("false", "0", "0.0")), strict=True):
            known |= dict.fromkeys(stored, known[word]) if word in known else {}
    # Some databases lower only A to Z.
    known |= {_ascii_lower(level): level for level in levels if level.lower() in known}
    if known:
        x = query.ref(name)
        query.assign(name, query.recoded(x, known, f"LOWER({x})"), "categorical")


def _ascii_lower(text: str) -> str:
    return text.encode().lower().decode()


def _is_zero_or_one(column: str, model: ScoringModel, table: Table) -> bool:
    named, others = _levels(column, model, table)
    if named or others:
        return {*named, *others} <= {"0", "1"}
    for step in model.steps:
        column = step.into if isinstance(step, Rename) and step.column == column else column
    return column in table.columns and bool(table.column(column).dropna().isin([0, 1]).all())


def _read_numbers(query: Query, column: ColumnReading, cell: str, may_be_boolean: bool) -> None:
    name = query.name(column.name)
    if may_be_boolean:
        query.assign(name, query.recoded(query.ref(name), {"true": "1", "false": "0"}), "categorical")
    if column.formatted:
        _without_marks(query, name, column)
    x = query.ref(name)
    if column.decimal == "comma":
        # In 1.200 the point marks thousands if the cell is text. SQLite sorts any number before text,
        # and PostgreSQL gives a literal the column's type.
        is_text = f"COALESCE({cell}, {cell}) >= ' 0'\n    AND "
        is_text += f"CAST(COALESCE(NULLIF({cell}, {cell}), '01') AS TEXT) = '01'"
        grouped = f" OR {x} LIKE '%.___'\n    AND {is_text}" * column.formatted
        pointed = _replaced(_replaced(x, "."), ",", ".")
        query.assign(
            name, f"CASE WHEN {x} LIKE '%,%'{grouped}\n    THEN {pointed} ELSE {x} END", "categorical"
        )
    if may_be_boolean or column.formatted or column.decimal == "comma" or column.recoded or column.untidy:
        query.assign(name, query.as_numbers(name))
    else:
        # As text, a number has only 15 digits in SQLite, and loses the noise of PostgreSQL's `real`.
        sqlite = f"WHEN CAST(TRUE AS TEXT) = '1' THEN CAST({cell} AS DOUBLE PRECISION)"
        either = f"CASE {sqlite}\n    ELSE CAST({x} AS DOUBLE PRECISION) END"
        query.assign(name, f"CASE WHEN {IS_NUMBER.format(x=x)}\n    THEN {either} END")
    if codes := list(filter(is_number, column.missing)):
        query.blank(name, query.among(name, codes))


def _without_marks(query: Query, name: str, column: ColumnReading) -> None:
    """Takes off the symbol and thousands marks. Brackets, a final minus and CR become a leading minus."""
    symbols = dict.fromkeys(filter(None, [column.symbol, column.symbol.removesuffix("s")]))
    marks = [*symbols, *" '’", *"," * (column.decimal != "comma")]
    query.assign(name, _replaced(_replaced(query.ref(name), "−–—", "-"), marks), "categorical")
    x = query.ref(name)
    negative = f"{x} LIKE '(%)' OR {x} LIKE '%-' OR UPPER({x}) LIKE '%CR'"
    bare = f"RTRIM(LTRIM({x}, '('), ')-CDRr')"
    query.assign(name, f"CASE WHEN {negative}\n    THEN '-' ELSE '' END || {bare}", "categorical")
