"""Computed columns, from the typed text to the prepared table, against the same column in pandas."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from core.prepare.extending import with_computed
from core.table.table import Table

from .measuring import Row, in_turn, timed, within

_ROWS = 1_000_000
_ITEMS = [f"q{at}" for at in range(10)]
_IN_PANDAS: dict[str, tuple[str, Callable[[pd.DataFrame], object]]] = {
    "A ratio": ("a / b", lambda d: d.a / d.b),
    "An if-then with a logarithm": (
        'ifelse(a < 25 & g != "own", 2, 1) * log(a + 1)',
        lambda d: np.where((d.a < 25) & (d.g != "own"), 2, 1) * np.log(d.a + 1),
    ),
    "A z-score": ("scale(a)", lambda d: (d.a - d.a.mean()) / d.a.std()),
    "The mean of ten items with gaps": (f"mean({', '.join(_ITEMS)})", lambda d: d[_ITEMS].mean(axis=1)),
    "A combined key": ("paste(g, h)", lambda d: (d.g.astype(str) + " " + d.h.astype(str)).astype("category")),
}


def computed_columns() -> Iterator[Row]:
    random = np.random.default_rng(0)
    items = np.where(random.random((_ROWS, 10)) < 0.02, np.nan, random.integers(1, 6, (_ROWS, 10)))
    frame = pd.DataFrame(items, columns=_ITEMS).assign(
        a=random.gamma(4, 10, _ROWS),
        b=random.integers(0, 60, _ROWS),
        g=random.choice(["own", "rent", "free"], _ROWS),
        h=random.choice([f"region {at}" for at in range(50)], _ROWS),
    )
    table = Table.from_frame(frame)
    for work, (text, in_pandas) in _IN_PANDAS.items():
        yield _row(f"{work}, 1,000,000 rows", table, text, in_pandas)


def _row(work: str, table: Table, text: str, in_pandas: Callable[[pd.DataFrame], object]) -> Row:
    contestants = {
        "ours": timed(lambda: with_computed(table, f"new = {text}")),
        "pandas": timed(lambda: table.frame.assign(new=in_pandas)),
    }
    medians = in_turn(contestants, 21)
    shown = {name: f"{1000 * seconds:.1f} ms" for name, seconds in medians.items()}
    return replace(within(work, medians, "pandas", 2), ours=shown["ours"], peer=f"pandas, {shown['pandas']}")
