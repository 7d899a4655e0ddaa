"""How often Firth's estimates, tests and limits rest on the highest maximum, in small skewed tables.

The rival shares no code with Logit Lab: SciPy's BFGS on the penalised likelihood, from random starts.

Run `python -m benchmarks.coverage.firth_maxima [--tables 1000] [--seed 1] [--held 100]`.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import chi2

from core import fit

STARTS = 24
TOLERANCE = 1e-4  # in penalised log-likelihood


def skewed_table(random: np.random.Generator) -> pd.DataFrame:
    """12 to 80 rows and one to four predictors, the first of them with a long tail."""
    while True:
        rows = int(random.integers(12, 81))
        kinds = [
            random.lognormal(0, random.uniform(1, 2), rows),
            random.exponential(size=rows) ** 2,
            random.standard_t(1.5, rows),
            random.normal(size=rows),
            (random.random(rows) < random.uniform(0.1, 0.5)).astype(float),
        ]
        first = int(random.integers(3))
        others = random.permutation(np.delete(np.arange(5), first))[: random.integers(4)]
        columns = np.column_stack([kinds[at] for at in (first, *others)])
        slopes = random.normal(size=columns.shape[1]) * random.choice([0.5, 2, 6])
        log_odds = (columns - np.median(columns, axis=0)) @ slopes + random.normal()
        events = (random.random(rows) < expit(log_odds)).astype(int)
        if 1 < events.sum() < rows - 1 and np.ptp(columns, axis=0).all():
            return pd.DataFrame(columns).add_prefix("x").assign(y=events)


class Rival:
    def __init__(self, frame: pd.DataFrame, random: np.random.Generator) -> None:
        matrix = np.c_[np.ones(len(frame)), frame.drop(columns="y")]
        self.sizes = np.array([np.median(np.abs(column[column != 0])) for column in matrix.T])
        self.matrix, self.events, self.random = matrix / self.sizes, frame.y.to_numpy(), random

    def value(self, estimates: np.ndarray) -> float:
        return -self._loss(estimates * self.sizes, self.matrix, 0.0)[0]

    def highest(self, column: int | None = None, held: float = 0.0) -> float:
        """Over all coefficients, or with one of them held."""
        free, offset = self.matrix, 0.0
        if column is not None:
            free, offset = np.delete(free, column, axis=1), free[:, column] * held * self.sizes[column]
        width = free.shape[1]
        starts = self.random.normal(size=(STARTS, width)) * np.geomspace(0.01, 10, STARTS)[:, None]
        return -min(minimize(self._loss, start, (free, offset), jac=True).fun for start in starts)

    def _loss(self, params: np.ndarray, free: np.ndarray, offset: np.ndarray | float) -> tuple:
        log_odds = free @ params + offset
        p = expit(log_odds)
        scaled = self.matrix * np.sqrt(p * expit(-log_odds))[:, None]
        left, sizes, _ = np.linalg.svd(scaled, full_matrices=False)
        loss, residuals = np.logaddexp(0, log_odds).sum() - self.events @ log_odds, self.events - p
        if sizes[-1] <= 1e-7 * sizes[0]:
            return loss + 1e4, -residuals @ free
        return loss - np.log(sizes).sum(), -(residuals + (left**2).sum(axis=1) * (0.5 - p)) @ free


def shortfalls(frame: pd.DataFrame, random: np.random.Generator, held: bool) -> dict[str, list[float]]:
    """How far the rival gets above each maximum that the model's figures imply."""
    model, rival = fit(frame, "y ~ .", method="firth"), Rival(frame, random)
    top = rival.value(model.estimates)
    found = {"estimates": [rival.highest() - top], "tests": [], "limits": []}
    for column, row in enumerate(model.coefficients.itertuples() if held else ()):
        found["tests"].append(rival.highest(column) - (top - row.statistic / 2))
        for limit in (row.ci_low, row.ci_high):
            found["limits"].append(rival.highest(column, limit) - (top - chi2.ppf(0.95, 1) / 2))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--held", type=int, default=100, help="tables whose tests and limits are checked too")
    options = parser.parse_args()
    gaps: dict[str, list[float]] = {}
    for at in range(options.tables):
        random = np.random.default_rng([options.seed, at])
        for name, found in shortfalls(skewed_table(random), random, at < options.held).items():
            gaps.setdefault(name, []).extend(found)
    for name, found in gaps.items():
        reached = sum(gap < TOLERANCE for gap in found)
        print(f"{name}: {reached:,} of {len(found):,}; largest shortfall {max(found, default=0):.2g}")


if __name__ == "__main__":
    main()
