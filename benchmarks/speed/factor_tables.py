"""Simulated tables with factors and rare levels."""

import numpy as np
import pandas as pd
from scipy.special import expit

from .tables import numeric


def with_levels(rows: int, levels: tuple[int, ...], numbers: int, skew: float = 0) -> pd.DataFrame:
    """Numbers, factors and a 0/1 outcome `y`. A level's share falls as its rank to the power `skew`."""
    random = np.random.default_rng(1)
    frame = numeric(rows, numbers).drop(columns="y")
    log_odds = frame.to_numpy() @ np.resize([0.5, 0, -0.3], numbers) - 0.5
    for at, count in enumerate(levels):
        shares = np.arange(1.0, count + 1) ** -skew
        codes = random.choice(count, rows, p=shares / shares.sum())
        names = [f"L{level:03}" for level in range(count)]
        frame[f"f{at + 1}"] = pd.Categorical.from_codes(codes, pd.Index(names))
        log_odds += random.normal(0, 0.4, count)[codes]
    return frame.assign(y=(random.random(rows) < expit(log_odds)).astype(int))


def census() -> pd.DataFrame:
    """Shaped as UCI's Adult table: rare levels, some separated, and a number that repeats a factor."""
    frame = with_levels(32_561, (9, 16, 7, 15, 6, 5, 2, 42), 5, skew=1.9)
    frame.insert(0, "years", frame["f2"].cat.codes)
    return frame.assign(y=frame["y"].mask(frame["f8"].isin(["L040", "L041"]), 0))


def with_a_rare_level(separated: bool) -> pd.DataFrame:
    """5,000 rows and 46 coefficients, one of them for three rows."""
    frame = with_levels(5_000, (10, 10, 10, 8), 10)
    frame.insert(0, "rare", np.where(frame.index < 3, "yes", "no"))
    frame.loc[:2, "y"] = [0, 0, int(not separated)]
    return frame
