"""What many tests share."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

from core import read_table

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"


def table(name):
    return read_table(DATA / f"{name}.csv")


def simulated(seed, rows=200):
    """Two numbers, a three-level factor, and an outcome that depends on all three."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.normal(size=rows),
            "b": random.gamma(3, size=rows).round(),
            "g": random.choice(["p", "q", "r"], rows),
        }
    )
    log_odds = frame.a - 0.3 * (frame.b - 3) + 0.7 * (frame.g == "q")
    return frame.assign(y=(random.random(rows) < expit(log_odds)).astype(int))


def in_groups(frame, formula, method):
    """The frame and the formula with ten groups, if the method needs groups."""
    if not method.group_kind:
        return frame, formula
    term = "strata(site)" if method.group_kind == "matched" else "(1 | site)"
    # Sorted by a noisy outcome, so that the groups differ.
    order = (frame.y + np.random.default_rng(99).normal(0, 1.2, len(frame))).rank(method="first") - 1
    return frame.assign(site=order * 10 // len(frame)), f"{formula} + {term}"
