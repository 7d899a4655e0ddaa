"""One mistyped year, which takes a row's probabilities to 0 and 1."""

import warnings

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.export.code import script
from core.table.split import ColumnSplit
from tests.export.code.analyses import Analysis
from tests.export.code.running import assert_same, run_python


def visits(seed, day, side="train"):
    """The mistyped row has the outcome that its day predicts."""

    def write(folder):
        random, n = np.random.default_rng(seed), 200
        days, a = random.integers(0, random.choice([60, 400]), n), random.normal(size=n)
        latent = (days - days.mean()) / days.std() + a + random.logistic(size=n)
        latent[5] = 9 if day > "2020" else -9
        frame = pd.DataFrame(
            {
                "day": (pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")).strftime("%Y-%m-%d"),
                "a": a.round(3),
                "g": random.choice(["p", "q"], n),
                "y": (latent > 0) * 1,
                "grade": np.digitize(latent, [-0.7, 0.7]),
                "w": random.integers(1, 4, n),
                "side": np.where(np.arange(n) % 4, "train", "test"),
            }
        )
        frame.loc[5, ["day", "side"]] = day, side
        frame.to_csv(folder / "visits.csv", index=False)
        return folder / "visits.csv"

    return write


def assessed(folder, file, formula, **options):
    return Analysis(formula, options, ColumnSplit("side"), file=file).run(folder)[1]


def test_a_weighted_fit_is_that_of_r(tmp_path):
    with warnings.catch_warnings(action="error"):
        model = assessed(tmp_path, visits(0, "1930-01-01"), "y ~ day * g", weights="w").model
        assessed(tmp_path, visits(0, "1930-01-01"), "y ~ ns(day, 3)", weights="w")
    # glm(y ~ day * g, binomial, train, weights = w, epsilon = 1e-14), with the days as numbers
    found = model.coefficients
    assert list(found.estimate) == pytest.approx([-141.6693, 7.683347e-3, -16.09964, 8.569657e-4], rel=1e-6)
    assert list(found.se) == pytest.approx([29.266706, 0.001585860, 43.359396, 0.002346864], rel=1e-6)


@pytest.mark.parametrize(
    ("formula", "side", "options"),
    [
        ("y ~ poly(day, 2) + a", "train", {}),
        ("grade ~ day + a", "train", {"method": "multinomial"}),
        ("grade ~ day + a", "train", {"method": "multinomial", "weights": "w"}),
        ("grade ~ day + a", "test", {"method": "multinomial"}),
    ],
)
def test_a_python_script_reaches_the_same_numbers(tmp_path, formula, side, options):
    assessment = assessed(tmp_path, visits(1, "2110-01-01", side), formula, **options)
    assert_same(run_python(script("python", assessment), tmp_path), assessment)


@pytest.mark.parametrize(
    ("language", "method"), [("r", "multinomial"), ("r", "ordinal"), ("python", "ordinal")]
)
def test_a_curve_that_a_script_would_not_find_is_refused(tmp_path, language, method):
    assessment = assessed(tmp_path, visits(0, "1930-01-01"), "grade ~ ns(day, 3)", method=method)
    with pytest.raises(InputError, match="far from the rest"):
        script(language, assessment)
