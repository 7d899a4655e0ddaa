"""Do a random-intercept model's 95% intervals cover, and do its tests keep their level, with few groups too?

Run `python -m benchmarks.coverage.random_intercepts [--samples 400] [--seed 1]`.
"""

import argparse
from functools import cache

import numpy as np
import pandas as pd
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

from core import fit
from core.compare.pairs import tested_pair
from core.infer.group_variation import group_variation
from core.infer.marginal_effects import marginal_effects

# Groups, their mean size, their SD, and how many predictors describe whole groups.
SETTINGS = ((6, 40, 1, 1), (10, 30, 1, 1), (10, 30, 0.3, 1), (20, 15, 1, 5), (50, 8, 1, 1), (150, 6, 3, 1))
INTERCEPT, SLOPE = -0.5, 0.5


@cache
def averaged(log_odds: float, sd: float) -> float:
    return float(quad(lambda z: expit(log_odds + sd * z) * norm.pdf(z), -8, 8)[0])


def one_sample(
    random: np.random.Generator, groups: int, size: int, sd: float, between: int
) -> dict[str, bool]:
    """`x` varies within the groups. `arm` and the other predictors of whole groups have no effect."""
    group = np.arange(groups).repeat(random.integers(size // 2, size * 3 // 2 + 1, groups))
    own = sd * random.normal(size=groups)
    others = {f"z{at}": random.normal(size=groups)[group] for at in range(1, between)}
    frame = pd.DataFrame({"arm": group % 2, "x": random.integers(2, size=len(group)), **others, "g": group})
    frame["y"] = (random.random(len(group)) < expit(INTERCEPT + SLOPE * frame.x + own[group])).astype(int)
    rest = " + ".join(["x", *others, "(1 | g)"])
    model, smaller = fit(frame, f"y ~ arm + {rest}"), fit(frame, f"y ~ {rest}")
    arm, x = model.coefficients.iloc[1], model.coefficients.iloc[2]
    spread = group_variation(model)
    new, known = (model.predict(frame.head(1).assign(x=0, g=name)).iloc[0] for name in (-1, 0))
    return {
        "between groups": arm.ci_low <= 0 <= arm.ci_high,
        "(by z)": abs(arm.statistic) <= norm.ppf(0.975),
        "its likelihood ratio": tested_pair([smaller.assessment, model.assessment], 0, 1).lr_p >= 0.05,
        "within groups": x.ci_low <= SLOPE <= x.ci_high,
        "SD": spread.low <= sd <= spread.high,
        "margin": (margin := marginal_effects(model)[0]).low <= 0 <= margin.high,
        "new group": new.ci_low <= averaged(INTERCEPT, sd) <= new.ci_high,
        "known group": known.ci_low <= expit(INTERCEPT + own[0]) <= known.ci_high,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--samples", type=int, default=400)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for at, (groups, size, sd, between) in enumerate(SETTINGS):
        random = np.random.default_rng([options.seed, at])
        found = pd.DataFrame(one_sample(random, groups, size, sd, between) for _ in range(options.samples))
        shares = ", ".join(f"{name} {share:.1%}" for name, share in found.mean().items())
        print(f"{groups} groups of about {size}, SD {sd}, {between} between: {shares}", flush=True)


if __name__ == "__main__":
    main()
