"""Whether a second file is new to a model, or holds rows that built or updated it."""

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..errors import Notice, quoted
from ..model.fitted import Model
from ..model.updating import outcome_log_odds
from ..table.cases import Cases
from ..table.overlap import repeated_share, row_hashes, same_rows, same_sequence
from ..table.table import Table

# From this share of reused rows on, a file's figures are not called external.
MOST_REUSED = 0.2


def scored_hashes(frozen: Model, cases: Cases) -> Ints:
    """Of each case's score, outcome and weight, which no renaming changes."""
    return row_hashes(
        pd.DataFrame({"margin": outcome_log_odds(frozen, cases).round(9), "weight": cases.weight})
    )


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
    repeated = first_file_share(model, second, frozen.table, cases.rows)
    notices = _reused(second, repeated, "are also in the first file", "not_external", serious=True)
    if recalibrations := [one for one in model.spec.updates if one.kind != "shrink"]:
        hashes = scored_hashes(frozen, cases)
        share = max(one.rows.share_of(hashes) for one in recalibrations)
        notices += _reused(second, share, "were used to update the model", "used_for_updating", serious=False)
    return notices


def _reused(second: Table, share: float, how: str, code: str, *, serious: bool) -> list[Notice]:
    """`code` and `serious` are for a share so large that the file is not external."""
    rows = "The rows" if share > 0.995 else f"About {max(share, 0.01):.0%} of the rows"
    found = f"{rows} of {quoted(second.name)} {how}"
    if share >= MOST_REUSED:
        message = f"{found}, so its figures are not an external validation. That needs other rows."
        return [Notice(code, message, serious=serious)]
    return [Notice("rows_reused", f"{found}, which flatters its figures a little.")] if share else []
