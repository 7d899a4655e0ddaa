"""What a page's notes say of rows and prevalence is true of the figures beside them."""

import json
import re
from dataclasses import replace

import pytest
from sklearn.metrics import roc_auc_score

from core.evaluate.decision import Decision
from core.model.specifying import specify
from core.samples import open_sample
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.storage.project import read_project
from core.workspace.storage.strip_data import without_data
from tests.pages.evaluating import workspace_of
from tests.pages.session import Session
from tests.pages.tabs import on_tab
from tests.support import DATA, simulated

# The copy lacks every third row. On the others, the two models rank alike.
GAPPY = simulated(4, 300).assign(copy=lambda frame: frame.a.mask(frame.index % 3 == 0))


def explorer_data(session):
    sent = (one.proto.json for one in session.app.get("bidi_component"))
    return json.loads(next(text for text in sent if '"advice"' in text))


@pytest.mark.parametrize("split", [None, RandomSplit()])
def test_the_cross_validation_tab_is_on_the_shared_rows(split):
    session = on_tab(workspace_of(GAPPY, "y ~ copy", "y ~ a", split=split), "roc", "Cross-validation")
    assert session.text.count("on the rows they share") == 1
    name = "Training" if split else "Fitted"
    first, second = re.findall(rf"Model \d\s+{name}\s+(\d+)\s+(0\.\d+)", session.text)
    assert first == second
    rows = "training rows" if split else "rows"
    assert f"has an AUC of {first[1]} on the {first[0]} {rows} that the models share" in session.text
    if split is None:
        shared = GAPPY.dropna()
        assert first == ("200", f"{roc_auc_score(shared.y, shared.a):.3f}")


@pytest.mark.parametrize("out_of_fold", [False, True])
def test_the_rules_look_at_the_rows_of_the_matrices(out_of_fold):
    decision = Decision(top=30, out_of_fold=out_of_fold)
    data = explorer_data(Session(workspace_of(GAPPY, "y ~ copy", "y ~ a", decision=decision), "cutoff"))
    assert "200 rows that the models share" in data["advice"]["note"]
    step = data["steps"].index(data["advice"]["choices"]["top"]["cutoff"])
    rows = data["models"][0]["rows"][out_of_fold]
    assert rows["tp"][step] + rows["fp"][step] == 30


@pytest.mark.parametrize("page", ["model", "compare", "cutoff", "roc", "predict"])
def test_a_model_that_is_not_at_the_real_prevalence_is_named(page):
    workspace = open_sample("diabetes")
    workspace = workspace.with_prevalence(workspace.active.spec, 0.05)
    assert "Not corrected" not in Session(workspace, page).text
    workspace = workspace.add_model(
        specify(workspace.table, "Outcome ~ Glucose", method="probit")[0], "Probit"
    )
    assert "“Probit”: Not corrected to the real prevalence of 5.0%" in Session(workspace, page).text


def test_without_data_a_model_is_named_only_if_it_is_not_at_the_real_prevalence():
    workspace = workspace_of(simulated(0), "y ~ a")
    workspace = workspace.with_prevalence(workspace.active.spec, 0.05).with_event("0")
    bare, _ = without_data(workspace.add_model(replace(workspace.active.spec, method="probit")))
    text = Session(bare, "predict").text
    assert "“Model 2”: Not corrected to the real prevalence of 95.0%" in text
    assert "“Model 1”:" not in text
    assert "at a real prevalence of 95.0%" in Session(replace(bare, active_id=1), "predict").text


def test_one_click_brings_stored_models_in_line():
    session = on_tab(read_project(DATA / "format-1-prevalence.logitlab"), "cutoff", "Real prevalence")
    assert "“Ten”: Saved with a prevalence of its own, 10.0%" in session.text
    session.widget("button", "Use for every model").click()
    assert "Saved with" not in session.run().text
    assert session.workspace.models[1].spec.prevalence == 0.05


def test_a_second_file_can_be_declared_sampled_once_there_is_a_prevalence():
    workspace = workspace_of(simulated(0), "y ~ a", external=Table.from_frame(simulated(1)))
    assert not on_tab(workspace, "roc", "External validation").app.checkbox
    session = on_tab(workspace.with_prevalence(workspace.active.spec, 0.05), "roc", "External validation")
    assert "keeps its own event rate" in session.text
    session.widget("checkbox", "sampled by outcome").check()
    session.app.session_state["roc tabs"] = "External validation"
    assert "keeps its own event rate" not in session.run().text
    assert session.workspace.external_sampled


def test_flagging_a_files_top_rows_leaves_the_rule_behind_the_cutoff():
    decision = Decision(rule="youden")
    ranked = decision.flagging_top(True)
    assert (ranked.rule, ranked.flagged_top) == ("youden", 100)
    assert ranked.flagging_top(False) == decision
    assert replace(decision, rule="top").flagging_top(False).flagged_top is None
