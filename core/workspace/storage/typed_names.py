"""Format 1 held a hand-entered coefficient by name, and "x10" may be level 0 of x1 or the column x10.

The migration keeps every reading, since only the table tells which are real.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from ...design.terms import CoefficientName
from ...errors import InputError
from ..faults import cannot_occur
from ..following import with_each_model
from ..workspace import SavedModel, Workspace


def with_real_readings(workspace: Workspace) -> Workspace:
    """A false one changes no prediction, but would make its model seem not to suit the data."""

    def pruned(model: SavedModel) -> SavedModel:
        false = set(_false_readings(workspace, model))
        kept = tuple(pair for pair in model.spec.coefficients if pair[0] not in false)
        return replace(model, spec=replace(model.spec, coefficients=kept))

    with suppress(InputError):  # whoever needs the table says what is wrong with it
        return with_each_model(workspace, pruned)
    return workspace


def _false_readings(workspace: Workspace, model: SavedModel) -> Iterator[CoefficientName]:
    readings = defaultdict(list)
    for key, _ in model.spec.coefficients:
        readings[":".join(part.variable.name + (part.level or "") for part in key)].append(key)
    stored = dict(workspace.fits).get(model.id)
    fitted = {column.key for column in stored.columns} if stored else None
    for keys in (keys for keys in readings.values() if len(keys) > 1):
        if fitted is None:
            false = [
                key for key in keys if any(cannot_occur(workspace.table, model.spec, one) for one in key)
            ]
        else:
            false = [key for key in keys if key not in fitted]
        yield from false if len(false) < len(keys) else ()
