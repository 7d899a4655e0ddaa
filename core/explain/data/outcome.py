"""What a table holds, and what is to be predicted from it."""

from collections.abc import Iterator, Mapping

from ...errors import counted, quoted
from ...prepare.replay import imputed_copies
from ...table.outcome import MOST_CLASSES
from ...table.profile import ColumnProfile
from ...table.table import Table
from ...workspace.workspace import Workspace
from ..numbers import percent


def size_sentence(workspace: Workspace) -> str:
    table = workspace.table
    size = (
        f"{quoted(table.name)} has {counted(len(table), 'row')} and {counted(len(table.columns), 'column')}."
    )
    if table.imputations:
        size += f" It also holds {len(table.imputations):,} imputations of them, which models pool."
    if dropped := len(workspace.source) - len(table) - imputed_copies(workspace.source, table.steps):
        size += f" Your steps leave out another {counted(dropped, 'row')}."
    return size


def described_level(table: Table, column: str, level: str) -> str:
    """A value, with its label where it has one."""
    label = table.level_label(column, level)
    return f"{level} ({label})" if label else level


def outcome_sentences(
    table: Table, outcome: ColumnProfile, event: str | None, rows: Mapping[str, int]
) -> Iterator[str]:
    """`rows` counts each level of an outcome that has two."""
    name = quoted(outcome.name)
    if event is not None and outcome.two_levels:
        events = rows.get(event, 0)
        yield (
            f"You are predicting {outcome.name} = {described_level(table, outcome.name, event)}, "
            f"which holds in {counted(events, 'row')} ({percent(events / sum(rows.values()))})."
        )
    elif outcome.two_levels:
        yield f"Choose which value of {name} is the event."
    elif 2 < outcome.distinct <= MOST_CLASSES:
        yield f"{name} has {outcome.distinct} values: predict which one, or make it yes/no."
    elif outcome.is_count:
        yield f"{name} counts events out of trials, unless you make it yes/no."
    if unknown := outcome.missing:
        yield f"The outcome is missing in {counted(unknown, 'row')}, kept to be scored on the Predict page."
