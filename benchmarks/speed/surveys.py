"""A stratified cluster survey, against R's survey."""

from collections.abc import Iterator

import numpy as np

from core import fit

from . import tables
from .measuring import Row, faster, in_r, in_turn, scratch, timed


def survey_fit() -> Iterator[Row]:
    frame, random = tables.numeric(100_000, 10), np.random.default_rng(1)
    formula = f"y ~ {' + '.join(frame.columns[:-1])}"
    frame = frame.assign(
        stratum=random.integers(50, size=len(frame)),
        psu=random.integers(4, size=len(frame)),
        weight=random.lognormal(size=len(frame)),
    )
    # R's time leaves out making the design, and ours does not.
    design = "s <- svydesign(~psu, strata = ~stratum, weights = ~weight, data = d, nest = TRUE)"
    ours = timed(
        lambda: fit(frame, formula, sampling_weights="weight", cluster="psu", strata="stratum").coefficients
    )
    with scratch() as folder:
        theirs = in_r(frame, folder, f"svyglm({formula}, s, family = quasibinomial)", design, "survey")
        medians = in_turn({"ours": ours, "R's `svyglm`": theirs}, 5)
    yield faster("A survey of 200 clusters in 50 strata, 100,000 × 10", medians, "R's `svyglm`", 2)
