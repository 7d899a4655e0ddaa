"""Joins and appends as the command line and Python ask for them: by name, and with nobody to ask."""

from collections.abc import Collection, Sequence
from typing import Literal

import pandas as pd

from ..errors import InputError, named, quoted
from .additions import AddedTable, Pairs, combined, first_file, join_of, matches_in
from .keys import has_key, key_at
from .lookups import with_keys_as_text
from .table import Table

KeyRule = Literal["exact", "loose"]
KEY_RULES: tuple[KeyRule, ...] = ("exact", "loose")
Data = Table | pd.DataFrame


def asked_join(
    table: Table, other: Table, on: Sequence[str], rule: KeyRule | None, taken: Collection[str] = ()
) -> AddedTable:
    """Each of `on` is a name, or OURS=THEIRS. Without a `rule`, keys that nearly match will be refused."""
    if rule not in (None, *KEY_RULES):
        raise InputError(f"Keys are matched in one of two ways, {named(KEY_RULES, last='or')}.")
    if not on:
        shared = named(name for name in table.columns if name in other.frame)
        hint = f"Both have {shared}." if shared else "Where the names differ, write OURS=THEIRS."
        raise InputError(f"Say with --on which column to join {quoted(other.name)} by. {hint}")
    return join_of(table, other, _pairs(table, on), None if rule is None else rule == "loose", taken)


def _pairs(table: Table, on: Sequence[str]) -> Pairs:
    def pair(text: str) -> tuple[str, str]:
        ours, equals, theirs = text.partition("=")
        return (text, text) if text in table.frame or not equals else (ours.strip(), theirs.strip())

    return tuple(dict.fromkeys(map(pair, on)))


def with_addition(table: Table, addition: AddedTable) -> Table:
    changed = combined(first_file(table), (*table.additions, addition))
    refuse_senseless(table, changed, addition)
    return changed


def refuse_senseless(before: Table, after: Table, addition: AddedTable) -> None:
    """Only for one that is being added. After a corrected file, the notices say as much."""
    if not addition.keys:
        if set(before.columns).isdisjoint(addition.table.columns):
            raise InputError(
                f"{quoted(addition.name)} has none of this table's columns, which are "
                f"{named(before.columns)}. Rows are added by the names of their columns."
            )
        return
    found = matches_in(after, addition)
    if addition.loose is None and found.near_miss:
        raise InputError(
            f"{found.near_miss} Give --keys loose to match such keys, or --keys exact to keep them apart."
        )
    if not found.matched:
        ours, theirs = (key_at(one, int(has_key(one).argmax())) for one in (found.ours, addition.their_keys))
        example = found.near_miss or f"The keys here are like {ours}, and there like {theirs}."
        raise InputError(f"No row has a match in {quoted(addition.name)}. {example}")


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
    for one in append if isinstance(append, Sequence) else [append]:
        table = with_addition(table, AddedTable(table_of(one, "appended data")))
    if join is not None:
        table = with_addition(table, asked_join(table, table_of(join, "joined data"), on, rule))
    return table
