"""A join follows a key that was corrected by hand, as it would if the file had been mended."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

import pandas as pd

from ..table.additions import AddedTable, joined_again, joins_of
from ..table.step import Step
from ..table.table import Table
from .corrections import CorrectCell
from .originals import applied

_LATEST: WeakKeyDictionary[Table, tuple[list[CorrectCell], Table]] = WeakKeyDictionary()


def key_corrections(steps: Iterable[Step], join: AddedTable) -> list[CorrectCell]:
    """Here and below, `steps` are a table's own, whose corrections have the file's names."""
    return [step for step in steps if isinstance(step, CorrectCell) and step.column in join.our_keys]


def with_keys_corrected(steps: Iterable[Step], join: AddedTable, frame: pd.DataFrame) -> pd.DataFrame:
    return applied(key_corrections(steps, join), frame)


def rejoined(source: Table, steps: tuple[Step, ...]) -> Table:
    """The source, with what its joins find for the corrected keys."""
    found = [step for join in joins_of(source) for step in key_corrections(steps, join)]
    if not found:
        return source
    latest = _LATEST.get(source)
    if latest is None or latest[0] != found:
        table = joined_again(source, lambda join, frame: with_keys_corrected(steps, join, frame))
        latest = _LATEST[source] = found, table
    return latest[1]
