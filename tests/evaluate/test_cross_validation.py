from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.design.terms import Variable
from core.evaluate import refitting
from core.evaluate.assessment import assess, cross_validated
from core.evaluate.refitting import issue_counts
from core.evaluate.validation import Validation
from core.jobs import CancelledError
from core.model.search_spec import Search
from core.model.spec import Spec
from core.model.specifying import specify
from core.prepare.fills import FillMedian
from core.prepare.replay import prepared
from core.search.relearn import relearn
from core.table.cases import Weighting
from core.table.split import GroupSplit, RandomSplit
from core.table.table import Table
from tests.evaluate.resampling import FREQUENCIES, SAMPLING, assessed, folded, repeated, weighted
from tests.support import DATA, simulated, table


def with_folds(frame):
    return frame.assign(fold=np.arange(len(frame)) % 4)


def test_a_search_on_noise_flatters_training_rows_but_not_folds():
    scope = tuple((Variable(f"x{at}"),) for at in range(40))
    training, honest = [], []
    for seed in range(8):
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(200, 40))).add_prefix("x").assign(y=np.arange(200) % 2)
        start = assessed(frame, "y ~ 1", search=Search(scope, "forward", "aic"))
        found = folded(
            replace(start, model=relearn(start.model.table, start.model.spec, start.offered)), folds=5
        )
        training.append(found.train.auc.value)
        honest.append(found.out_of_fold.auc.value)
    assert np.mean(training) > 0.66
    assert np.mean(honest) == pytest.approx(0.5, abs=0.04)


@pytest.mark.parametrize("weighting", [None, FREQUENCIES, SAMPLING])
@pytest.mark.parametrize("formula", ["y ~ a * g + poly(b, 2)", "y ~ a + twice", "y ~ a + rare", "y ~ 1"])
def test_fitting_folds_together_equals_fitting_each(monkeypatch, formula, weighting):
    frame = weighted(1).assign(
        twice=lambda rows: 2 * rows.a,
        rare=["z"] * 2 + ["x", "y"] * 59,
        w=lambda rows: rows.w.where(rows.index > 1, 1),
    )
    frame.loc[:1, "y"] = [0, 1]
    assessment = assessed(frame, formula, weighting=weighting)
    assert refitting.shares_its_matrix(assessment.model)
    fast = folded(assessment, folds=4, repeats=2).cross_validation
    monkeypatch.setattr(refitting, "shares_its_matrix", lambda model: False)
    plain = folded(assessment, folds=4, repeats=2).cross_validation
    assert fast.probability == pytest.approx(plain.probability, abs=1e-9)
    assert fast.issues == plain.issues


def test_a_plain_model_needs_no_single_fits(monkeypatch):
    monkeypatch.delattr(refitting, "relearn")
    assert folded(assessed(simulated(0, 5000))).out_of_fold.size == 5000


def test_fills_are_learnt_from_each_folds_own_rows():
    frame = with_folds(simulated(2))
    frame.loc[::7, "a"] = np.nan
    found = folded(
        assessed(prepared(Table.from_frame(frame), (FillMedian("a"),)), "y ~ a"), fold_column="fold"
    )
    for fold in range(4):
        held = frame.fold == fold
        filled = frame.fillna({"a": frame.a[~held].median()})
        expected = fit(filled[~held], "y ~ a").predict(filled[held]).probability
        assert found.out_of_fold.probability[held] == pytest.approx(expected)


def test_frequencies_equal_repeated_rows():
    frame = weighted(3)
    counted, written_out = (
        folded(assessment, repeats=2).out_of_fold.figures(0.4)
        for assessment in (assessed(frame, weighting=FREQUENCIES), assessed(repeated(frame)))
    )
    assert counted == pytest.approx(written_out)


def test_folds_divide_trials():
    age = ((Variable("Age"),),)
    menarche = table("menarche")
    spec = Spec("Menarche", "yes", age, weighting=Weighting("trials", "Total"))
    found = folded(assess(menarche, spec))
    assert found.out_of_fold.size == 3918
    assert found.out_of_fold.cases.class_totals.tolist() == [1610, 2308]
    assert found.out_of_fold.auc.value == pytest.approx(found.train.auc.value, abs=0.005)


@pytest.mark.parametrize("method", ["multinomial", "ordinal"])
def test_several_classes_get_out_of_fold_probabilities(method):
    frame = with_folds(simulated(7)).assign(y=lambda rows: rows.y + (rows.b > 3))
    source = Table.from_frame(frame)
    found = folded(assess(source, specify(source, "y ~ a + g", method=method)[0]), fold_column="fold")
    expected = fit(frame[frame.fold > 0], "y ~ a + g", method=method).predict(frame[frame.fold == 0])
    assert found.cross_validation.probability[::4] == pytest.approx(
        expected.filter(like="probability_").to_numpy()
    )
    assert (found.scores, found.notices) == ({}, ())


