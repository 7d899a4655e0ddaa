"""Outcomes of four classes, against R's nnet and MASS."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core import fit

from . import tables
from .measuring import Row, faster, in_r, in_turn, scratch, timed


def _race(frame: pd.DataFrame, method: str, peer: str, package: str, call: str) -> Row:
    with scratch() as folder:
        contestants = {
            "ours": timed(lambda: fit(frame, "y ~ .", method=method).coefficients),
            peer: in_r(frame, folder, call, "d$y <- factor(d$y)", package),
        }
        return faster(f"One {method} fit, 200,000 × 20, four classes", in_turn(contestants, 3), peer, 3)


def against_r() -> Iterator[Row]:
    frame = tables.numeric(200_000)
    latent = frame["x1"] - frame["x3"] / 2 + np.random.default_rng(1).logistic(size=len(frame))
    frame["y"] = np.digitize(latent, [-1.5, 0, 1])
    yield _race(frame, "multinomial", "R's `multinom`", "nnet", "multinom(y ~ ., d, trace = FALSE)")
    yield _race(frame, "ordinal", "R's `polr`", "MASS", "polr(y ~ ., d)")
