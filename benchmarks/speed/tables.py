"""Simulated tables."""

import numpy as np
import pandas as pd
from scipy.special import expit


def numeric(rows: int, predictors: int = 20, seed: int = 0) -> pd.DataFrame:
    """Correlated normal predictors, of which every other one matters, and a 0/1 outcome `y`."""
    random = np.random.default_rng(seed)
    shared, log_odds, columns = random.normal(size=rows), np.full(rows, -0.5), {}
    for at in range(predictors):
        values = columns[f"x{at + 1}"] = random.normal(size=rows) + 0.5 * shared
        log_odds += (0.5, 0, -0.3, 0)[at % 4] * values
    return pd.DataFrame(columns | {"y": (random.random(rows) < expit(log_odds)).astype(int)})


def with_factors(rows: int) -> pd.DataFrame:
    """Half of the predictors cut into ten levels."""
    frame = numeric(rows)
    levels = list("abcdefghij")
    return frame.assign(
        **{name: pd.qcut(frame[name], 10, levels).cat.as_unordered() for name in frame.columns[10:20]}
    )
