import numpy as np
import pytest

from core.compare.comparison import compare
from core.evaluate.assessment import assess
from core.explain.verdicts import comparison_verdict
from core.model.specifying import specify
from core.samples import open_sample
from core.table.table import Table
from tests.support import simulated


def assessed(frame, *formulas, methods=None):
    data = Table.from_frame(frame)
    pairs = zip(formulas, methods or ["logit"] * len(formulas), strict=True)
    return {formula: assess(data, specify(data, formula, method=method)[0]) for formula, method in pairs}


@pytest.mark.parametrize(
    ("first", "second", "df"),
    [
        ("y ~ a", "y ~ poly(a, 3)", 2),
        ("y ~ a * g", "y ~ g", 3),
        ("y ~ a", "y ~ b + g", None),
        ("y ~ a + b", "y ~ b + a", None),
    ],
)
def test_nesting_is_judged_by_what_the_models_can_fit(first, second, df):
    (pair,) = compare(assessed(simulated(0), first, second)).pairs
    assert pair.lr_df == df if df else np.isnan(pair.lr_p)


def test_refits_on_common_rows_leave_the_models_as_they_are():
    frame = simulated(1)
    frame.loc[:19, "b"] = np.nan
    models = assessed(frame, "y ~ a", "y ~ a + b")
    comparison = compare(models)
    assert [entry.model.n for entry in comparison.entries] == [180, 180]
    assert models["y ~ a"].model.n == 200


def test_linear_and_completely_separated_models_are_never_favoured():
    frame = simulated(2).assign(leak=lambda found: found.y + found.a / 100)
    formulas = ("y ~ leak", "y ~ a + g", "y ~ a + b", "y ~ b")
    comparison = compare(assessed(frame, *formulas, methods=["logit", "linear", "logit", "logit"]))
    weights = [entry.measures["akaike_weight"] for entry in comparison.entries]
    assert np.isnan(weights[:2]).all()
    assert sum(weights[2:]) == pytest.approx(1)
    assert comparison_verdict(comparison).startswith("The evidence favours “y ~ a + b”")


def test_on_diabetes_aic_cannot_tell_and_bic_disagrees():
    workspace = open_sample("diabetes")
    verdict = comparison_verdict(
        compare({m.name: assess(workspace.table, m.spec, workspace.split) for m in workspace.models})
    )
    _, second, _, fourth = (model.name for model in workspace.models)
    assert verdict.startswith(f"“{second}” has the lowest AIC (504.17), but the evidence cannot tell")
    assert "AIC and BIC disagree" in verdict
    assert f"picks “{fourth}”." in verdict
