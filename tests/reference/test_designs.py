import pytest

from tests.reference.agreement import assert_case, cases_in

# A case runs if its table is listed.
TABLES = {
    # Matched sets
    "infertility",
    # Random intercepts
    "toenail",
    "herds",
    # Surveys
    "cholesterol",
    # Imputations made elsewhere
    "diabetes_imputed",
    # Imputation
    "gaps_by_outcome",
}


@pytest.mark.parametrize("case", cases_in("designs"))
def test_agrees_with_r(logitlab, case):
    if "refusal" not in case and case["args"][1].removeprefix("../data/").removesuffix(".csv") not in TABLES:
        pytest.skip("No method takes this design.")
    assert_case(logitlab, case)
