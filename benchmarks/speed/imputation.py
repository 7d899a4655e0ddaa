"""Multiple imputation with pooling, against R's mice at its defaults."""

from collections.abc import Iterator

import numpy as np

from core import fit

from . import tables
from .measuring import Row, faster, in_r, in_turn, scratch, timed


def against_mice() -> Iterator[Row]:
    frame = tables.numeric(10_000, 15)
    gaps = np.random.default_rng(1).random(frame.shape) < 0.1
    frame = frame.mask(gaps & (frame.columns != "y"))
    formula = f"y ~ {' + '.join(frame.columns[:-1])}"
    pooled = f"pool(with(mice(d, 20, printFlag = FALSE), glm({formula}, binomial)))"
    with scratch() as folder:
        contestants = {
            "ours": timed(lambda: fit(frame, formula, impute=20).coefficients),
            "R's `mice`": in_r(frame, folder, pooled, package="mice"),
        }
        medians = in_turn(contestants, 1)  # R takes most of a minute
    yield faster("20 imputations, pooled, 10,000 × 15 with 10% missing", medians, "R's `mice`", 3)
