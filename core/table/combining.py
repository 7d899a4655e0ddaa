"""Joins and appends as the command line and Python ask for them: by name, and with nobody to ask."""

from collections.abc import Collection, Sequence
from typing import Literal

import pandas as pd

from ..errors import InputError, named, quoted
from .additions import Addition, Matches, Pairs, combined, first_file, join_of, refuse_senseless
from .lookups import with_keys_as_text
from .table import Table

KeyRule = Literal["exact", "loose"]
KEY_RULES: tuple[KeyRule, ...] = ("exact", "loose")
Data = Table | pd.DataFrame


def asked_join(
    table: Table, other: Table, on: Sequence[str], rule: KeyRule | None, taken: Collection[str] = ()
) -> Addition:
    """Each of `on` is a name, or OURS=THEIRS. Keys that nearly match need a `rule`."""
    if rule not in (None, *KEY_RULES):
        raise InputError(f"Keys are matched in one of two ways, {named(KEY_RULES, last='or')}.")
    if not on:
        shared = named(name for name in table.columns if name in other.frame)
        hint = f"Both have {shared}." if shared else "Where the names differ, write OURS=THEIRS."
        raise InputError(f"Say with --on which column to join {quoted(other.name)} by. {hint}")
    join = join_of(table, other, _pairs(table, on), rule == "loose", taken)
    if rule is None and (near := Matches.of(join, table.frame).near_miss()):
        raise InputError(f"{near} Give --keys loose to match such keys, or --keys exact to keep them apart.")
    return join


def _pairs(table: Table, on: Sequence[str]) -> Pairs:
    def pair(text: str) -> tuple[str, str]:
        ours, equals, theirs = text.partition("=")
        return (text, text) if text in table.frame or not equals else (ours.strip(), theirs.strip())

    return tuple(dict.fromkeys(map(pair, on)))


def with_addition(table: Table, addition: Addition) -> Table:
    refuse_senseless(table, addition)
    return combined(first_file(table), (*table.additions, addition))


def combined_data(
    data: Data,
    append: Data | Sequence[Data],
    join: Data | None,
    on: str | Sequence[str],
    rule: KeyRule | None,
) -> Table:
    """For `fit`."""
    on = [on] if isinstance(on, str) else on
    if join is None and (on or rule):
        raise InputError("`on` and `keys` describe a join, so give its table with `join`.")
    keys = {*on, *(name.strip() for text in on for name in text.split("="))}

    def table_of(one: Data, name: str) -> Table:
        if isinstance(one, Table):
            return one
        if not isinstance(one, pd.DataFrame):
            raise InputError(f"Give the {name} as a DataFrame, or as the result of `read_table`.")
        return Table(with_keys_as_text(one, keys).reset_index(drop=True), name)

    table = table_of(data, "data")
    for one in append if isinstance(append, list | tuple) else [append]:
        table = with_addition(table, Addition(table_of(one, "appended data")))
    if join is not None:
        table = with_addition(table, asked_join(table, table_of(join, "joined data"), on, rule))
    return table
