"""Conditional logistic regression, against R's survival."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from core import fit

from .measuring import Row, faster, in_r, in_turn, scratch, timed

SETS, PREDICTORS = 50_000, 10


def _table(size: int, cases: int) -> pd.DataFrame:
    random = np.random.default_rng(0)
    matrix = random.normal(size=(SETS * size, PREDICTORS))
    risk = matrix @ np.linspace(-0.5, 0.5, PREDICTORS) + random.gumbel(size=len(matrix))
    events = (-risk).reshape(SETS, size).argsort(axis=1).argsort(axis=1) < cases
    frame = pd.DataFrame(matrix).add_prefix("x")
    return frame.assign(set=np.repeat(np.arange(SETS), size), y=events.ravel().astype(int))


def _race(size: int, cases: int) -> Row:
    frame = _table(size, cases)
    formula = f"y ~ {' + '.join(frame.columns[:PREDICTORS])} + strata(set)"
    with scratch() as folder:
        contestants = {
            "ours": timed(lambda: fit(frame, formula).coefficients),
            "R's `clogit`": in_r(frame, folder, f"clogit({formula}, d)", package="survival"),
        }
        medians = in_turn(contestants, 3)
    work = f"{SETS:,} sets matched {cases}:{size - cases}, {PREDICTORS} predictors"
    return faster(work, medians, "R's `clogit`", 1)


def matched_sets() -> Iterator[Row]:
    yield _race(4, 1)
    yield _race(6, 2)
