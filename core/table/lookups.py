"""New rows and the joins of the training table: they may bring the joined columns, or only the key."""

from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from .additions import AddedTable, Matches, joins_of
from .columns import as_categorical, kind_of
from .reading import NewRows
from .table import Table, standard_frame

_CODE = r"0\d|\d{16}"  # what a number would not keep


def looked_up(new: Table, like: Table, written: pd.DataFrame | None = None) -> Table:
    """With what the joins of `like` add, and a notice of the rows that they do not find.

    `written` holds the same rows as the file has them.
    """
    for join in joins_of(like):
        frame = new.frame
        if not all(name in frame for name in join.our_keys) or all(
            name in frame and not frame[name].hasnans for name, _ in join.columns
        ):
            continue
        found = Matches.of(join, frame if written is None else _keys_as_written(join, frame, written))
        notices = dict.fromkeys((*new.notices, *found.still_lacking(frame).notices()))
        new = replace(new, frame=found.filled(frame), notices=tuple(notices))
    return new


def _keys_as_written(join: AddedTable, frame: pd.DataFrame, written: pd.DataFrame) -> pd.DataFrame:
    """The reader takes 007 for the first file's 7, though the other table may have a 007 of its own."""
    keys = frame[join.our_keys]
    for name, theirs in zip(join.our_keys, join.their_keys, strict=True):
        if kind_of(theirs) == "categorical" and name in written and written[name].dtype == "str":
            texts = written[name].str.strip()
            read = as_categorical(frame[name]).astype(str)
            keys[name] = texts.where(texts.isin(theirs.cat.categories), read).astype("category")
    return keys


def keys_in_place_of(table: Table, columns: Collection[str]) -> list[tuple[list[str], list[str]]]:
    """For each join that gives some of these columns of the source: its keys, and those columns."""
    found = ((join, [name for name, _ in join.columns if name in columns]) for join in joins_of(table))
    return [(join.our_keys, names) for join, names in found if names]


def with_keys_as_text(frame: pd.DataFrame, keys: Collection[str]) -> pd.DataFrame:
    """As `standard_frame`, which would make the text 007 the number 7."""
    standard = standard_frame(frame)
    for at, name in enumerate(standard.columns):
        if name in keys and kind_of(standard[name]) == "numeric" and frame.iloc[:, at].dtype.kind == "O":
            texts = as_categorical(frame.iloc[:, at])
            if texts.cat.categories.str.match(_CODE).any():
                standard[name] = texts.array
    return standard


def new_table(new: pd.DataFrame | Table, like: Table) -> Table:
    """Rows from a program, with what the joins of `like` add."""
    keys = [name for join in joins_of(like) for name in join.our_keys]
    return looked_up(new if isinstance(new, Table) else Table(with_keys_as_text(new, keys)), like)


def looked_up_rows(rows: NewRows, like: Table) -> NewRows:
    """As `looked_up`, for a file to score. What it gives back of the file stays as written."""
    table = looked_up(rows.table, like, rows.written)
    return rows if table is rows.table else replace(rows, table=table)
