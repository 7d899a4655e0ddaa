import pytest

from tests.reference.agreement import assert_case, cases_in


@pytest.mark.parametrize("case", cases_in("formulas"))
def test_expands_names_and_codes_as_r_does(logitlab, case):
    assert_case(logitlab, case)
