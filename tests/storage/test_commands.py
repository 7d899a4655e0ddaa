"""Projects and saved work on the command line."""

import pickle
from dataclasses import replace

import pytest

from core.evaluate.assessment import assess
from core.evaluate.decision import Decision
from core.evaluate.validation import Validation
from core.samples import open_sample
from core.table.reading import read_table
from core.workspace.storage.autosave import Autosave
from core.workspace.storage.store import SAVING_VARIABLE, saving_is_on, store_for
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from logitlab import launcher
from logitlab.cli import run
from tests.export.reports import with_model
from tests.storage.everything import AWKWARD, clinic, clinic_csv
from tests.support import DATA


@pytest.fixture
def launched(monkeypatch):
    """Runs the launcher up to the server, and gives the work on offer and Streamlit's flags."""
    served = []

    def serve(flags, opener):
        served.append((opener and pickle.loads(pickle.dumps(opener))(), flags))

    monkeypatch.setattr(launcher, "serve", serve)

    def launch(*arguments):
        assert run(list(map(str, arguments))) == 0
        return served.pop()

    return launch


def test_a_project_stands_in_for_its_file_and_flags(logitlab, saved):
    workspace = replace(open_sample("diabetes"), cutoff=0.3, decision=Decision(cost_fn=5))
    path, flags = saved(workspace), ["--split-column", "Split", "--cutoff", 0.3]
    plain = [DATA / "diabetes.csv", *flags, "--formula", workspace.active.spec.formula]
    ours = logitlab("fit", path, "--show", "cutoffs")
    theirs = logitlab("fit", *plain, "--show", "cutoffs", "--cost-fn", 5)
    # Only the project has the sample's labels.
    assert "chance of diabetes" in ours["finding"].pop("text")
    assert "chance of Outcome = 1" in theirs["finding"].pop("text")
    assert ours == theirs
    assert logitlab("select", path) == logitlab("select", *plain)
    assert logitlab("inspect", path)["n"] == 768
    assert logitlab("fit", path, "--cutoff", 0.5)["cutoff"] == 0.5
    assert [m["formula"] for m in logitlab("compare", path)["models"]] == [
        m.spec.formula for m in workspace.models
    ]
    assert (
        logitlab("fit", path, "--model", workspace.models[2].name)["formula"]
        == workspace.models[2].spec.formula
    )
    assert logitlab("fit", path, "--formula", f"{workspace.outcome} ~ .")["n"] == logitlab("fit", path)["n"]


def test_a_flag_replaces_only_its_own_part_of_the_projects_folds(logitlab, saved):
    path = saved(replace(clinic(), validation=Validation(5, 3, 2, group_column="ward")))

    def folding(*flags):
        found = logitlab("fit", path, "--formula", "y ~ a", *flags)["cross_validation"]
        return [found[key] for key in ("folds", "seed", "repeats", "group_column", "fold_column")]

    assert folding("--folds", 4) == [4, 3, 2, "ward", None]
    assert folding("--repeats", 1) == [5, 3, 1, "ward", None]
    assert folding("--fold-groups", "seen") == [5, 3, 2, "seen", None]
    assert folding("--fold-column", AWKWARD) == [3, 3, 1, None, AWKWARD]


def test_a_projects_cutoff_and_costs_pass_over_a_model_of_several_classes(logitlab, saved):
    workspace = Workspace(read_table(DATA / "birthweight.csv"), cutoff=0.3, decision=Decision(cost_fn=5))
    path = saved(with_model(workspace, "race ~ age", method="multinomial"))
    assert len(logitlab("fit", path)["train"]["classes"]) == 3
    assert len(logitlab("predict", path, "--new", DATA / "birthweight.csv")["predictions"]) == 189
    assert "cutoff does not apply" in logitlab("fit", path, "--cutoff", 0.4)
    assert "one probability a row" in logitlab("fit", path, "--cost-fn", 2)


def test_a_projects_report_keeps_its_bootstrap(logitlab, saved, tmp_path):
    path, out = saved(replace(open_sample("mortgage"), validation=Validation(draws=7))), tmp_path / "out"
    logitlab("export", path, "--to", "html", "--section", "write-up", "--out", out)
    assert "7 bootstrap draws" in out.read_text("utf-8")


