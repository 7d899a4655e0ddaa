"""Each planted fault is found, and its remedy mends it without touching the first model."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.false_alarms import SETTINGS, alarms
from core import fit
from core.diagnose.diagnosis import diagnose
from core.evaluate.assessment import assess
from core.jobs import CancelledError
from core.workspace.workspace import Workspace
from tests.diagnose.support import diagnosed, planted
from tests.support import table


def remedied(diagnosis, check, which=0):
    model = diagnosis.model
    before = Workspace(model.table, outcome=model.spec.outcome, event=model.spec.event)
    before = before.add_model(model.spec, "First")
    after = diagnosis.checks[check].remedies[which].apply(before)
    assert after.models[0] == before.models[0]
    assert after.active is after.models[1]
    pd.testing.assert_frame_equal(after.table.frame[model.table.columns], model.table.frame)
    return diagnose(assess(after.table, after.active.spec))


def test_a_sound_model_has_nothing_to_say():
    assert {check.status for check in diagnosed(planted()).checks.values()} == {"fine"}


def test_about_one_sound_model_in_ten_gets_a_warning():
    assert alarms(SETTINGS["birthweight"], 80)["any"] <= 12


def test_too_few_events():
    frame = planted(rows=300).assign(y=lambda frame: 1.0 * (frame.index < 15))
    found = diagnosed(frame)
    assert found.checks["events"].per_coefficient == 15 / 4
    assert "events" in found.warnings
    assert remedied(found, "events").model.method.name == "firth"


@pytest.mark.parametrize("reference", ["p", "rare"])
def test_a_sparse_level_is_pooled_in_a_new_column(reference):
    frame = planted()
    frame.loc[:3, ["g", "y"]] = "rare", 0
    found = diagnosed(frame, reference={"g": reference})
    assert found.checks["separation"].sparse == ("rare",)
    mended = remedied(found, "separation")
    assert mended.model.method.name == "logit"
    assert mended.model.spec.predictors == ("a", "b", "g_pooled")
    assert mended.warnings == []


def test_a_large_level_with_one_outcome_is_not_pooled():
    frame = planted()
    frame.loc[frame.g == "r", "y"] = 1
    assert [one.label for one in diagnosed(frame).checks["separation"].remedies] == ["Refit without “g”"]


def test_separation_is_only_a_note_once_firth_is_chosen():
    data, formula = table("endometrial"), "HG ~ NV + PI + EH"
    assert diagnosed(data, formula).checks["separation"].status == "warning"
    assert diagnosed(data, formula, method="firth").checks["separation"].status == "note"


def test_complete_separation_leaves_no_residuals_to_check():
    found = diagnosed(planted(rows=200).assign(y=lambda frame: 1.0 * (frame.a > 0)))
    assert found.warnings == ["separation"]
    assert found.checks["linearity"].status == "skipped"


@pytest.mark.parametrize("noise", [0.1, 0])
def test_a_predictor_that_repeats_another(noise):
    frame = planted()
    frame["c"] = frame.a + noise * np.random.default_rng(5).normal(size=len(frame))
    found = diagnosed(frame, "y ~ a + b + g + c")
    assert found.warnings == ["collinearity"]
    assert remedied(found, "collinearity").warnings == []


def test_a_predictors_own_powers_and_interactions_are_not_collinearity():
    found = diagnosed(planted().assign(a=lambda frame: frame.a + 2000), "y ~ a * g + I(a^2) + b")
    assert found.checks["collinearity"].terms.gvif.max() > 1e6
    assert found.checks["collinearity"].status == "fine"


def test_a_bend_is_found_drawn_and_mended():
    found = diagnosed(planted(lambda frame: 0.4 * frame.b**2, rows=6_000))
    shape = found.checks["linearity"].shapes[0]
    assert (shape.column, shape.score_test.matters) == ("b", True)
    middle = shape.curve[shape.curve.x.abs() < 2]
    assert np.polyfit(middle.x, middle.smooth, 2)[0] == pytest.approx(0.4, abs=0.1)
    smooth = np.interp(shape.points.x, shape.curve.x, shape.curve.smooth)
    assert np.abs(shape.points.observed - smooth).mean() < 0.15
    mended = remedied(found, "linearity")
    assert mended.model.spec.formula == "y ~ a + ns(b, 3) + g"
    assert mended.warnings == []


def test_a_count_with_many_zeros_gets_a_square_for_want_of_knots():
    frame = planted().assign(b=lambda frame: np.clip(frame.b.round(), 0, 2))
    shapes = diagnosed(frame).checks["linearity"].shapes
    assert {shape.alternative.name for shape in shapes} == {"ns(a, 3)", "poly(b, 2)"}


def test_an_interaction():
    found = diagnosed(planted(lambda frame: frame.b * (frame.g == "r")))
    mended = remedied(found, "interactions")
    assert mended.model.spec.formula == "y ~ a + b + g + b:g"
    assert mended.warnings == []


def test_a_mistyped_value_is_an_influential_row():
    frame = planted(rows=400)
    frame.loc[17, ["a", "y"]] = 40, 0
    found = diagnosed(frame)
    assert found.checks["influence"].influential == (17,)
    mended = remedied(found, "influence")
    assert mended.model.n == 399
    assert mended.warnings == []


def test_a_straight_line_through_probabilities_has_patterned_residuals():
    found = diagnosed(planted(lambda frame: 2 * frame.a), method="linear")
    assert "residuals" in found.warnings
    assert remedied(found, "residuals").warnings == []


def test_lost_rows_that_differ_in_outcome():
    frame = planted()
    frame.loc[(frame.index < 500) & (frame.y == 1) | (frame.index < 100), "b"] = np.nan
    found = diagnosed(frame)
    assert found.warnings == ["missing"]
    assert [remedied(found, "missing", which).model.n for which in (0, 1)] == [1_500, 1_500]


def test_lost_rows_like_the_rest_are_only_a_note():
    frame = planted()
    frame.loc[:300, "g"] = None
    found = diagnosed(frame)
    assert found.checks["missing"].status == "note"
    assert remedied(found, "missing", 1).model.n == 1_500


def test_a_significant_but_tiny_departure_is_no_warning():
    found = diagnosed(planted(lambda frame: 0.035 * frame.a**2 + 0.05 * frame.a * frame.b, rows=300_000))
    assert found.checks["linearity"].shapes[0].score_test.p < 1e-4
    assert found.checks["interactions"].pairs[0].score_test.p < 1e-4
    assert found.warnings == []
    assert len(found.checks["influence"].rows) < 2_000


def test_progress_only_rises_and_can_cancel():
    model = diagnosed(planted(rows=200)).model
    assessment, seen = assess(model.table, model.spec), []
    diagnose(assessment, seen.append)
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (0, 1)

    def cancel(share_done):
        if share_done > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        diagnose(assessment, cancel)


def test_odds_that_are_not_proportional():
    frame = planted(lambda frame: frame.a)
    frame["y"] *= 1 + (frame.a + np.random.default_rng(4).logistic(size=len(frame)) < 0.5)
    found = diagnosed(frame, method="ordinal")
    assert "proportional_odds" in found.warnings
    assert remedied(found, "proportional_odds").model.method.name == "multinomial"


def test_a_lasso_with_more_coefficients_than_rows_says_why_it_is_not_checked():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 40))).add_prefix("x")
    found = diagnosed(frame.assign(y=np.arange(30) % 2), "y ~ .", method="lasso", penalty=0.1)
    assert found.checks["events"].status == "note"
    assert "without the penalty" in found.checks["influence"].reason


def test_a_ridge_models_remedies_are_ridge_models():
    frame = planted(lambda frame: 0.6 * frame.b**2).assign(c=lambda frame: 2 * frame.a)
    found = diagnosed(frame, "y ~ a + b + g + c", method="ridge", penalty=0.1)
    assert found.checks["collinearity"].status == "note"
    spec = remedied(found, "linearity").model.spec
    assert (spec.method, spec.penalty) == ("ridge", 0.1)


def test_the_smooth_follows_the_refitted_spline_into_a_thin_tail():
    shape = diagnosed(table("diabetes"), "Outcome ~ Glucose").checks["linearity"].shapes[0]
    spline = fit(table("diabetes"), "Outcome ~ ns(Glucose, 3)")
    gap = spline.predict(pd.DataFrame({"Glucose": shape.curve.x})).log_odds - shape.curve.smooth
    assert np.ptp(gap) < 1e-6
    assert abs(gap[0]) < 0.05
