"""No picture grows with the rows, the levels or the length of names."""

import json

import numpy as np
import pandas as pd

from core.charts.curves import curve_plot
from core.charts.cutoffs import gains_plot
from core.charts.explore import correlation_chart, density_chart
from core.evaluate.assessment import assess
from core.evaluate.decision import Decision
from core.explore.correlations import MOST_COLUMNS
from core.explore.view import view_of
from core.model.specifying import specify
from core.predict.contributions import Breakdown
from core.predict.training_summary import TrainingSummary
from core.table.outcome import MOST_CLASSES
from core.table.split import RandomSplit
from core.table.table import Table
from core.web.cutoff import cutoff_data
from core.web.what_if import what_if_data
from tests.support import simulated

MOST_BYTES = 300_000
ROWS = np.arange(20_000)
TABLE = Table.from_frame(simulated(1, len(ROWS)).assign(site=ROWS % 140, grade=ROWS % MOST_CLASSES))


def test_eight_models_curves_and_counts():
    scores = dict.fromkeys("ABCDEFGH", assess(TABLE, specify(TABLE, "y ~ a + b")[0], RandomSplit()).scores)
    colours = dict.fromkeys(scores, 0)
    assert len(curve_plot("roc", scores, colours, 0.5).to_json()) < MOST_BYTES
    assert len(json.dumps(cutoff_data(scores, colours, "y", 0.5))) < MOST_BYTES


def test_densities_of_many_classes():
    assert len(density_chart(view_of(TABLE, "grade"), "a").to_json()) < MOST_BYTES


def test_correlations_of_survey_questions():
    names = [f"{at}. {'How far do you agree? ' * 10}" for at in range(MOST_COLUMNS)]
    assert len(correlation_chart(pd.DataFrame(0.3, names, names)).to_json()) < MOST_BYTES


def test_the_calculator_with_an_interval_from_many_coefficients():
    model = assess(TABLE, specify(TABLE, "y ~ a + factor(site)")[0]).model
    training = TrainingSummary.of(model)
    sent = what_if_data({"A": Breakdown.of(model.scoring, training)}, training.inputs, {"A": 0}, 0.5)
    assert sent["models"][0]["reach"] and len(json.dumps(sent)) < MOST_BYTES


def test_thirty_weighted_models_with_values_leave_room_for_the_charts_below():
    table = Table.from_frame(TABLE.frame.assign(w=1 + ROWS % 7 / 3, v=np.sqrt(ROWS) * 37))
    fitted = assess(table, specify(table, "y ~ a + b", sampling_weights="w")[0], RandomSplit())
    scores = {str(at): dict(fitted.scores) for at in range(30)}
    colours, decision = dict.fromkeys(scores, 0), Decision(gain_tp=1, case_value="v")
    folded, shown = (
        cutoff_data(scores, colours, "y", 0.5, decision=decision, unfolded={"models": unfolded})
        for unfolded in (False, True)
    )
    assert len(json.dumps(folded)) < MOST_BYTES / 2 and len(json.dumps(shown)) < 2 * MOST_BYTES
    tested = {name: sets["test"] for name, sets in scores.items()}
    charts = [gains_plot(kind, tested, colours, 0.5) for kind in ("gains", "lift")]
    assert sum(len(chart.to_json()) for chart in charts) < MOST_BYTES
    assert {chart.data[-3].x[-1] for chart in charts} == {1}
    exact, packed = (model["rows"][1]["tp"] for model in shown["models"][:2])
    unpacked = np.cumsum(list(map(int, packed["changes"].split()))) / packed["parts"] * packed["scale"]
    assert np.allclose(unpacked, exact, rtol=0, atol=0.001)
