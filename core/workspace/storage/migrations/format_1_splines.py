"""Format 1 held a spline's coefficients on truncated powers. Format 2 has the basis of R's `ns`.

Both span the same curves and are 0 at the lowest value, so one matrix turns either into the other.
"""

import json
from typing import Any

import numpy as np

from ....arrays import Floats
from ....design.splines import to_truncated_powers

Record = dict[str, Any]


def to_r_basis(record: Record) -> None:
    """The working coefficients and their covariance stay; the way from the design to them changes."""
    for _, fit in record["work"].get("fits", ()):
        splines = [coding for coding in fit["codings"] if coding["variable"]["transform"] == "ns"]
        if splines:
            _convert(fit, {json.dumps(one["variable"], sort_keys=True): _change(one) for one in splines})


def keep_penalised_basis(record: Record) -> None:
    """A penalty falls on the columns, so a ridge or lasso that is fitted again needs the ones it had."""
    work = record["work"]
    if work.get("fits"):
        return
    for model in (*work.get("all_models", ()), *work.get("shelved", ())):
        spec = model["spec"]
        has_spline = any(one["transform"] == "ns" for term in spec.get("terms", ()) for one in term)
        spec["truncated_powers"] = has_spline and spec.get("method") in ("ridge", "lasso")


def _change(coding: Record) -> Floats:
    return to_truncated_powers(coding["low"], coding["high"], tuple(coding["knots"]))


def _convert(fit: Record, changes: dict[str, Floats]) -> None:
    columns, was_kept = fit["columns"], fit["kept"]
    # The columns that differ only in which piece of a spline they hold change together.
    blocks: dict[tuple[tuple[str, int | None], ...], list[int]] = {}
    for at, column in enumerate(columns):
        parts = ((json.dumps(part["variable"], sort_keys=True), part["index"]) for part in column["parts"])
        key = tuple((variable, None if variable in changes else index) for variable, index in parts)
        blocks.setdefault(key, []).append(at)
    change, kept = np.zeros((len(columns), len(columns))), []
    for key, places in blocks.items():
        block = np.ones((len(places), len(places)))
        for part, (variable, _) in enumerate(key):
            if variable in changes:
                pieces = [columns[at]["parts"][part]["index"] for at in places]
                block *= changes[variable][np.ix_(pieces, pieces)]
        change[np.ix_(places, places)] = block
        # Even one of the old pieces needs all the new, so none of those is aliased.
        kept += places if set(places) & set(was_kept) else []
    kept.sort()
    centre = np.zeros(len(columns))
    centre[was_kept] = fit["centre"]
    fit["kept"] = kept
    fit["centre"] = np.linalg.solve(change.T, centre)[kept].tolist()
    fit["rotation"] = (change[np.ix_(kept, was_kept)] @ np.array(fit["rotation"])).tolist()
    fit["means"] = np.linalg.solve(change.T, fit["means"]).tolist()
