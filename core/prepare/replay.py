"""From a source table and its steps to the prepared table."""

from dataclasses import replace
from weakref import WeakValueDictionary

from ..table.step import Step
from ..table.table import Table

# Fits are cached by their table's identity, so the same steps must give the same object for as
# long as anything holds it.
_PREPARED: WeakValueDictionary[tuple[Table, tuple[Step, ...]], Table] = WeakValueDictionary()


def prepared(source: Table, steps: tuple[Step, ...]) -> Table:
    if not steps:
        return source
    table = _PREPARED.get((source, steps))
    if table is None:
        frame = source.frame
        for step in steps:
            frame = step.apply(frame)
        table = _PREPARED[source, steps] = replace(source, frame=frame, steps=steps)
    return table
