"""Do the 95% intervals of adjusted probabilities, risk ratios and risk differences cover the population's
values, and do Holm's pairs find a false difference in at most 5% of samples?
A second table repeats the risk difference beside a correlated predictor.

Run `python -m benchmarks.coverage.margins [--samples 1000] [--seed 1]`.
"""

import argparse
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr

from core import fit
from core.infer.changes import Choices
from core.infer.pairwise import pairwise
from core.infer.predictor import predictors_of
from core.infer.probabilities import adjusted_probabilities, risk_difference, risk_ratio

EFFECT = 0.8  # of the exposure, in log-odds. The four levels of `g` have none.


class Setting(NamedTuple):
    name: str
    rows: int
    intercept: float = -1.0
    interaction: float = 0.0
    design: str = ""


SETTINGS = (
    Setting("100 rows", 100),
    Setting("500 rows", 500),
    Setting("1,000 rows, rare event", 1000, intercept=-4.0),
    Setting("500 rows, crossover interaction", 500, interaction=-1.2),
    Setting("600 rows in 30 clusters", 600, design="clusters"),
    Setting("500 rows, sampling weights", 500, design="weights"),
    Setting("200 cases and 200 controls", 400, intercept=-3.0, design="case-control"),
)


def risk(setting: Setting, exposed: Any, z: np.ndarray) -> np.ndarray:
    return np.asarray(expit(setting.intercept + EFFECT * exposed + (0.7 + setting.interaction * exposed) * z))


def population(setting: Setting) -> tuple[float, float, float]:
    """The risk with nobody exposed, with everybody exposed, and as it is."""
    z, weight = np.polynomial.hermite_e.hermegauss(60)
    without, exposed, share = risk(setting, 0, z), risk(setting, 1, z), expit(0.5 * z)
    each = without, exposed, share * exposed + (1 - share) * without
    low, high, overall = (float(np.average(one, weights=weight)) for one in each)
    return low, high, overall


def sample(setting: Setting, random: np.random.Generator) -> tuple[pd.DataFrame, dict[str, Any]]:
    """`z` confounds the exposure. Clusters share their luck, and leave each row's own risk as it is."""
    rows = setting.rows * {"weights": 4, "case-control": 15}.get(setting.design, 1)
    z, luck, cluster = random.normal(size=rows), random.normal(size=rows), np.arange(rows) % 30
    exposed = (random.random(rows) < expit(0.5 * z)).astype(int)
    if setting.design == "clusters":
        luck = np.sqrt(0.8) * luck + np.sqrt(0.2) * random.normal(size=30)[cluster]
    y = (ndtr(luck) < risk(setting, exposed, z)).astype(int)
    frame = pd.DataFrame({"y": y, "exposed": exposed, "z": z, "g": random.choice(list("abcd"), rows)})
    if setting.design == "clusters":
        return frame.assign(cluster=cluster), {"cluster": "cluster"}
    if setting.design == "weights":
        chance = np.where(y, 0.6, 0.2)
        drawn = frame.assign(w=1 / chance)[random.random(rows) < chance]
        return drawn.head(setting.rows), {"sampling_weights": "w"}
    if setting.design == "case-control":
        return frame.groupby("y").head(setting.rows // 2), {"prevalence": population(setting)[2]}
    return frame, {}


def coverage(setting: Setting, samples: int, seed: int) -> np.ndarray:
    """Of the two probabilities, their ratio and their difference; then the share with a false pair."""
    random, (low, high, _), found = np.random.default_rng([seed, setting.rows]), population(setting), []
    for _ in range(samples):
        frame, options = sample(setting, random)
        model = fit(frame, f"y ~ exposed {'*' if setting.interaction else '+'} z + g", **options)
        predictors = predictors_of(model)
        base, other = adjusted_probabilities(predictors["exposed"], ["0", "1"])
        intervals = base, other, risk_ratio(model, base, other), risk_difference(model, base, other)
        truths = low, high, high / low, high - low
        holds = [one.low <= truth <= one.high for one, truth in zip(intervals, truths, strict=True)]
        found.append([*holds, any(row.p < 0.05 for row in pairwise(predictors["g"], Choices()).rows)])
    return np.asarray(np.mean(found, axis=0))


def collinear_coverage(correlation: float, samples: int, seed: int) -> tuple[float, float]:
    """Of a risk difference from 300 rows: the share withheld, and the share that is given and misses."""
    random, found = np.random.default_rng(seed), []
    for _ in range(samples):
        x = random.normal(size=300)
        twin = correlation * x + np.sqrt(1 - correlation**2) * random.normal(size=300)
        frame = pd.DataFrame({"y": 1 * (random.random(300) < expit(0.3 * (x + twin))), "x": x, "twin": twin})
        model = fit(frame, "y ~ x + twin")
        change = risk_difference(model, *adjusted_probabilities(predictors_of(model)["x"], [-0.7, 0.7]))
        truth = expit(0.3 * (twin + 0.7)).mean() - expit(0.3 * (twin - 0.7)).mean()
        found.append((np.isnan(change.low), truth < change.low or truth > change.high))
    withheld, missed = np.mean(found, axis=0)
    return float(withheld), float(missed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    print("| Sample | Unexposed | Exposed | Risk ratio | Risk difference | Any false pair |")
    for setting in SETTINGS:
        shares = (f"{share:.1%}" for share in coverage(setting, options.samples, options.seed))
        print(f"| {setting.name} | {' | '.join(shares)} |", flush=True)
    print("\n| Correlation | Withheld | Given, and misses |")
    for correlation in (0.7, 0.9, 0.95, 0.96, 0.97, 0.98, 0.999):
        withheld, missed = collinear_coverage(correlation, options.samples, options.seed)
        print(f"| {correlation} | {withheld:.1%} | {missed:.1%} |", flush=True)


if __name__ == "__main__":
    main()
