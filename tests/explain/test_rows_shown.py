from dataclasses import replace

from core.evaluate.assessment import assess
from core.explain.rows_shown import fitted_rows, scored_rows
from core.samples import open_sample
from tests.pages.session import Session


def test_the_rows_fitted_and_the_rows_scored_are_told_apart():
    workspace = open_sample("diabetes")
    found = {
        model.name: assess(workspace.table, model.spec, workspace.split) for model in workspace.models[2:]
    }
    assert fitted_rows(found) == "Diabetes. “Six” and “Five”: fitted to 538 training rows."
    assert scored_rows(found, {"Six": {"test": found["Six"].test}}) == "Diabetes. “Six”: on 230 test rows."


def test_a_real_prevalence_is_named():
    workspace = open_sample("mortgage")
    found = {"A": assess(workspace.table, replace(workspace.active.spec, prevalence=0.02))}
    assert "30 rows; probabilities are at a real prevalence of 2.0%" in fitted_rows(found)
    assert "prevalence of 2.0%" in scored_rows(found, {"A": found["A"].scores})


def test_the_charts_of_a_model_of_several_classes_name_their_rows():
    session = Session(open_sample("housing"))
    for page in ("explore", "model", "cutoff", "roc"):
        for chart in session.go(page).app.get("plotly_chart"):
            assert "1,681" in chart.proto.config
