"""Work that grows with the rows runs beside the page, once, and stops when it is no longer wanted."""

import gc
from dataclasses import replace

import pandas as pd
import pytest

from core.evaluate.validation import Validation
from core.explain.sheet import csv_bytes
from core.jobs import unwatched
from core.model.specifying import specify
from core.table.table import Table
from core.workspace.allowances import CACHE_VARIABLE
from core.workspace.workspace import Workspace
from tests.diagnose.support import planted
from tests.pages.long_work import EVENTUALLY, click, edit, labels, on, two_models
from tests.pages.session import Session
from ui import downloads


@pytest.mark.parametrize(
    ("target", "page", "tab", "answer"),
    [
        ("ui.results.profile_columns", "roc", "Subgroups", "AUC"),
        ("ui.results.on_shared_rows", "roc", "Curves", "on the rows they share"),
        ("core.sections.roc.curve_plot", "roc", "Curves", "Precision and recall"),
        ("ui.roc.scores.validate_externally", "roc", "External validation", "also appears as “External”"),
        ("core.sections.mistakes.misclassified", "cutoff", "Misclassified rows", "wrongly predicts"),
        ("ui.diagnose.checks.check_figures", "diagnose", None, "The numbers"),
        ("core.predict.training_summary.typical_values", "predict", "Type a case", "Predictions"),
        ("ui.predict.files.score_rows", "predict", "Score the 1 row without an outcome", "scores 1 row"),
        ("core.infer.ranking.group_tests", "model", None, "What matters most"),
        ("core.sections.comparison.compare", "compare", "Side by side", "refitted here"),
    ],
)
def test_it_can_be_cancelled_and_started_again_and_is_then_remembered(
    slowed, monkeypatch, target, page, tab, answer
):
    monkeypatch.setattr("ui.runtime.background._MOST_CELLS_AT_ONCE", 0)
    slow = slowed(target)
    second = Table.from_frame(planted(seed=7)) if "extern" in target else None
    session = on(Session(two_models(external=second), "learn"), page, tab)
    assert "Cancel" in labels(session)

    assert "was cancelled" in click(session, "Cancel", page, tab).text
    assert slow.stopped.wait(EVENTUALLY)

    slow.go.set()
    click(session, "Start again", page, tab)
    assert answer in session.text + str([expander.label for expander in session.app.expander])
    calls = slow.calls
    on(session.go("learn"), page, tab)
    assert slow.calls == calls


@pytest.mark.parametrize(
    ("page", "tab", "box", "answer"),
    [
        ("roc", "External validation", "Second file", "“later.csv” has 30 rows"),
        ("predict", "Score a file", "File to score", "scores 30 rows"),
    ],
)
def test_an_upload_is_read_while_the_user_is_on_another_page(slowed, page, tab, box, answer):
    slow = slowed("ui.uploads.read_bytes" if page == "roc" else "ui.uploads.read_new_rows")
    session = on(Session(two_models(), page), page, tab)
    session.widget("file_uploader", box).upload("later.csv", planted().head(30).to_csv(index=False).encode())
    assert "Reading the file" in on(session, page, tab).text
    session.go("learn")
    slow.go.set()
    assert answer in on(session, page, tab).text


def test_remedies_for_a_refused_model_are_looked_for_in_a_job(slowed):
    slowed("ui.remedies.remedies_for_refusal")
    frame = planted().assign(w=2.5)
    frame.loc[:3, ["g", "y"]] = "rare", 0
    table = Table.from_frame(frame)
    spec, _ = specify(table, "y ~ g", sampling_weights="w")
    session = Session(Workspace(table, outcome="y", event="1").add_model(spec), "diagnose")
    assert "cannot be fitted" in session.text
    assert "Cancel" in labels(session)