def test_repeats_do_not_narrow_intervals():
    assessment = assessed(simulated(4, 400))
    once, often = (folded(assessment, repeats=repeats).out_of_fold.figures(0.5) for repeats in (1, 20))
    assert often["n"] == 400 == pytest.approx(sum(often[cell] for cell in ("tp", "fp", "fn", "tn")))
    for key in ("auc", "accuracy", "sensitivity"):
        width = once[f"{key}_high"] - once[f"{key}_low"]
        assert often[f"{key}_high"] - often[f"{key}_low"] == pytest.approx(width, rel=0.05)


@pytest.mark.parametrize("references", [(), (("g", "only"),)])
def test_a_level_that_one_fold_holds_is_scored_without_its_column(references):
    frame = with_folds(simulated(5))
    frame.loc[[0, 4], ["g", "y"]] = [["only", 0], ["only", 1]]
    found = folded(assessed(frame, references=references), fold_column="fold")
    expected = fit(frame[frame.fold > 0], "y ~ a + b").predict(frame.loc[[0, 4]]).probability
    assert found.out_of_fold.probability[[0, 4]] == pytest.approx(expected)
    assert found.out_of_fold.size == 200
    (notice,) = found.validation_notices
    assert notice.message.startswith("In 1 of 4 validation folds some rows (2 in all) had a new level")
    assert notice.columns == ("g",)


def test_a_separated_fold_is_a_firth_fit_and_is_counted():
    frame = with_folds(pd.DataFrame({"a": np.arange(24.0), "y": [1] + [0] * 11 + [1] * 12}))
    found = folded(assessed(frame, "y ~ a"), fold_column="fold")
    expected = fit(frame[frame.fold > 0], "y ~ a", method="firth").predict(frame[frame.fold == 0]).probability
    assert found.out_of_fold.probability[::4] == pytest.approx(expected)
    assert issue_counts(found.cross_validation.issues) == {"separated": 1, "lacked_level": 0, "failed": 0}
    assert "folds_separated" in [notice.code for notice in found.notices]


def test_a_fold_that_cannot_be_fitted_gets_the_event_rate_and_is_counted():
    frame = with_folds(simulated(6))
    frame["c"] = np.where(frame.fold == 0, frame.a, frame.a > 0)
    found = folded(assessed(frame, "y ~ poly(c, 2)"), fold_column="fold")
    assert found.out_of_fold.probability[::4] == pytest.approx(frame.y[frame.fold > 0].mean())
    (notice,) = found.validation_notices
    assert notice.serious
    assert "too few different values" in notice.message


def test_the_kind_of_errors_changes_no_fold():
    frame = simulated(0)
    frame.loc[:1, ["g", "y"]] = [["z", 0], ["z", 1]]
    plain, robust = (folded(assessed(frame, method="linear", errors=kind)) for kind in ("model", "HC3"))
    assert robust.out_of_fold.probability == pytest.approx(plain.out_of_fold.probability)


def test_one_event_gives_a_notice_in_place_of_figures():
    found = folded(assessed(simulated(0).assign(y=[1] + [0] * 199), "y ~ a"))
    assert list(found.scores) == ["train"]
    assert "“1” occurs in only one row" in found.validation_notices[0].message


def test_test_rows_make_folds_needless_and_never_enter_them():
    assessment = assessed(simulated(0), split=RandomSplit())
    assert folded(assessment) is assessment
    asked = cross_validated(assessment, Validation(), despite_test=True)
    assert list(asked.scores) == ["train", "test", "cross_validated"]
    assert asked.out_of_fold.cases.rows.tolist() == asked.train.cases.rows.tolist()


@pytest.mark.parametrize("fields", [{"cluster": "b"}, {"split": GroupSplit("b")}])
def test_clusters_and_split_groups_stay_whole_unasked(fields):
    found = cross_validated(assessed(simulated(0), "y ~ a", **fields), Validation(), despite_test=True)
    assert found.cross_validation.folds.validation.group_column == "b"


def test_a_refitted_assessment_forgets_its_folds():
    found = folded(assessed(simulated(0)))
    assert "cross_validated" not in replace(found, model=assessed(simulated(1)).model).scores


@pytest.mark.parametrize("formula", ["y ~ a", "y ~ ns(a, 2)"])
def test_progress_rises_to_the_end_and_can_cancel(formula):
    assessment, seen = assessed(simulated(0), formula), []
    cross_validated(assessment, Validation(), seen.append)
    assert seen == sorted(seen)
    assert seen[-1] == 1

    def cancel(share_done):
        raise CancelledError

    with pytest.raises(CancelledError):
        cross_validated(assessment, Validation(), cancel)


def test_the_command_line_cross_validates_unasked_and_refuses_what_it_cannot_do(logitlab):
    command = ("fit", DATA / "diabetes_folds.csv", "--formula", "Outcome ~ .")
    assert logitlab(*command)["cross_validation"]["folds"] == 10
    by_column = logitlab(*command, "--fold-column", "Fold")
    assert "Fold" not in by_column["formula"]
    assert by_column["cross_validated"]["n"] == 768
    assert "only one value of “Outcome”" in logitlab(*command, "--fold-groups", "Outcome")
    assert "number of folds" in logitlab(*command, "--folds", "0")
