import pytest

from tests.reference.agreement import assert_case, cases_in


@pytest.mark.parametrize("case", cases_in("effects") + cases_in("search"))
def test_agrees_with_r(logitlab, case):
    # Cross-validation is not at issue here, and would redo each search ten times.
    assert_case(logitlab, {**case, "args": [*case["args"], "--folds", "2"]})
