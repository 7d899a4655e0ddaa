"""ID columns: one is no predictor, and one that recurs means that the rows come in groups."""

from collections.abc import Iterator

import numpy as np

from ..errors import Notice, quoted
from ..prepare.stacked import likely_unstack
from ..table.profile import id_columns
from .fitted import Model

_SLIPS = 0.05  # fewer repeats than this share of the rows are cases entered twice, not a design


def recurs(distinct: int, rows: int) -> bool:
    """Whether values repeat too often for the repeats to be slips."""
    return distinct < (1 - _SLIPS) * rows


def id_notice(name: str) -> Notice:
    message = f"{quoted(name)} looks like an ID: it names rows, and says nothing about new ones."
    return Notice("id_column", message, (name,))


def repeated_ids_notice(name: str, distinct: int, rows: int) -> Notice:
    message = (
        f"{quoted(name)} looks like an ID, and its {distinct:,} values recur over {rows:,} rows. Taking "
        "those rows as independent makes intervals too narrow and flatters test results, so cluster by it."
    )
    return Notice("repeated_ids", message, (name,), serious=True)


def identifier_notices(model: Model) -> Iterator[Notice]:
    spec, table = model.spec, model.table
    if stacked := likely_unstack(table.frame):
        message = (
            f"{quoted(stacked.column)} seems to number imputed copies of the same rows. Counting those as "
            "new rows makes intervals far too narrow and flatters test results, so pool the imputations."
        )
        yield Notice("stacked_imputations", message, (stacked.column,), serious=True)
    found = [one for one in id_columns(table) if one.name not in (spec.outcome, *spec.roles)]
    yield from (id_notice(one.name) for one in found if one.name in spec.predictors)
    if spec.sample_design.group_column is not None:
        return
    for profile in found:
        if recurs(profile.distinct, len(table) - profile.missing):
            # A subset may have left one row for each.
            cells = table.column(profile.name).take(np.unique(model.cases.rows))
            if recurs(distinct := cells.nunique(), cells.count()):
                yield repeated_ids_notice(profile.name, distinct, cells.count())
                return
