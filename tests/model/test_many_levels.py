"""Large designs keep their factors as codes, which must not change any answer."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from core import fit
from core.design import factoring
from core.numerics import factored, firth_maxima
from core.numerics.blockwise import gram, root_of, row_variances
from core.numerics.factored import FactoredMatrix, linear_predictors


def table(seed: int, rows: int = 1_500) -> pd.DataFrame:
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(size=rows), "time": 1.7e9 + 1e5 * random.normal(size=rows)})
    log_odds = frame.a / 2
    for name, count in (("g", 8), ("h", 3), ("k", 2)):
        codes = random.integers(count, size=rows)
        frame[name] = [f"{name}{code}" for code in codes]
        log_odds += random.normal(0, 0.4, count)[codes]
    frame["number"] = frame.g.str[1].astype(int)
    frame["coarse"] = np.where(frame.number < 3, "low", "high")
    frame["close"] = frame.number + 1e-7 * random.normal(size=rows)
    return frame.assign(n=random.integers(1, 4, rows), y=(random.random(rows) < expit(log_odds)).astype(int))


@pytest.fixture
def always_factored(monkeypatch):
    monkeypatch.setattr(factoring, "_FEWEST_CELLS", 0)
    monkeypatch.setattr(factoring, "_FEWEST_DUMMIES", 1)
    monkeypatch.setattr(factored, "_BLOCK_ROWS", 700)
    monkeypatch.setattr(firth_maxima, "_ALWAYS", 0)


@pytest.mark.usefixtures("always_factored")
@pytest.mark.parametrize("terms", ["g", "a + g + h + k", "g * h + a:k", "h:k + time", "number + g + coarse"])
def test_every_product_is_that_of_the_matrix_written_out(terms):
    model, random = fit(table(0), f"y ~ {terms}"), np.random.default_rng(0)
    matrix = model.problem.working
    assert isinstance(matrix, FactoredMatrix)
    plain = model.problem.basis.working(model.design.matrix(model.frame_of(model.cases)))
    weight, square = random.random(len(plain)), np.cov(random.normal(size=(plain.shape[1], 50)))
    root = root_of(matrix[few := np.arange(5)])
    for found, expected in (
        (matrix.array, plain),
        (matrix @ square, plain @ square),
        (weight @ matrix, weight @ plain),
        (plain.T @ matrix, plain.T @ plain),
        (gram(matrix, weight), plain.T * weight @ plain),
        (row_variances(matrix, square), np.diag(plain @ square @ plain.T)),
        (root.T @ root, plain[few].T @ plain[few]),
        (
            linear_predictors(matrix, np.r_[few, 9, 2], square[:2], [5, 2]),
            np.r_[plain[few] @ square[0], plain[[9, 2]] @ square[1]],
        ),
    ):
        np.testing.assert_allclose(found, expected, atol=1e-9)


@pytest.mark.usefixtures("always_factored")
def test_folds_write_no_dummy_out():
    model = fit(table(0), "y ~ a + g + h")
    vars(model.problem.working).pop("array", None)  # statsmodels needed it for so small a table
    assert "cross_validated" in model.performance
    assert "array" not in vars(model.problem.working)


@pytest.mark.parametrize(
    ("terms", "separated", "options"),
    [
        ("a + time + g * k + h", None, {"weights": "n"}),
        ("g + number + coarse + h", None, {}),
        ("coarse + number + g", None, {"ci": "profile"}),
        ("g + close", None, {}),
        ("a + g + h", None, {"method": "probit", "se": "HC3"}),
        ("a + g + h", "z", {}),
        ("a + g + h", "a rare reference", {}),
    ],
)
def test_the_fit_is_that_of_the_matrix_written_out(request, terms, separated, options):
    frame = table(1)
    if separated:
        frame.loc[:2, ["g", "y"]] = separated, 0
    expected = fit(frame, f"y ~ {terms}", **options)
    columns = ["estimate", "se", "statistic", "ci_low", "ci_high"]
    numbers, performance = expected.coefficients[columns], expected.performance
    assert not isinstance(expected.problem.working, FactoredMatrix)
    request.getfixturevalue("always_factored")
    found = fit(frame, f"y ~ {terms}", **options)
    assert isinstance(found.problem.working, FactoredMatrix) == ("close" not in terms)
    assert found.notices == expected.notices
    assert found.estimate.library == expected.estimate.library
    assert found.estimate.log_likelihood == pytest.approx(expected.estimate.log_likelihood, abs=1e-8)
    np.testing.assert_allclose(found.coefficients[columns], numbers, rtol=1e-6, atol=1e-7)
    np.testing.assert_allclose(found.performance.loc["brier"], performance.loc["brier"], rtol=1e-7)


def many_levels(rows: int) -> pd.DataFrame:
    frame = table(2, rows)
    return frame.assign(town=[f"t{at % 29:02}" for at in range(rows)])


def test_a_long_table_has_the_fit_of_statsmodels_and_its_dummies_are_never_written():
    frame = many_levels(210_000)
    model = fit(frame, "y ~ a + town")
    matrix = sm.add_constant(pd.get_dummies(frame[["a", "town"]], drop_first=True, dtype=float))
    peer = sm.Logit(frame.y, matrix, check_rank=False)
    assert np.abs(peer.score(model.estimates)).max() < 1e-6
    errors = np.sqrt(np.linalg.inv(-peer.hessian(model.estimates)).diagonal())
    np.testing.assert_allclose(model.coefficients.se, errors, rtol=1e-8)
    assert 0 < model.measures["r2_surrogate"] < 1
    assert "array" not in vars(model.problem.working)


@pytest.mark.parametrize("level", ["a", "z"])
@pytest.mark.parametrize("rows", [1, 3, 2_000])
def test_a_pure_level_is_found_in_a_long_table(level, rows):
    frame = many_levels(40_000)
    frame.loc[: rows - 1, ["town", "y"]] = level, 1
    (notice,) = fit(frame, "y ~ h + town").notices
    assert notice.columns == ("town",)
    assert f"of {rows:,} row" in notice.message
