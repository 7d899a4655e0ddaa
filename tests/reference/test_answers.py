import pandas as pd
import pytest

from tests.reference.agreement import FOLDER, assert_case, cases_in


@pytest.mark.parametrize("case", cases_in("answers"))
def test_agrees_with_r(logitlab, case):
    assert_case(logitlab, {**case, "args": [*case["args"], "--folds", "2"]})


@pytest.mark.parametrize("case", cases_in("each_row"))
def test_residuals_and_influence_agree_with_r(logitlab, case, tmp_path):
    command, file, *flags = case["args"]
    logitlab(command, FOLDER / file, *flags, "--folds", "2", "--residuals", tmp_path / "rows.csv")
    written, expected = pd.read_csv(tmp_path / "rows.csv").set_index("row"), pd.DataFrame(case["expect"])
    assert len(written) == len(pd.read_csv(FOLDER / file))
    for name, values in expected.set_index("row").items():
        assert written.loc[values.index, name].tolist() == pytest.approx(values.tolist(), rel=1e-5), name
