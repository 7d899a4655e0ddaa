"""A random-intercept model, against R's lme4."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import expit

from core import fit

from .measuring import Row, faster, in_r, in_turn, scratch, timed

ROWS, GROUPS = 100_000, 5_000


def against_glmer() -> Iterator[Row]:
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(ROWS, 5)), columns=[f"x{at}" for at in range(1, 6)])
    group = random.integers(GROUPS, size=ROWS)
    log_odds = -0.5 + frame.to_numpy() @ [0.5, 0.3, 0, 0.2, -0.4] + random.normal(size=GROUPS)[group]
    frame = frame.assign(g=group, y=(random.random(ROWS) < expit(log_odds)).astype(int))
    formula = "y ~ x1 + x2 + x3 + x4 + x5 + (1 | g)"
    with scratch() as folder:
        contestants = {
            "ours": timed(lambda: fit(frame, formula).coefficients),
            "`glmer(nAGQ = 25)`": in_r(
                frame, folder, f"glmer({formula}, d, binomial, nAGQ = 25)", package="lme4"
            ),
            "`glmer`'s default": in_r(frame, folder, f"glmer({formula}, d, binomial)", package="lme4"),
        }
        medians = in_turn(contestants, 1)  # R takes a minute or more
    for peer, times in (("`glmer(nAGQ = 25)`", 5), ("`glmer`'s default", 1)):
        yield faster("Random intercepts, 100,000 × 5 in 5,000 groups", medians, peer, times)
