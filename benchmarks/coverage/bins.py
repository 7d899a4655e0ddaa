"""Is a binned model's AIC honest, and how often do its tests take noise for an effect?

Run `python -m benchmarks.coverage.bins [--samples 300] [--seed 1]`. A model does better on its own rows
than on new ones. AIC's penalty should match that optimism, in deviance.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.special import expit

from core.model.fitting import divide, fit_model
from core.model.specifying import specify
from core.table.table import Table

ROWS, NEW_ROWS = 1_000, 20_000
SETTINGS = (("x", 0.0), ("x", 0.7), ("g", 0.0), ("g", 0.7))  # the predictor, and its slope


def study(random: np.random.Generator, rows: int, slope: float) -> pd.DataFrame:
    """A number, the same in ten levels, and each row's true probability."""
    x = random.uniform(-2, 2, rows)
    p = expit(slope * x - 1)
    levels = np.array(list("dhajbfcieg"))[((x + 2) * 2.5).astype(int)]
    return pd.DataFrame({"x": x, "g": levels, "p": p, "y": (random.random(rows) < p).astype(int)})


def deviance(truth: pd.Series, predicted: pd.Series) -> float:
    """Of ROWS rows."""
    return -2 * ROWS * float(np.mean(truth * np.log(predicted) + (1 - truth) * np.log1p(-predicted)))


def one_sample(random: np.random.Generator, column: str, slope: float, new: pd.DataFrame) -> list[float]:
    frame = study(random, ROWS, slope)
    table = Table.from_frame(frame)
    spec, _ = specify(table, f"y ~ woe({column})")
    model = fit_model(table, spec, divide(table, spec, None)[0], is_refit=True)  # which keeps its Wald tests
    found = model.measures
    # Each is taken from the true model's, which removes most of the samples' noise.
    loss = deviance(new.p, model.predict(new[[column]]).probability) - deviance(new.p, new.p)
    gain = deviance(frame.y, frame.p) - found["deviance"]
    return [
        loss + gain,
        found["aic"] - found["deviance"],
        found["lr_p"] < 0.05,
        model.coefficients.p[1] < 0.05,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)
    print("| Predictor | Slope | Optimism | AIC's penalty | Likelihood ratio p < 0.05 | Wald p < 0.05 |")
    print("| --- | --- | --- | --- | --- | --- |")
    for column, slope in SETTINGS:
        new = study(random, NEW_ROWS, slope)
        means = np.mean([one_sample(random, column, slope, new) for _ in range(options.samples)], axis=0)
        kind = "A number" if column == "x" else "Ten levels"
        print(f"| {kind} | {slope:g} | {means[0]:.1f} | {means[1]:.1f} | {means[2]:.1%} | {means[3]:.1%} |")


if __name__ == "__main__":
    main()
