"""Do a linear probability model's 95% intervals cover when only 5% of the rows are exposed?

Run `python -m benchmarks.coverage.linear_model [--samples 1000] [--seed 1]`.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.stats import t

from core import fit

EXPOSED = 0.05
# Rows, and the risk without and with the exposure.
SETTINGS = (
    (200, 0.05, 0.4),
    (400, 0.05, 0.4),
    (1000, 0.05, 0.4),
    (1000, 0.1, 0.2),
    (400, 0.3, 0.5),
    (200, 0.05, 0.1),
)


def coverage(rows: int, unexposed: float, exposed: float, samples: int, seed: int) -> np.ndarray:
    """The shares of the default intervals, and of the textbook ones, that hold the true difference."""
    random, covered = np.random.default_rng([seed, rows]), []
    while len(covered) < samples:
        frame = pd.DataFrame(
            {"exposed": random.random(rows) < EXPOSED, "z": random.uniform(-1, 1, rows)}, dtype=float
        )
        risk = np.where(frame.exposed, exposed, unexposed) + 0.03 * frame.z
        frame["y"] = (random.random(rows) < risk).astype(int)
        if not frame.exposed.any() or not frame.y.any():
            continue
        model = fit(frame, "y ~ exposed + z", method="linear")
        row = model.coefficients.iloc[1]
        truth, reach = exposed - unexposed, t.ppf(0.975, rows - 3) * row.se_textbook
        holds = row.ci_low <= truth <= row.ci_high
        covered.append((holds, abs(row.estimate - truth) <= reach))
    return np.mean(covered, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for rows, unexposed, exposed in SETTINGS:
        default, textbook = coverage(rows, unexposed, exposed, options.samples, options.seed)
        setting = f"{rows:,} rows, risks {unexposed:.0%} and {exposed:.0%}"
        print(f"{setting}: HC3 {default:.1%}, textbook {textbook:.1%}")


if __name__ == "__main__":
    main()
