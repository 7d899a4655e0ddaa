"""Do a conditional logistic model's 95% intervals cover, whatever the sets' make-up?

Run `python -m benchmarks.coverage.matched [--samples 1000] [--seed 1]`.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit

from core.model.fitting import divide, fit_model
from core.model.separation import SeparatedError
from core.model.specifying import specify
from core.table.table import Table

TRUTH = np.array([0.8, 0.5])
# Sets, the rows in each, and its cases; None lets their number vary, from none to all.
SETTINGS = ((50, 2, 1), (200, 2, 1), (80, 5, 1), (40, 6, 2), (60, 5, None), (5, 200, None))


def study(random: np.random.Generator, sets: int, size: int, cases: int | None) -> pd.DataFrame:
    """Each set has its own risk, which goes with its exposure: what matching is there to remove."""
    parts, found = [], 0
    while found < sets:
        risk = random.normal(size=(4 * sets, 1))
        exposed = random.random((4 * sets, size)) < expit(risk - 0.5)
        z = random.normal(risk / 2, size=exposed.shape)
        y = random.random(exposed.shape) < expit(risk - 1 + TRUTH[0] * exposed + TRUTH[1] * z)
        kept = slice(None) if cases is None else y.sum(axis=1) == cases
        parts.append(np.stack([y, exposed, z], axis=2)[kept])
        found += len(parts[-1])
    frame = pd.DataFrame(np.concatenate(parts)[:sets].reshape(-1, 3), columns=["y", "exposed", "z"])
    return frame.assign(set=np.repeat(np.arange(sets), size))


def coverage(setting: tuple[int, int, int | None], samples: int, seed: int) -> tuple[np.ndarray, int]:
    """The share of each coefficient's intervals that hold its true value, and the samples refused."""
    random, covered = np.random.default_rng([seed, *setting[:2]]), []
    for _ in range(samples):
        table = Table.from_frame(study(random, *setting))
        spec, _ = specify(table, "y ~ exposed + z + strata(set)")
        try:
            # As a refit it skips statsmodels, which gives the same numbers more slowly.
            found = fit_model(table, spec, divide(table, spec, None)[0], is_refit=True).inference
        except SeparatedError:
            continue
        covered.append((found.low <= TRUTH) & (found.high >= TRUTH))
    return np.mean(covered, axis=0), samples - len(covered)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for sets, size, cases in SETTINGS:
        (exposed, z), refused = coverage((sets, size, cases), options.samples, options.seed)
        setting = f"{sets} sets of {size}, with {cases or 'any number of'} case{'s' * (cases != 1)}"
        print(f"{setting}: exposure {exposed:.1%}, number {z:.1%}, refused as separated {refused}")


if __name__ == "__main__":
    main()