def test_a_large_download_is_written_on_request(slowed, monkeypatch):
    monkeypatch.setattr(downloads, "_CELLS_AT_ONCE", 100)
    slow, where = slowed("ui.downloads.csv_bytes"), ("cutoff", "Misclassified rows")
    session = on(Session(two_models(), "learn"), *where)
    assert not slow.calls
    assert "Writing the file" in click(session, "Download all", *where).text
    slow.go.set()
    offered = on(session, *where).app.get("download_button")
    assert any("Download all" in button.proto.label for button in offered)


def test_a_file_written_in_parts_is_the_file_written_whole(monkeypatch):
    monkeypatch.setattr(downloads, "_CELLS_AT_ONCE", 4)
    frame = pd.DataFrame({"=a": ["=a", "x,y", "=a", None, "é"], "b": [1.0, 2.0, 0.25, None, 1e-9]})
    assert downloads._csv(frame, unwatched) == csv_bytes(frame)


def with_fewer_terms(workspace):
    return workspace.edit_model(workspace.active_id, specify(workspace.table, "y ~ a")[0])


@pytest.mark.parametrize(
    ("target", "page", "tab"),
    [
        ("ui.results.assess", "diagnose", None),
        ("core.diagnose.diagnosis.check_missing", "diagnose", None),
        ("ui.compare.search.run_search", "compare", "Search"),
    ],
)
def test_editing_a_model_stops_the_work_on_the_old_one(slowed, target, page, tab):
    slow = slowed(target)
    session = on(Session(two_models(), "learn"), page, tab)
    edit(session, with_fewer_terms)
    assert not slow.stopped.is_set()
    on(session, page, tab)
    assert slow.stopped.wait(EVENTUALLY)


@pytest.mark.parametrize("target", ["ui.results.assess", "core.diagnose.diagnosis.check_missing"])
@pytest.mark.parametrize("move", ["another model", "another page"])
def test_moving_on_stops_the_work_and_coming_back_starts_it_again(slowed, target, move):
    slow, workspace = slowed(target), two_models()
    session = Session(workspace, "diagnose")
    assert not slow.stopped.is_set()
    if move == "another model":
        edit(session, lambda now: replace(now, active_id=now.models[0].id))
    on(session, "diagnose" if move == "another model" else "learn")
    assert slow.stopped.wait(EVENTUALLY)
    slow.go.set()
    edit(session, lambda _: workspace)
    assert "cancelled" not in on(session, "diagnose").text
    assert "Cancel" not in labels(session)


def test_pages_say_the_same_with_no_room_for_results(monkeypatch):
    def said():
        session = Session(two_models(), "learn")
        return [session.go(page).text for page in ("compare", "data", "cutoff", "compare")]

    usual = said()
    monkeypatch.setenv(CACHE_VARIABLE, "0.001")
    assert said() == usual


def test_switching_the_bootstrap_off_stops_it(slowed):
    slow, where = slowed("core.evaluate.optimism.bootstrapped"), ("roc", "Cross-validation")
    session = on(Session(two_models(validation=Validation(draws=5)), "learn"), *where)
    session.widget("toggle", "Correct for optimism").set_value(False)
    on(session, *where)
    assert slow.stopped.wait(EVENTUALLY)


def test_opening_other_data_stops_the_work_on_the_old(slowed):
    slow = slowed("ui.results.assess")
    session = Session(two_models(), "diagnose")
    session.app.query_params["sample"] = "mortgage"
    session.go("data")
    assert "x1" in session.workspace.table.columns
    assert slow.stopped.wait(EVENTUALLY)


def test_the_end_of_a_session_stops_its_work(slowed):
    slow = slowed("ui.results.assess")
    session = Session(two_models(), "diagnose")
    assert not slow.stopped.is_set()
    del session
    Session()  # Streamlit holds on to the last session that it served
    gc.collect()
    assert slow.stopped.wait(EVENTUALLY)


def test_the_estimates_do_not_wait_for_the_ranking(slowed):
    slowed("core.infer.ranking.group_tests")
    text = Session(two_models(), "model").text
    assert "Working out what matters most" in text
    assert "Std. error" in text
