"""A command on a project follows all that the project says about its rows."""

from dataclasses import replace

import pandas as pd
import pytest
from pytest import approx

from core.samples import open_sample
from core.table.cases import Weighting
from core.table.reading import read_table
from core.workspace.edits import correct_cell
from core.workspace.study_design import StudyDesign
from core.workspace.workspace import Workspace
from tests.export.reports import with_model
from tests.support import DATA


def figures(result):
    return [row[key] for row in result["coefficients"] for key in ("estimate", "se", "p")]


@pytest.mark.parametrize(
    ("file", "design", "formula", "flags"),
    [
        (
            "cholesterol.csv",
            StudyDesign("survey", "psu", Weighting("sampling", "weight"), "stratum"),
            "high_cholesterol ~ sex",
            ["--sampling-weights", "weight", "--strata", "stratum", "--cluster", "psu"],
        ),
        ("infertility.csv", StudyDesign("matched", "stratum"), "case ~ induced", ["--matched", "stratum"]),
        (
            "menarche.csv",
            StudyDesign("counts", weighting=Weighting("trials", "Total")),
            "Menarche ~ Age",
            ["--trials", "Total"],
        ),
    ],
    ids=["survey", "matched", "trials"],
)
def test_a_new_formula_follows_how_the_rows_were_collected(logitlab, saved, file, design, formula, flags):
    path = saved(Workspace(read_table(DATA / file), design=design, cutoff=0.3))
    expected = logitlab("fit", DATA / file, "--formula", formula, *flags)
    found = logitlab("fit", path, "--formula", formula)
    assert found["method"] == expected["method"]
    assert figures(found) == approx(figures(expected), rel=1e-9)


def test_a_projects_cutoff_passes_over_a_matched_model(logitlab, saved):
    assert logitlab("fit", saved(replace(open_sample("infertility"), cutoff=0.3)))["method"] == "conditional"


def test_a_new_formula_has_the_projects_event_unless_a_flag_names_another(logitlab, saved):
    path = saved(open_sample("mortgage").with_event("0"))
    assert logitlab("fit", path, "--formula", "y ~ x1")["event"] == "0"
    assert logitlab("fit", path, "--formula", "y ~ x1", "--event", 1)["event"] == "1"


def test_a_search_is_at_the_projects_real_prevalence(logitlab, saved):
    workspace = open_sample("mortgage")
    path = saved(replace(workspace.with_prevalence(workspace.active.spec, 0.05), split=None))
    expected = logitlab("fit", DATA / "mortgage.csv", "--formula", "y ~ x1", "--prevalence", 0.05)
    assert figures(logitlab("select", path, "--formula", "y ~ x1", "--lock", "x1")) == approx(
        figures(expected)
    )


def test_a_row_without_an_outcome_is_scored_as_corrected(logitlab, saved, tmp_path):
    rows = pd.read_csv(DATA / "mortgage.csv")
    rows.loc[3, "y"] = None
    rows.to_csv(file := tmp_path / "rows.csv", index=False)
    path = saved(correct_cell(with_model(Workspace(read_table(file)), "y ~ x1"), "x1", 3, "9"))
    intercept, slope = (row["estimate"] for row in logitlab("fit", path)["coefficients"])
    (scored,) = logitlab("predict", path)["predictions"]
    assert scored["log_odds"] == approx(intercept + 9 * slope)
