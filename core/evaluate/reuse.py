"""Whether a second file is new to a model, or holds rows that built or updated it."""

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import Notice, quoted
from ..model.fitted import Model
from ..model.updating import margins
from ..table.cases import Cases
from ..table.overlap import repeated_share, row_hashes, same_rows, same_sequence
from ..table.table import Table

# From this share of reused rows on, a file's figures are not called external.
MOST_REUSED = 0.2


def scored_hashes(frozen: Model, cases: Cases) -> Ints:
    """Of each case's score, outcome and weight, which no renaming changes."""
    return row_hashes(pd.DataFrame({"margin": margins(frozen, cases).round(9), "weight": cases.weight}))


def first_file_share(model: Model, second: Table, prepared: Table, rows: Ints) -> float:
    """`prepared` is `second` after the model's steps, and `rows` are its places that are scored.

    The model's own columns see past a new ID, and all columns tell rows apart that those cannot.
    """
    ours, ids, scored = model.table, prepared.frame.index, np.unique(rows)
    places = ours.frame.index.get_indexer(ids)  # of the row that stands at the same place in the first file
    paired, shares = places >= 0, [0.0]
    for theirs in (prepared, second):
        names = [n for n in theirs.columns if n in ours.frame and theirs.kind(n) == ours.kind(n)]
        if len(names) > 1:
            known, new = row_hashes(ours.select(names)), row_hashes(theirs.select(names).loc[ids])
            # A copy also has the rows that cannot be scored.
            shares.append(1.0 if same_rows(known, new) else repeated_share(known, new[scored]))
            if same_sequence(known[places[paired]], new[paired]):
                shares.append(float(paired[scored].mean()))
    return max(shares)


def reuse_notices(model: Model, frozen: Model, second: Table, cases: Cases) -> list[Notice]:
    """`frozen` is `model` on the prepared second file."""
    shares = {"are also in the first file": first_file_share(model, second, frozen.table, cases.rows)}
    if recalibrations := [one for one in model.spec.updates if one.kind != "shrink"]:
        hashes = scored_hashes(frozen, cases)
        shares["were used to update the model"] = max(one.rows.share_of(hashes) for one in recalibrations)
    notices = []
    for what, share in shares.items():
        rows = "The rows" if share > 0.995 else f"About {max(share, 0.01):.0%} of the rows"
        found = f"{rows} of {quoted(second.name)} {what}"
        if share >= MOST_REUSED:
            code = "not_external" if what == next(iter(shares)) else "used_for_updating"
            message = f"{found}, so its figures are not an external validation. That needs other rows."
            notices.append(Notice(code, message, serious=code == "not_external"))
        elif share:
            notices.append(Notice("rows_reused", f"{found}, which flatters its figures a little."))
    return notices
