"""Where a model's splines have their knots, without which their coefficients mean nothing."""

from collections.abc import Iterator

import pandas as pd

from ...design.coding import Numeric
from ...design.matrix import Design
from ...errors import listed
from ...table.columns import level_name
from ...table.naming import NO_LABELS, Naming
from ..numbers import plain


def _splines(design: Design) -> list[Numeric]:
    return [c for c in design.codings.values() if isinstance(c, Numeric) and c.variable.transform == "ns"]


def knots_record(design: Design) -> list[dict[str, object]]:
    """Unrounded, as `splines::ns` takes them. A date is its days since 1970."""
    return [
        {"term": one.variable.name, "knots": list(one.knots), "boundary_knots": [one.low, one.high]}
        for one in _splines(design)
    ]


def knots_notes(design: Design, with_rows: bool, naming: Naming = NO_LABELS) -> Iterator[str]:
    """A knot can be one row's own value, so without rows the inner ones are rounded and the ends left out."""
    for one in _splines(design):
        inner = [_shown(one, knot, with_rows) for knot in one.knots]
        about = "at" if with_rows else "near"
        knots = f"{'knots' if len(inner) > 1 else 'a knot'} {about} {listed(inner, len(inner))}, and "
        ends = f"{_shown(one, one.low)} and {_shown(one, one.high)}"
        boundary = ends if with_rows else "the lowest and highest values"
        yield f"{naming.applied(one.variable).name} has {knots if inner else ''}boundary knots at {boundary}."
        if one.truncated_powers:
            yield "Its columns are truncated powers, as when the model was saved. A duplicate has R's."


def _shown(coding: Numeric, knot: float, exact: bool = True) -> str:
    if coding.is_date:
        date = pd.Timestamp(round(knot * 86_400), unit="s")
        return level_name(date) if exact else f"{date:%Y-%m}"
    if exact:
        return plain(knot)
    # Two digits, or more where that could not tell the knots of a year apart.
    spread = (coding.high - coding.low) / 10
    digits = max(2, 1 + int(f"{knot:e}".split("e")[1]) - int(f"{spread:e}".split("e")[1]))
    return plain(float(f"{knot:.{digits}g}"))
