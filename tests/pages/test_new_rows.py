"""A second or new file that suits only some of the models."""

import pytest
from sklearn.metrics import roc_auc_score

from core import fit
from core.model.specifying import specify
from core.table.reading import read_bytes
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.support import simulated
from ui.uploads import HeldFile

FIRST, SECOND = simulated(1), simulated(2).drop(columns="b")
FORMULAS = {"Small": "y ~ a", "Grouped": "y ~ a + g", "Large": "y ~ a + b"}


def three_models(**parts):
    workspace = Workspace(read_bytes(FIRST.to_csv(index=False).encode(), "first.csv"), outcome="y", **parts)
    for name, formula in FORMULAS.items():
        workspace = workspace.add_model(specify(workspace.table, formula)[0], name)
    return workspace


def auc(name):
    return roc_auc_score(SECOND.y, fit(FIRST, FORMULAS[name]).predict(SECOND).probability)


def test_the_page_validates_the_models_whose_columns_are_there():
    session = Session(three_models(external=read_bytes(SECOND.to_csv(index=False).encode(), "second.csv")))
    session.app.session_state["roc tabs"] = "External validation"
    text = session.go("roc").text
    assert f"{auc('Small'):.3f}" in text
    assert f"{auc('Grouped'):.3f}" in text
    assert "no column “b”" in text


def test_the_command_validates_the_models_whose_columns_are_there(logitlab, tmp_path):
    FIRST.to_csv(first := tmp_path / "first.csv", index=False)
    SECOND.to_csv(second := tmp_path / "second.csv", index=False)
    command = ("compare", first, "--external", second, "--formula", "y ~ a + b", "--formula")
    found = logitlab(*command, "y ~ a")
    assert found["models"][0]["external"] is None
    assert found["models"][1]["external"]["auc"] == pytest.approx(auc("Small"))
    assert "external_refused" in [notice["code"] for notice in found["notices"]]
    assert "no column “b”" in logitlab(*command, "y ~ b")


def test_the_first_model_whose_columns_are_there_scores_the_file(monkeypatch):
    monkeypatch.setattr("ui.uploads.held", lambda label: file)
    file, session = HeldFile("File to score", "new.csv", b"a\n1\n2\n"), Session(three_models())
    session.app.session_state["predict tabs"] = "Score a file"
    text = session.go("predict").text
    assert "“Large” cannot score this file" in text
    assert "“Small” scores 2 rows" in text
