"""What must not change when the data are rearranged, and what must."""

import numpy as np
import pytest
from scipy.special import expit

from core import fit
from core.evaluate.scores import Scores
from tests.support import simulated

FORMULA = "y ~ a * g + b"
TESTS = ["estimate", "se", "p", "ci_low", "ci_high"]

pytestmark = pytest.mark.parametrize("seed", range(5))


def table_of(model):
    return model.coefficients.set_index("term").sort_index()[TESTS]


def figures_of(model):
    measures = {name: value for name, value in model.measures.items() if name != "iterations"}
    return measures | Scores.of(model, model.cases).figures(0.5)


@pytest.mark.parametrize("method", ["logit", "linear", "firth"])
def test_row_order_changes_nothing(seed, method):
    frame = simulated(seed, 120)
    first, second = (
        fit(rows, FORMULA, method=method) for rows in (frame, frame.sample(frac=1, random_state=seed))
    )
    assert table_of(second).to_numpy() == pytest.approx(table_of(first).to_numpy(), rel=1e-5)
    assert figures_of(second) == pytest.approx(figures_of(first), rel=1e-6, nan_ok=True)


def test_column_order_changes_nothing(seed):
    frame = simulated(seed)
    first, second = fit(frame, "y ~ ."), fit(frame[["g", "y", "b", "a"]], "y ~ .")
    assert table_of(second).to_numpy() == pytest.approx(table_of(first).to_numpy())
    assert figures_of(second) == pytest.approx(figures_of(first))


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (864e5, 1.7e12)])
def test_rescaling_changes_only_that_coefficient(seed, scale, shift):
    frame = simulated(seed)
    first, second = fit(frame, FORMULA), fit(frame.assign(b=frame.b * scale + shift), FORMULA)
    assert table_of(second).estimate["b"] * scale == pytest.approx(table_of(first).estimate["b"])
    assert table_of(second).p.iloc[1:].to_numpy() == pytest.approx(table_of(first).p.iloc[1:].to_numpy())
    assert figures_of(second) == pytest.approx(figures_of(first))


def test_swapping_the_event_flips_the_signs(seed):
    first, second = (fit(simulated(seed), FORMULA, event=event) for event in (1, 0))
    assert table_of(second).estimate.to_numpy() == pytest.approx(-table_of(first).estimate.to_numpy())
    assert table_of(second).se.to_numpy() == pytest.approx(table_of(first).se.to_numpy())
    assert figures_of(second)["auc"] == pytest.approx(figures_of(first)["auc"])
    assert second.aic == pytest.approx(first.aic)


def test_the_estimates_solve_the_likelihood_equations(seed):
    frame = simulated(seed)
    matrix = np.column_stack([np.ones(len(frame)), frame.a, frame.b])
    residuals = frame.y - expit(matrix @ fit(frame, "y ~ a + b").coefficients.estimate)
    assert residuals @ matrix == pytest.approx(0, abs=1e-9)


def test_a_group_with_exactly_half_events_is_flagged_at_one_half(seed):
    frame = simulated(seed, 60).assign(g=["p"] * 20 + ["q"] * 40, y=[1] * 3 + [0] * 17 + [0, 1] * 20)
    model = fit(frame.sample(frac=1, random_state=seed), "y ~ g")
    counts = Scores.of(model, model.cases).thresholds.at(0.5)
    assert (counts.tp, counts.fp) == (20, 20)
