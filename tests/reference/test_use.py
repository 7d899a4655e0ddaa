import pytest

from tests.reference.agreement import assert_case, cases_in

# A case runs if one of its arguments is listed.
ARGUMENTS: set[str] = {
    # Scorecards
    "../data/noise.csv",
    "scorecard",
    #
    # Drift
    "predict",
    #
    # Updating
    "--update",
    #
    # Sample size
    "plan",
    #
    "--version",
}


@pytest.mark.parametrize("case", cases_in("use"))
def test_agrees_with_r(logitlab, case):
    if ARGUMENTS.isdisjoint(case["args"]):
        pytest.skip("No command gives this.")
    assert_case(logitlab, case)
