"""Large tables start from a fit to some of their rows, which must not change the answer."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import fit
from tests.support import simulated


@pytest.mark.parametrize("arrangement", ["as drawn", "sorted", "a level that the start misses"])
@pytest.mark.parametrize(("method", "peer"), [("logit", sm.Logit), ("probit", sm.Probit)])
def test_the_fit_is_that_of_plain_statsmodels(method, peer, arrangement):
    frame = simulated(0, 110_000)
    if arrangement == "sorted":
        frame = frame.sort_values(["y", "a"])
    elif arrangement != "as drawn":
        frame.loc[1:4, ["g", "y"]] = [["s", 0], ["s", 1], ["s", 1], ["s", 0]]
    matrix = sm.add_constant(pd.get_dummies(frame[["a", "b", "g"]], drop_first=True, dtype=float))
    expected = peer(frame.y, matrix).fit(disp=False, tol=1e-12)
    found = fit(frame, "y ~ a + b + g", method=method).coefficients
    assert found[["estimate", "se"]].to_numpy() == pytest.approx(
        np.c_[expected.params, expected.bse], rel=1e-8
    )
