import pytest

from core.model.methods import conditional
from tests.reference.agreement import assert_case, cases_in


@pytest.mark.parametrize("library_steps", [0, 10**6], ids=["own solver", "statsmodels"])
@pytest.mark.parametrize("case", cases_in("matched"))
def test_agrees_with_r(logitlab, monkeypatch, case, library_steps):
    monkeypatch.setattr(conditional, "_MOST_LIBRARY_STEPS", library_steps)
    assert_case(logitlab, case)
