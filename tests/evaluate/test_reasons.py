"""Reasons, against Shapley values found by scoring every mixture of a row with the training rows."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from core import InputError, fit
from core.predict.reasons import COLUMNS, Reasons
from core.predict.training_summary import TrainingSummary
from core.table.table import Table, standard_frame
from tests.evaluate.batches import saved, written
from tests.support import simulated

OLD, NEW = simulated(1, 300), simulated(2, 12)


def shapley(model, row):
    def mean(known):
        return model.predict(OLD.assign(**{name: row[name] for name in known})).log_odds.mean()

    orders = list(permutations("abg"))
    means = {known: mean(known) for known in {frozenset(order[:at]) for order in orders for at in range(4)}}

    def gain(order, name):
        before = frozenset(order[: order.index(name)])
        return means[before | {name}] - means[before]

    return {name: np.mean([gain(order, name) for order in orders]) for name in "abg"}


@pytest.mark.parametrize(
    "formula",
    [
        "y ~ a * b * g",
        "y ~ ns(a, 3) * g + b + I(b^2)",
        "y ~ woe(a) + woe(g) + scale(b)",
        "y ~ a * g + I(abs(a)) + b",
    ],
)
def test_reasons_are_the_largest_shapley_values(formula):
    model = fit(OLD, formula)
    found = model.predict(NEW, reasons=True)
    for at in range(2):
        expected = shapley(model, NEW.iloc[at])
        told = found.loc[at, list(COLUMNS)].tolist()
        order = sorted(expected, key=lambda name: -abs(expected[name]))
        assert [text.split(":")[0] for text in told] == order
        assert ["(raises" in text for text in told] == [expected[name] > 0 for name in order]
        if "abs" not in formula:
            parts = Reasons(model.scoring, TrainingSummary.of(model)).parts(standard_frame(NEW))
            assert {name: part[at] for (name,), part in parts.items()} == pytest.approx(expected)


@pytest.mark.parametrize("formula", ["y ~ g + g:a", "y ~ a:b", "y ~ a * g + (1 | site)"])
def test_the_parts_add_up(formula):
    old, new = (rows.assign(site=rows.index % 10 + 10 * rows.y * (rows.index % 3 > 0)) for rows in (OLD, NEW))
    model = fit(old, formula)
    parts = Reasons(model.scoring, TrainingSummary.of(model)).parts(standard_frame(new))
    assert sum(parts.values()) == pytest.approx(model.predict(new).log_odds - model.fitted_linear.mean())


def test_neither_a_zero_nor_a_reference_level_changes_them():
    found = fit(OLD, "y ~ a * g + b").predict(NEW, reasons=True)
    other = fit(OLD.assign(a=OLD.a + 2000), "y ~ a * g + b", reference={"g": "r"})
    again = other.predict(NEW.assign(a=NEW.a + 2000), reasons=True)
    assert found[list(COLUMNS)].to_numpy().tolist() == again[list(COLUMNS)].to_numpy().tolist()


def test_they_are_in_the_users_labels_and_go_one_way_if_asked():
    labels = {"labels": {"a": "Income, $", "g": "Region"}, "level_labels": {"g": {"q": "North"}}}
    model = fit(Table(standard_frame(OLD), **labels), "y ~ a + b + g")
    rows = pd.DataFrame({"a": [-3, None], "b": 3, "g": "q"})
    first, unscored = model.predict(rows, reasons=True)[list(COLUMNS)].to_numpy().tolist()
    assert (first[:2], unscored) == (["Income: low (lowers)", "Region: North (raises)"], [""] * 3)
    raising = model.predict(rows.assign(b=9), reasons="raising").loc[0, list(COLUMNS)]
    assert raising.tolist() == ["Region: North (raises)", "", ""]


def test_a_gap_that_is_imputed_or_binned_is_called_missing():
    old = OLD.assign(a=OLD.a.mask((OLD.index % 3 == 0) & (OLD.y == 1)))
    for model in (fit(old, "y ~ woe(a) + b"), fit(old, "y ~ a + b", impute=2)):
        told = model.predict(NEW.assign(a=np.nan), reasons=True).loc[0, list(COLUMNS)]
        assert any(text.startswith("a: missing") for text in told)


def test_a_project_without_data_gives_them_as_text(logitlab, tmp_path):
    old, new = (rows.rename(columns={"a": "=cmd()"}).assign(reason_1="mine") for rows in (OLD, NEW))
    formula, out = "y ~ `=cmd()` * g", tmp_path / "out.csv"
    logitlab(
        "predict", saved(tmp_path, old, formula), "--new", written(tmp_path, new), "--out", out, "--reasons"
    )
    expected = fit(old, formula).predict(new, reasons=True).reason_1.str.replace("=", "'=")
    assert pd.read_csv(out).model_reason_1.tolist() == expected.tolist()
    assert expected.str.startswith("'=cmd()").any()


def test_several_classes_have_none():
    with pytest.raises(InputError, match="Reasons explain one score"):
        fit(OLD, "g ~ a", method="multinomial").predict(NEW, reasons=True)


def test_a_scorecards_reasons_have_units_and_the_rows_own_level():
    labels = {"labels": {"a": "Income, $"}, "level_labels": {"g": {"q": "North"}}}
    model = fit(Table(standard_frame(OLD), **labels), "y ~ woe(a) + woe(g)", bins={"a": [0], "g": "p+q"})
    rows = pd.DataFrame({"a": [-3, 3], "g": ["q", "p"]})
    found = model.predict(rows, reasons=True)
    assert found.reason_1.tolist() == [
        "Income, $: under 0 (lowers risk)",
        "Income, $: 0 and over (raises risk)",
    ]
    assert found.reason_2.tolist() == ["g: North (raises risk)", "g: p (raises risk)"]
    assert found.points[0] > found.points[1]


def test_a_range_of_z_scores_is_not_passed_off_as_the_columns_own():
    told = fit(OLD, "y ~ woe(scale(a))").predict(NEW, reasons=True).reason_1
    assert told.str.startswith("scale(a): ").all()


def test_a_gap_in_a_made_column_of_levels_is_called_missing():
    old = OLD.assign(a=OLD.a.mask(OLD.index % 5 == 0))
    told = fit(old, "y ~ woe(I(a > 0))").predict(pd.DataFrame({"a": [np.nan, 1]}), reasons=True).reason_1
    assert ["missing" in text for text in told] == [True, False]
