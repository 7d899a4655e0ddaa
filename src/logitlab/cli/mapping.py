"""`--map`: what the --new or --external file calls a column, or a value of the outcome."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from core.table.reading import ReadOptions, read_source
from core.table.reading.assemble import column_names
from core.table.reading.mapping import mapped_options, split_pair
from core.table.table import Table

Read = TypeVar("Read")


def mapping(
    read: Callable[[ReadOptions], Read], options: Namespace, path: str, like: Table, outcome: str
) -> Callable[[ReadOptions], Read]:
    """`read`, with the pairs in its options."""
    pairs = [split_pair(text, like, outcome) for text in options.map]

    def mapped(given: ReadOptions) -> Read:
        found = mapped_options(given, pairs, like, outcome)
        if found.renames and options.external and getattr(options, "new", None) == path:
            # The pairs were checked against the second file, whose names this one need not share.
            names = {
                name.casefold() for name in column_names(read_source(path, found, like=like).columns, like)
            }
            found = replace(found, renames=tuple(p for p in found.renames if p[0].casefold() in names))
        return read(found)

    return mapped
