"""What a joined or appended table does to the first file, in words."""

from collections.abc import Iterator

from ...errors import counted, named, quoted
from ...table.additions import AddedTable, joins_of, matches_in
from ...table.table import Table


def addition_effect(source: Table, addition: AddedTable) -> str:
    """`source` already has it."""
    if not addition.keys:
        return f"Adds {counted(len(addition.table), 'row')}."
    if addition not in joins_of(source):
        return "It waits for a file that has its key."
    found = matches_in(source, addition)
    return f"Matches {found.matched:,} of {counted(len(source), 'row')}."


def methods_sentences(source: Table) -> Iterator[str]:
    """For a report, so they quote no key."""
    for one in source.additions:
        if not one.keys:
            yield f"That includes {counted(len(one.table), 'row')} appended from {quoted(one.name)}."
    for join in joins_of(source):
        how = ", ignoring leading zeros and capitals" if join.loose else ""
        yield (
            f"They were linked by {named(join.our_keys)} to {quoted(join.name)}{how}, which had a match for "
            f"{matches_in(source, join).matched:,} of them and gave {named(dict(join.columns))}."
        )
