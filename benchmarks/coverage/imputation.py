"""Do pooled 95% intervals cover, and does imputation leave pure noise looking like noise?

Run `python -m benchmarks.coverage.imputation [--samples 400] [--seed 1] [SETTING ...]`.

About 40% of the rows lack `x`, more often with the event and with a high `z`, so the complete rows
mislead. Each line gives the bias and coverage of every slope, and of a D1 test of a true null.
"""

import argparse
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from core import fit
from core.arrays import Floats
from core.infer.terms import term_tests

ROWS, IMPUTATIONS = 500, 5


def _normal(random: Generator, z: Floats) -> Floats:
    return 0.6 * z + 0.8 * random.normal(size=len(z))


@dataclass(frozen=True)
class Setting:
    x: Callable[[Generator, Floats], Floats] = _normal
    term: str = ""  # a third, with its values and coefficient
    values: Callable[[Floats, Floats], Floats] = lambda x, z: 0 * x
    slope: float = 0.0
    binary_z: bool = False
    gaps_in_z: bool = False


SETTINGS = {
    "normal": Setting(),
    "two-gaps": Setting(gaps_in_z=True),
    "interaction": Setting(term="x:z", values=lambda x, z: x * z, slope=0.8),
    "square": Setting(term="I(x^2)", values=lambda x, z: x**2, slope=0.5),
    "skewed": Setting(lambda random, z: np.exp(0.4 * z + 0.5 * random.normal(size=len(z)))),
    "half-zeros": Setting(lambda random, z: np.maximum(0.6 * z + random.normal(size=len(z)), 0).round(1)),
    "binary": Setting(lambda random, z: 1.0 * (random.random(len(z)) < expit(z))),
    "tied": Setting(binary_z=True),
}


def coverage(setting: Setting, samples: int, seed: int) -> str:
    random, found, kept = np.random.default_rng(seed), [], []
    truth = np.array([0.7, 0.4, *[setting.slope] * bool(setting.term)])
    names = ["x", "z", *[setting.term] * bool(setting.term)]
    for sample in range(samples):
        z = random.normal(size=ROWS)
        z = 1.0 * (z > 0) if setting.binary_z else z
        x = setting.x(random, z)
        y = random.random(ROWS) < expit(-0.5 + 0.7 * x + 0.4 * z + setting.slope * setting.values(x, z))
        frame = pd.DataFrame({"y": 1 * y, "x": x, "z": z, "noise": random.choice(list("abc"), ROWS)})
        seen = 0 if setting.gaps_in_z else 0.7 * z
        frame.loc[random.random(ROWS) < expit(-1 + y + seen), "x"] = np.nan
        for name in ("noise", *["z"] * setting.gaps_in_z):
            frame.loc[random.random(ROWS) < 0.2, name] = np.nan
        model = fit(frame, f"y ~ noise + {' + '.join(names)}", impute=IMPUTATIONS, seed=sample)
        found.append(model.coefficients.set_index("term").loc[names, ["estimate", "ci_low", "ci_high"]])
        kept.append(term_tests(model).tests[model.spec.terms[0]].p > 0.05)
    estimates, low, high = np.transpose(found, (2, 0, 1))
    covered = ((low <= truth) & (truth <= high)).mean(axis=0)
    slopes = zip(names, estimates.mean(axis=0) - truth, covered, strict=True)
    told = ", ".join(f"{name} {bias:+.3f} {share:.1%}" for name, bias, share in slopes)
    return f"{told}; D1 {np.mean(kept):.1%}"


def noise_areas(samples: int, seed: int) -> str:
    """With 40% of the cells missing, beside the same rows with none missing."""
    random, areas = np.random.default_rng(seed), []
    for _ in range(samples):
        whole = pd.DataFrame(random.normal(size=(400, 4))).add_prefix("x")
        gapped, y = whole.mask(random.random(whole.shape) < 0.4), random.integers(2, size=400)
        models = fit(gapped.assign(y=y), "y ~ .", impute=IMPUTATIONS), fit(whole.assign(y=y), "y ~ .")
        areas.append([model.performance.loc["auc", ["train", "cross_validated"]] for model in models])
    (train, folded), (whole_train, whole_folded) = np.mean(areas, axis=0)
    return (
        f"AUC {folded:.3f} cross-validated and {train:.3f} in training; "
        f"with no cell missing, {whole_folded:.3f} and {whole_train:.3f}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("settings", nargs="*", default=[*SETTINGS, "noise"], metavar="SETTING")
    parser.add_argument("--samples", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for name in options.settings:
        if name == "noise":
            print(f"{name:12}", noise_areas(options.samples // 10, options.seed), flush=True)
        else:
            print(f"{name:12}", coverage(SETTINGS[name], options.samples, options.seed), flush=True)
