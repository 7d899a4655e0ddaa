"""The opening sentences stay true at the edges."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from core.compare.comparison import compare
from core.design.terms import PartName, Variable
from core.diagnose.diagnosis import diagnose
from core.evaluate.assessment import assess, cross_validated
from core.evaluate.calibration import Calibration
from core.evaluate.validation import Validation
from core.explain.evaluate.validation_sheets import calibration_verdict, overfitting_verdict
from core.explain.numbers import number
from core.explain.verdicts import comparison_verdict, model_verdict, ranking_verdict
from core.jobs import CancelledError
from core.model.specifying import specify
from core.table.cases import Weighting
from core.table.split import RandomSplit
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.support import simulated

TABLE = Table.from_frame(simulated(1, 45))


def spec_of(formula, **options):
    return specify(TABLE, formula, **options)[0]


def by_hand():
    return replace(spec_of("y ~ a"), method="published", coefficients=(((PartName(Variable("a")),), 1.0),))


def test_pooled_folds_below_chance_are_explained():
    found = cross_validated(assess(TABLE, spec_of("y ~ 1")), Validation())
    assert found.out_of_fold.auc.value < 0.45
    assert [notice.code for notice in found.notices] == ["pooled_folds"]
    assert "no better than guessing" in ranking_verdict("Empty", found.scores)


def test_a_useful_model_gets_no_word_on_pooling():
    assert not cross_validated(assess(TABLE, spec_of("y ~ a")), Validation()).notices


def test_models_that_tie_on_auc_are_both_named():
    both = compare({name: assess(TABLE, spec_of("y ~ a")) for name in "AB"}).cross_validated(Validation())
    assert "“A” and “B” share the highest AUC" in comparison_verdict(both)


def test_a_model_entered_by_hand_has_no_training_rows_or_folds():
    workspace = Workspace(TABLE, outcome="y", event="1").add_model(by_hand())
    said = Session(workspace, "model").text.lower()
    right = ((TABLE.frame.a >= 0) == TABLE.frame.y).mean()
    assert f"accuracy {right:.1%} all rows" in " ".join(said.split())
    assert "training" not in said and "cross-valid" not in said


def test_a_model_entered_by_hand_is_not_said_to_have_learnt():
    found = cross_validated(assess(TABLE, by_hand()), Validation(folds=2))
    assert not overfitting_verdict("A", found.scores)
    assert [notice.code for notice in found.notices] == ["nothing_learnt"]


def test_a_model_entered_by_hand_is_not_diagnosed_as_a_fit():
    checks = diagnose(assess(TABLE, by_hand())).checks
    assert [name for name, check in checks.items() if check.status != "skipped"] == ["missing"]


@pytest.mark.parametrize("method", ["ridge", "lasso"])
def test_the_penalty_search_reports_progress_and_can_be_cancelled(method):
    shares = []

    def progress(share):
        shares.append(share)
        if share > 0.3:
            raise CancelledError

    with pytest.raises(CancelledError):
        assess(TABLE, spec_of("y ~ a + b", method=method), None, progress)
    assert shares == sorted(shares) and len(shares) > 50 and shares[-1] < 0.31


def test_a_completely_separated_model_is_not_praised_for_its_auc():
    table = Table.from_frame(TABLE.frame.assign(leak=TABLE.frame.y))
    models = {x: assess(table, specify(table, f"y ~ {x}")[0]) for x in ("leak", "a", "b")}
    assert "AUC" not in comparison_verdict(compare(models).cross_validated(Validation(folds=2)))


def test_a_surveys_test_on_three_clusters_is_called_unreliable():
    spec = replace(spec_of("y ~ a", cluster="g"), weighting=Weighting("sampling", "b"))
    assert "so few clusters" in model_verdict(assess(TABLE, spec), 0.5)


def test_calibration_is_not_passed_on_next_to_no_evidence():
    found = assess(TABLE, spec_of("y ~ a"), RandomSplit(0.8))
    calibration = Calibration(found.test)
    assert calibration.slope.low < 0
    assert "so little evidence" in calibration_verdict("A", {"test": calibration})


def test_noise_that_separates_is_not_said_to_beat_chance():
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 15))).add_prefix("x")
    table = Table.from_frame(noise.assign(y=np.arange(24) % 2))
    found = cross_validated(assess(table, specify(table, "y ~ .")[0]), Validation(folds=4))
    assert found.model.estimate.separated_completely and found.model.measures["lr_p"] < 0.01
    assert "cannot be shown to do better" in model_verdict(found, 0.5)


def test_estimates_show_while_their_intervals_are_worked_out():
    workspace = Workspace(TABLE, outcome="y", event="1").add_model(spec := spec_of("y ~ a", method="firth"))
    with patch("ui.sections.when_ready", return_value=None):
        said = Session(workspace, "model").text
    assert "Estimates so far" in said and number(assess(TABLE, spec).model.estimates[1]) in said


def test_a_class_called_no_does_not_reverse_the_verdict():
    table = Table.from_frame(simulated(1).replace({"y": {0: "No", 1: "Yes"}}))
    verdict = model_verdict(assess(table, specify(table, "y ~ a")[0]), 0.5)
    assert "does better than chance at telling y = Yes from y = No (" in verdict
