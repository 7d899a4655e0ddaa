"""A user's labels stay apart, and stay as they were typed."""

import numpy as np
import pytest

from core import fit
from core.charts.axes import ratio_ticks, wrapped_apart
from core.charts.diagnosis import check_figures
from core.charts.model import forest_plot, response_plot
from core.charts.subgroups import subgroup_plot
from core.diagnose.diagnosis import diagnose
from core.evaluate.curves import Interval
from core.evaluate.response import response_to
from tests.support import simulated


@pytest.mark.parametrize("padding", [1, 9])
def test_levels_that_differ_only_in_the_middle_keep_their_own_places(padding):
    levels = [
        f"{'household income of ' * padding}{at}0,000{' a year before tax' * padding}" for at in range(3)
    ]
    frame = simulated(1, 600)[["y"]].assign(
        g=np.resize(levels, 600), h=np.resize(levels, 600).repeat(2)[:600]
    )
    model = fit(frame, "y ~ g + h")
    check = diagnose(model.assessment).checks["interactions"]
    (figure,) = check_figures(check, model, "#3B7DDD").values()
    assert len(set(figure.layout.xaxis.categoryarray)) == 3


def test_a_long_label_is_shown_from_where_it_differs():
    levels = [f"Household income of {amount} dollars a year before tax" for amount in ("10,000", "20,000")]
    assert wrapped_apart(["None", *levels], 20, 1) == ["None", "…10,000 do…efore tax", "…20,000 do…efore tax"]


@pytest.mark.parametrize("texts", [["a" * 40, "a" * 41, "a" * 42], ["a  b" + "c" * 40, "a b" + "c" * 40]])
def test_labels_that_hardly_differ_stay_apart(texts):
    assert len(set(wrapped_apart(texts, 16))) == len(texts)


def test_a_level_has_one_label_of_its_own_whatever_the_reference():
    levels = [f"{'income of ' * 9}{at}0,000{' a year' * 12}" for at in range(3)]
    frame = simulated(1, 300)[["y"]].assign(g=np.resize(levels, 300))
    model = fit(frame, "y ~ g", reference={"g": levels[2]}).assessment.model
    fitted, observed = response_plot(model, response_to(model, "g"), 0).data
    rates = frame.groupby("g").y.mean()
    for trace in (fitted, observed):
        drawn = {label[:7]: height for label, height in zip(trace.x, trace.y, strict=True)}
        assert drawn == pytest.approx({f"…{at}0,000": rate for at, rate in enumerate(rates)})
    assert len(set(forest_plot(model, 0).layout.yaxis.ticktext)) == 2


def test_a_subgroup_axis_is_escaped_once():
    figure = subgroup_plot({"a": Interval(0.5, 0.4, 0.6)}, 0.5, "Predicted <=50K", 0)
    assert figure.layout.xaxis.title.text == "Predicted &lt;=50K"


def test_a_legend_holds_a_survey_question_whole():
    question = "Extraversion (Eysenck Personality Inventory)"
    frame = simulated(1, 300)[["y"]].assign(x=np.arange(300), **{question: np.resize(["low", "high"], 300)})
    model = fit(frame, f"y ~ x * `{question}`").assessment.model
    figure = response_plot(model, response_to(model, "x"), 0)
    names = {trace.name.replace("<br>", " ") for trace in figure.data if trace.name}
    assert {f"{question} = low", f"{question} = high"} <= names


def test_huge_ratios_have_short_ticks():
    assert ratio_ticks(np.log([1, 2e15]))["ticktext"] == ["1", "1000", "1e6", "1e9", "1e12", "1e15"]
