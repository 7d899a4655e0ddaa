"""Every method and kind of weight gets a sentence, a table and a picture from each check."""

import numpy as np
import pandas as pd
import pytest

from core.charts.diagnosis import check_figures
from core.diagnose.diagnosis import CHECKS
from core.evaluate.assessment import assess
from core.explain.diagnose.diagnosis import diagnosis_verdict, findings
from core.explain.diagnose.diagnosis_sheets import check_sheet
from core.workspace.workspace import Workspace
from tests.diagnose.support import diagnosed, planted
from tests.support import table

WEIGHTS = [{}, {"weights": "count"}, {"sampling_weights": "share"}, {"trials": "count"}, {"cluster": "site"}]
BINARY = [{"method": "logit"}, {"method": "probit"}]
SHRUNK = [{"method": "ridge", "penalty": 0.05}, {"method": "lasso", "penalty": 0.02}]
SEVERAL = [{"method": "multinomial"}, {"method": "ordinal"}]
OPTIONS = [
    *(method | weights for method in BINARY for weights in WEIGHTS),
    *(
        method | weights
        for method in [{"method": "linear"}, {"method": "firth"}, *SHRUNK, *SEVERAL]
        for weights in WEIGHTS[:2]
    ),
]


def shown(diagnosis):
    """Draws everything that the page draws, and fits every remedy."""
    model, lines = diagnosis.model, findings(diagnosis)
    assert {line.key for line in lines} >= set(CHECKS)
    assert diagnosis_verdict(diagnosis)
    for line in lines:
        assert "nan" not in line.sentence and "–" not in line.sentence, line.sentence
        figures = check_figures(line.check, model, "#3B7DDD")
        assert bool(figures) == (line.check.status != "skipped")
        assert all(len(figure.to_json()) < 200_000 for figure in figures.values())
        if sheet := check_sheet(line.check, model):
            assert "–" not in sheet.to_text()
        for remedy in line.check.remedies:
            spec = model.spec
            after = remedy.apply(Workspace(model.table, outcome=spec.outcome, event=spec.event))
            assert after.active.spec != spec
            assess(after.table, after.active.spec)
    return {line.key: line.check.status for line in lines}


@pytest.mark.parametrize("options", OPTIONS, ids=lambda options: " ".join(map(str, options.values())))
def test_a_bend_is_found_whatever_the_model(options):
    frame, random = planted(lambda frame: 1.2 * frame.b**2 - 1, rows=400), np.random.default_rng(2)
    frame["count"], frame["share"] = random.integers(1, 3, 400), random.uniform(500, 1500, 400)
    frame["site"] = np.arange(400) // 4
    frame.loc[:25, "a"] = np.nan
    if "trials" in options:
        frame["y"] *= frame["count"]
    if {"method": options["method"]} in SEVERAL:
        frame["y"] *= random.integers(1, 3, 400)
    statuses = shown(diagnosed(frame, **options))
    assert (statuses["linearity"], statuses["missing"]) == ("warning", "note")


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("exam_six", "passed ~ hours"),
        ("endometrial", "HG ~ NV + PI + EH"),
        ("birthweight", "low ~ 1"),
        ("birthweight", "low ~ race"),
        ("birthweight", "low ~ age:smoke"),
        ("birthweight", "low ~ ns(lwt, 3) * smoke + log(age) + poly(ftv, 2) + factor(ptl)"),
        ("diabetes_scales", "Outcome ~ . + I(year^2)"),
        ("diabetes_scales", "Outcome ~ constant"),
        ("diabetes_names", "`has diabetes?` ~ ."),
    ],
)
def test_awkward_models(name, formula):
    shown(diagnosed(table(name), formula))


def test_a_column_may_be_named_self():
    assert shown(diagnosed(planted().rename(columns={"b": "self"}), "y ~ ."))["linearity"] == "fine"


def test_a_count_of_events_is_not_said_to_equal_yes():
    found = diagnosed(table("menarche"), "Menarche ~ Age", trials="Total").checks
    assert found["events"].counts == {"not Menarche (per trial)": 1610, "Menarche (per trial)": 2308}
    assert found["linearity"].shapes[0].outcome == "Menarche (per trial)"


def test_dates_are_drawn_as_dates():
    frame = planted().assign(b=lambda frame: pd.Timestamp("2020-01-01") + pd.to_timedelta(frame.b * 99, "D"))
    found = diagnosed(frame)
    shown(found)
    shape = next(shape for shape in found.checks["linearity"].shapes if shape.column == "b")
    assert shape.curve.x.iloc[0].date() == frame.b.min().date()


def test_the_units_of_sampling_weights_do_not_matter():
    frame = planted(rows=400).assign(w=np.random.default_rng(3).uniform(1, 5, 400))
    first, second = (
        [line.sentence for line in findings(diagnosed(frame.assign(w=frame.w * unit), sampling_weights="w"))]
        for unit in (1e-3, 1e4)
    )
    assert first == second


def test_names_stay_text_in_every_chart():
    frame = planted().rename(columns={"b": "<b>%{x}"}).replace({"q": "<a href=x>"})
    found = diagnosed(frame, "y ~ .")
    for check in found.checks.values():
        for figure in check_figures(check, found.model, "#3B7DDD").values():
            assert "<b>" not in str(figure.to_dict()) and "<a " not in str(figure.to_dict())
