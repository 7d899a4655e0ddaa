"""`ns(x, k)` is R's: its knots, its columns, and its coefficients under their names."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.design.coding import learn_coding
from core.design.terms import Variable
from core.errors import InputError
from tests.support import DATA

R = json.loads(Path(__file__).with_name("splines.json").read_text())
BIRTHS = pd.read_csv(DATA / "birthweight.csv").assign(
    count=lambda f: (f.index + 1) % 4,
    share=lambda f: 1 + (f.index + 1) % 7 / 2,
    capped=lambda f: f.age.clip(20, 27),
    heaped=lambda f: f.age.mask(f.age.between(20, 25), 22),
    flipped=lambda f: -f.ftv,
)


def spline_of(values, df):
    column = pd.Series(values, dtype=float)
    return learn_coding(Variable("x", "ns", df), column, np.ones(len(column)), False, None)


@pytest.mark.parametrize("case", R["bases"], ids="{0[column]}, {0[df]}".format)
def test_knots_and_columns_inside_and_beyond_the_range(case):
    coding = spline_of(BIRTHS[case["column"]], case["df"])
    assert coding.knots == pytest.approx(case["knots"])
    found = np.column_stack(coding.columns(pd.Series(case["x"], dtype=float)))
    np.testing.assert_allclose(found, case["rows"], 1e-10, 1e-10)


@pytest.mark.parametrize("case", R["models"], ids="{0[formula]}".format)
def test_coefficients_and_predictions(case):
    model = fit(BIRTHS, case["formula"], event="Yes", **case["options"])
    wanted = pd.Series(case["estimates"], dtype=float)
    assert [parameter.name for parameter in model.parameters] == list(wanted.index)
    np.testing.assert_allclose(model.estimates, wanted, 1e-6)
    np.testing.assert_allclose(model.predict(pd.DataFrame(R["new"])).log_odds, case["log_odds"], 1e-6)


@pytest.mark.parametrize("seed", range(5))
def test_the_columns_do_not_depend_on_the_unit(seed):
    random = np.random.default_rng(seed)
    values, df = random.lognormal(sigma=4, size=60), int(random.integers(1, 21))
    first, *others = (
        spline_of(values * unit, df).columns(pd.Series(values * unit)) for unit in (1, 1e-120, 1e120)
    )
    np.testing.assert_allclose(others, [first, first], 0, 1e-12)


def test_knots_that_all_fall_on_an_extreme_are_refused_as_in_r():
    with pytest.raises(InputError, match="all fall on it"):
        spline_of([0] * 50 + [1, 2, 3, 4], 3)
