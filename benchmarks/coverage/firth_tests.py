"""How often does the test of a whole model reject when no predictor matters, with few events?

Run `python -m benchmarks.coverage.firth_tests [--samples 1000] [--seed 1]`.
"""

import argparse

import numpy as np
import pandas as pd

from core import fit

# Rows, predictors, the event's rate, and whether the predictors are 0/1.
SETTINGS = (
    (20, 1, 0.5, False),
    (20, 3, 0.5, False),
    (30, 5, 0.3, False),
    (40, 4, 0.15, True),
    (200, 5, 0.03, True),
)


def rejections(setting: tuple[int, int, float, bool], samples: int, seed: int) -> np.ndarray:
    """The shares for Firth's penalised test and the ordinary one."""
    rows, width, rate, binary = setting
    random, rejected = np.random.default_rng([seed, rows, width]), []
    while len(rejected) < samples:
        values = random.random((rows, width)) < 0.2 if binary else random.normal(size=(rows, width))
        frame = pd.DataFrame(values, dtype=float).add_prefix("x").assign(y=1 * (random.random(rows) < rate))
        if frame.nunique().min() > 1:
            models = (fit(frame, "y ~ .", method=method) for method in ("firth", "logit"))
            rejected.append([model.measures["lr_p"] < 0.05 for model in models])
    return np.mean(rejected, axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for setting in SETTINGS:
        penalised, ordinary = rejections(setting, options.samples, options.seed)
        rows, width, rate, _ = setting
        print(f"{rows} × {width}, {rate:.0%} events: penalised {penalised:.1%}, ordinary {ordinary:.1%}")


if __name__ == "__main__":
    main()
