import pytest

from tests.reference.agreement import assert_case, cases_in


@pytest.mark.parametrize("case", cases_in("use"))
def test_agrees_with_r(logitlab, case):
    assert_case(logitlab, case)
