"""How often does a file from the training rows' own population raise a drift notice, and a shifted one?

Run `python -m benchmarks.coverage.drift [--samples 400] [--seed 1] [SETTING ...]`. Each sample draws both the
training rows and the files afresh.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from core import fit
from core.predict.batch import Batch
from core.predict.drift import Drift
from core.predict.histograms import Baseline
from core.table.reading import NewRows
from core.table.table import standard_frame

Random = np.random.Generator
PLAIN = "left ~ tenure + spend + calls"
FORMULA = f"{PLAIN} + plan + paperless"
FILES = ((50, 1.0), (50_000, 1.0), (50, 0.25))  # rows, and their share of the usual tenure


def _levels(random: Random, rows: int, shares: list[float]) -> pd.Categorical:
    codes = random.choice(len(shares), rows, p=np.divide(shares, sum(shares)))
    return pd.Categorical.from_codes(codes, [f"level {at}" for at in range(len(shares))])


def customers(random: Random, rows: int, tenure: float = 1, branch_size: int = 1) -> pd.DataFrame:
    """With ties, gaps, a rare level and a rare flag. A branch's customers are alike."""
    branch = np.arange(rows) // branch_size
    alike = random.normal(size=branch[-1] + 1)[branch] * (branch_size > 1)
    frame = pd.DataFrame(
        {
            "branch": branch,
            "tenure": np.ceil(random.gamma(2, 15, rows) * tenure * np.exp(0.3 * alike)),
            "spend": np.where(random.random(rows) < 0.03, np.nan, random.lognormal(4 + alike / 2, 0.5)),
            "calls": random.poisson(1.2, rows),
            "plan": _levels(random, rows, [55, 30, 14, 1]),
            "paperless": 1.0 * (random.random(rows) < 0.04),
            "town": _levels(random, rows, [1] * 300),
        }
    )
    return frame.assign(left=1 * (random.random(rows) < expit(-1 - 0.04 * frame.tenure + 0.5 * frame.calls)))


def _survey(random: Random, rows: int, tenure: float = 1) -> pd.DataFrame:
    frame = customers(random, 5 * rows, tenure)
    weight = np.where(frame.calls > 1, 1, 6)
    return frame.assign(weight=weight)[random.random(len(frame)) < 1 / weight].head(rows)


def _by_outcome(random: Random, rows: int) -> pd.DataFrame:
    return customers(random, 4 * rows).groupby("left").head(rows // 2)


def _branches(random: Random, rows: int, tenure: float = 1) -> pd.DataFrame:
    return customers(random, rows, tenure, 10)


@dataclass(frozen=True)
class Setting:
    rows: int = 1_000
    training: Callable[[Random, int], pd.DataFrame] = customers
    new: Callable[[Random, int, float], pd.DataFrame] = customers
    formula: str = FORMULA
    options: dict[str, Any] = field(default_factory=dict)


SETTINGS = {
    "plain": Setting(),
    "small": Setting(150),
    "large": Setting(20_000),
    "bins": Setting(formula="left ~ woe(tenure) + woe(spend) + woe(calls) + woe(plan) + woe(town)"),
    "weights": Setting(1_000, _survey, _survey, PLAIN, {"sampling_weights": "weight"}),
    "groups": Setting(1_000, _branches, _branches, PLAIN, {"cluster": "branch"}),
    "prevalence": Setting(
        training=_by_outcome, options={"prevalence": customers(np.random.default_rng(0), 10**6).left.mean()}
    ),
}


def notices(setting: Setting, random: Random) -> list[bool]:
    """For each of FILES, with the data and then without."""
    model = fit(setting.training(random, setting.rows), setting.formula, **setting.options)
    baselines = [Baseline.of(model.assessment, rounded) for rounded in (False, True)]
    files = (NewRows.of(standard_frame(setting.new(random, *file)).reset_index(drop=True)) for file in FILES)
    batches = (Batch.of(model.scoring, rows) for rows in files)
    return [bool(Drift(baseline, batch).notices) for batch in batches for baseline in baselines]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", metavar="SETTING", default=list(SETTINGS))
    parser.add_argument("--samples", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("Each cell is with the data, and then from a project without.\n")
    print("| Training rows | 50 alike | 50,000 alike | 50 shifted |\n| --- | --- | --- | --- |")
    for name in options.settings:
        random = np.random.default_rng(options.seed)
        rates = np.mean([notices(SETTINGS[name], random) for _ in range(options.samples)], axis=0)
        cells = (f"{exact:.1%}, {rounded:.1%}" for exact, rounded in rates.reshape(-1, 2))
        print(f"| {name}, {SETTINGS[name].rows:,} | {' | '.join(cells)} |", flush=True)
