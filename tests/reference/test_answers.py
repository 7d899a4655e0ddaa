"""The command line, against R's answers to each case in the JSON files beside this one."""

import pandas as pd
import pytest

from core.model.methods import conditional
from tests.reference.agreement import FOLDER, assert_case, cases_in

AS_GIVEN = cases_in(
    *("basics", "columns", "cutoffs", "designs", "diagnostics", "formulas", "groups", "methods"),
    *("misread", "models", "performance", "use", "validation", "wrong_numbers"),
)


@pytest.mark.parametrize("case", AS_GIVEN)
def test_agrees_with_r(logitlab, case):
    assert_case(logitlab, case)


@pytest.mark.parametrize("case", cases_in("answers", "effects", "search"))
def test_agrees_with_r_whatever_the_folds(logitlab, case):
    """Ten folds would redo each search ten times."""
    assert_case(logitlab, {**case, "args": [*case["args"], "--folds", "2"]})


@pytest.mark.parametrize("library_steps", [0, 10**6], ids=["own solver", "statsmodels"])
@pytest.mark.parametrize("case", cases_in("matched"))
def test_matched_sets_agree_with_r(logitlab, monkeypatch, case, library_steps):
    monkeypatch.setattr(conditional, "_MOST_LIBRARY_STEPS", library_steps)
    assert_case(logitlab, case)


@pytest.mark.parametrize("case", cases_in("each_row"))
def test_residuals_and_influence_agree_with_r(logitlab, case, tmp_path):
    command, file, *flags = case["args"]
    logitlab(command, FOLDER / file, *flags, "--folds", "2", "--residuals", tmp_path / "rows.csv")
    written, expected = pd.read_csv(tmp_path / "rows.csv").set_index("row"), pd.DataFrame(case["expect"])
    assert len(written) == len(pd.read_csv(FOLDER / file))
    for name, values in expected.set_index("row").items():
        assert written.loc[values.index, name].tolist() == pytest.approx(values.tolist(), rel=1e-5), name