def test_flags_that_would_be_ignored_are_refused(logitlab, saved):
    path = saved(open_sample("mortgage"))
    assert "needs --formula" in logitlab("fit", path, "--method", "probit")
    assert "already read" in logitlab("fit", path, "--decimal", "comma")
    assert "no model “Other”" in logitlab("fit", path, "--model", "Other")
    assert "--formula" in logitlab("fit", DATA / "mortgage.csv")


def test_code_is_not_written_for_one_of_two_named_models(logitlab, saved, tmp_path):
    models, out = ("--model", "Curved", "--model", "Learnt"), tmp_path / "model.R"
    assert "one model" in logitlab("export", saved(clinic()), *models, "--to", "r", "--out", out)
    assert not out.exists()


@pytest.mark.parametrize("with_data", [True, False])
def test_a_project_scores_new_rows_through_its_steps(logitlab, saved, tmp_path, with_data):
    workspace = clinic()
    (new := tmp_path / "new.csv").write_bytes(clinic_csv(5))
    path = saved(workspace if with_data else without_data(workspace)[0])
    for model in workspace.models:
        expected = assess(workspace.table, model.spec, workspace.split).model.predict(read_table(new))
        found = logitlab("predict", path, "--new", new, "--model", model.name)
        assert found["cutoff"] == workspace.cutoff
        probabilities = [row["probability"] or float("nan") for row in found["predictions"]]
        assert probabilities == pytest.approx(list(expected["probability"]), rel=1e-12, nan_ok=True)
    if not with_data:
        assert "without its data" in logitlab("fit", path)
        assert "without its data" in logitlab("predict", path, "--new", new, "--rule", "youden")


def test_stranded_work_is_listed_reopened_and_deleted(logitlab, launched, work_folder, capsys):
    autosave = Autosave(replace(open_sample("mortgage"), cutoff=0.2))
    autosave.store = store_for("ab" * 32)
    autosave.save()
    (listed,) = logitlab("recent")["work"]
    assert listed["holds"].startswith("30 rows, outcome y")
    assert launched("--reopen", listed["id"])[0].cutoff == 0.2
    assert logitlab("recent", "--delete", listed["id"])["deleted"] == listed["id"]
    assert run(["--reopen", listed["id"]]) == 2
    assert "No saved work has the ID" in capsys.readouterr().err


def test_two_versions_by_one_tab_are_deleted_apart(logitlab, launched, work_folder):
    first = Autosave(replace(open_sample("mortgage"), cutoff=0.2))
    first.store = store_for("ab" * 32)
    first.save()
    second = Autosave.resuming(first.store, None)
    first.workspace = replace(first.workspace, cutoff=0.3)
    first.save()
    newer, older = (work["id"] for work in logitlab("recent")["work"])
    logitlab("recent", "--delete", older)
    assert not second.is_saved
    assert launched("--reopen", newer)[0].cutoff == 0.3


def test_the_launcher_opens_a_file_or_a_project(launched, saved, monkeypatch):
    workspace, flags = launched(DATA / "mortgage.csv", "--as-text", "x1", "--server.port", 8600)
    assert (workspace.source.kind("x1"), flags[:2]) == ("categorical", ["--server.port", "8600"])
    assert len(launched(saved(open_sample("diabetes")))[0].models) == 4
    monkeypatch.setenv(SAVING_VARIABLE, "on")
    assert launched("--no-saving", "--server.port", 8600)[0] is None
    assert not saving_is_on()


def test_the_launcher_names_what_it_cannot_open(launched, capsys):
    assert run(["fitt", "data.csv", "--formula", "y ~ x"]) == run(["--samples", "no such folder"]) == 2
    refusals = capsys.readouterr().err
    assert "“fitt” is neither a command nor a file" in refusals
    assert "no folder “no such folder”" in refusals


def test_a_mistyped_flag_is_refused_before_the_app_starts(launched, capsys):
    assert run(["--no-savin", "--server.port", "9"]) == 2
    assert "--no-savin. See `logitlab --help`" in capsys.readouterr().err
    assert launched(DATA / "mortgage.csv", "--server.port=9")[1] == ["--server.port=9"]
