"""A second or new file's own names for the training file's columns, and for the outcome's values."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from ...errors import InputError, named, quoted
from ..columns import as_categorical, is_number, level_name, levels_of, standard_column
from ..table import Table
from .assemble import as_text, column_names
from .options import ReadOptions
from .source import Source, SourceColumn


def split_pair(text: str, like: Table, outcome: str) -> tuple[str, str]:
    """THEIRS=OURS, where either side may hold an equals sign of its own."""
    splits = [(text[:at], text[at + 1 :]) for at, mark in enumerate(text) if mark == "=" and at]
    if not splits:
        raise InputError(
            f"{quoted(text)} is no pair of names. Give the other file's, then =, then this one's."
        )
    known = {*like.columns, *_levels(like, outcome)}
    return next((pair for pair in splits if pair[1] in known), splits[-1])


def _levels(like: Table, outcome: str) -> list[str]:
    return levels_of(like.column(outcome)) if outcome in like.frame else []


def mapped_options(
    options: ReadOptions, pairs: Iterable[tuple[str, str]], like: Table, outcome: str
) -> ReadOptions:
    """Each pair is (theirs, ours): a column of `like`, or else a value of its column `outcome`."""
    levels = _levels(like, outcome)
    renames, recodes = [], []
    for theirs, ours in pairs:
        if ours in like.frame:
            renames.append((theirs, ours))
        elif ours in levels:
            recodes.append((outcome, theirs, ours))
        else:
            values = f", and no such value of {quoted(outcome)}" if levels else ""
            raise InputError(
                f"{quoted(theirs)} cannot stand for {quoted(ours)}: {quoted(like.name)} has no such "
                f"column{values}. The other file's name comes first."
            )
    return replace(options, renames=tuple(renames), recodes=tuple(recodes))


def mapped_table(table: Table, pairs: Mapping[object, object], like: Table, outcome: str) -> Table:
    """As `mapped_options`, for a table that is already read."""
    if not pairs:
        return table
    named_pairs = ((level_name(theirs), level_name(ours)) for theirs, ours in pairs.items())
    options = mapped_options(ReadOptions(), named_pairs, like, outcome)
    try:
        ours_of = _checked(options.renames, table.columns)
    except InputError as error:
        raise InputError(f"Cannot use {quoted(table.name)}. {error}") from error
    displaced = [name for name in ours_of.values() if name in table.frame and name not in ours_of]
    frame = table.frame.drop(columns=displaced).rename(columns=ours_of)
    if options.recodes and outcome in frame:
        values = {same_value(theirs): ours for _, theirs, ours in options.recodes}
        cells = as_categorical(frame[outcome])
        new = {level: values.get(same_value(level), level) for level in cells.cat.categories}
        frame[outcome] = standard_column(cells.map(new))
    return Table(frame, table.name)


def same_value(text: str) -> str:
    """Yes and yes are one value, as are 1 and 1.0."""
    text = " ".join(text.split())
    return level_name(float(text)) if is_number(text) else text.casefold()


def values_of(column: SourceColumn) -> list[str]:
    """Its different cells, as text."""
    texts = (text.strip() for text in pc.unique(as_text(column).cells).drop_null().to_pylist())
    return list({same_value(text): text for text in texts if text}.values())


def with_our_names(source: Source, like: Table, options: ReadOptions) -> tuple[Source, dict[str, str]]:
    """As `options` map it, and the file's own name for each column that now has another."""
    if not (options.renames or options.recodes):
        return source, {}
    names = list(column_names(source.columns, like))
    ours_of = _checked(options.renames, names)
    columns, theirs_of = [], {}
    for name, column in zip(names, source.columns, strict=True):
        # Its own column of that name gives way.
        new = ours_of.get(name, f"{name} (not used)" if name in ours_of.values() else name)
        if new != name:
            column, theirs_of[new] = replace(column, heading=new), name
        values = {same_value(theirs): ours for of, theirs, ours in options.recodes if of == new}
        columns.append(_recoded(column, values) if values else column)
    return replace(source, columns=columns), theirs_of


def _checked(renames: Iterable[tuple[str, str]], names: list[str]) -> dict[str, str]:
    folded, found = {name.casefold(): name for name in names}, dict[str, str]()
    for typed, ours in dict.fromkeys(renames):
        theirs = typed if typed in names else folded.get(typed.casefold())
        if theirs is None:
            raise InputError(
                f"It has no column {quoted(typed)} to stand for {quoted(ours)}. It has {named(names, 12)}."
            )
        if theirs in found or ours in found.values():
            raise InputError(f"{quoted(theirs if theirs in found else ours)} is matched with two columns.")
        found[theirs] = ours
    return found


def _recoded(column: SourceColumn, values: Mapping[str, str]) -> SourceColumn:
    """All at once, so that two values can change places."""
    cells = as_text(column).cells
    texts = pc.unique(cells).drop_null()
    ours = pa.array([values.get(same_value(text), text) for text in texts.to_pylist()], pa.string())
    recoded = ours.take(pc.index_in(cells, texts))
    return SourceColumn(
        column.heading, column.position, recoded, missing=column.missing, written=column.as_written
    )
