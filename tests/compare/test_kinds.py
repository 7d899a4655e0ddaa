"""Comparing models that differ in more than their terms."""

import numpy as np
import pytest

from core.evaluate.assessment import assess
from core.evaluate.validation import Validation
from core.explain.compare.comparison_sheets import delong_sheet, journal_sheet, nested_sheet, summary_sheet
from core.model.specifying import specify
from core.table.split import RandomSplit
from core.table.table import Table
from tests.compare.support import compared
from tests.support import simulated, table


@pytest.mark.parametrize("split", [None, RandomSplit()])
def test_a_subset_stands_beside_the_main_models_untouched(split):
    data, older = table("birthweight"), {"subset": "age>=22"}
    found = compared(
        data, ("low ~ lwt + race", older), ("low ~ lwt + race", {}), ("low ~ lwt", {}), split=split
    )
    alone = assess(data, specify(data, "low ~ lwt + race", **older)[0], split).model
    side, main, _ = found.entries
    np.testing.assert_array_equal(side.model.estimates, alone.estimates)
    assert found.n == main.model.n > side.model.n
    assert "age is at least 22" in side.unranked
    assert {entry.name for entry in found.ranked} == {"M1", "M2"}
    assert [pair.larger for pair in found.pairs] == [None, None, 1]
    assert np.isnan([pair.delong.p for pair in found.pairs[:2]]).all()
    assert not found.notices
    assert "“M0”: Subset: rows where age is at least 22." in journal_sheet(found, {}).note


def test_only_likelihoods_of_one_weighting_are_ranked():
    options = ({}, {"method": "probit"}, {"method": "ridge"}, {"weights": "k"}, {"sampling_weights": "w"})
    found = compared(table("birthweight_weights"), *(("low ~ lwt + smoke", one) for one in options))
    assert {entry.name for entry in found.ranked} == {"M0", "M1"}
    assert all(pair.larger is None for pair in found.pairs)


def test_delong_on_training_rows_is_only_for_models_that_are_not_nested():
    data, models = Table.from_frame(simulated(1)), [(f"y ~ {terms}", {}) for terms in ("a", "b", "a + b")]
    found = compared(data, *models)
    assert np.isnan([pair.delong.p for pair in found.pairs]).tolist() == [False, True, True]
    (row,) = delong_sheet(found, {}).rows
    areas = [entry.assessment.train.auc.value for entry in found.entries]
    assert (row[0].text, row[2].values[0]) == ("M0", pytest.approx(areas[0] - areas[1]))
    assert np.isfinite([pair.delong.p for pair in compared(data, *models, split=RandomSplit()).pairs]).all()


@pytest.mark.parametrize("method", ["multinomial", "ordinal"])
def test_clustered_models_are_tested_by_wald(method):
    options = {"method": method, "cluster": "block"}
    found = compared(table("housing_weights"), ("Sat ~ 1", options), ("Sat ~ Infl + Cont", options))
    (pair,) = found.pairs
    assert np.isnan(pair.lr_p)
    assert pair.wald_statistic == pytest.approx(found.entries[1].measures["wald_statistic"])
    assert nested_sheet(found, {}).rows[0][-1].text == "robust Wald"


def test_ordinal_and_multinomial_are_ranked_on_common_rows_but_not_nested():
    frame = table("housing").frame.copy()
    frame.loc[::7, "Cont"] = np.nan
    models = ("Sat ~ Infl", {"method": "ordinal"}), ("Sat ~ Infl + Cont", {"method": "multinomial"})
    found = compared(Table.from_frame(frame), *models).cross_validated(Validation(folds=3))
    assert [entry.model.n for entry in found.ranked] == [frame.Cont.count()] * 2
    assert found.pairs[0].larger is None
    assert "Accuracy, cross-validated" in summary_sheet(found, 0.5, {}).to_text()


def test_a_model_of_the_other_event_keeps_its_surrogate_r2():
    data = Table.from_frame(simulated(0))
    smaller, _ = compared(data, ("y ~ a", {"event": 0}), ("y ~ a + b + g", {"event": 1})).entries
    assert smaller.measures["r2_surrogate"] == smaller.model.measures["r2_surrogate"]
