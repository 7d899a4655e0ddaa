import numpy as np
import pytest

from core.errors import InputError
from core.evaluate.external import validate_externally
from core.prepare.columns import Rename
from core.prepare.conditions import KeepRows
from core.prepare.fills import FillMedian
from core.prepare.replay import prepared
from core.table.subset import Condition, Subset
from core.table.table import Table
from tests.evaluate.resampling import FREQUENCIES, assessed, weighted
from tests.support import simulated


def externally(assessment, frame):
    return validate_externally(assessment.model, Table.from_frame(frame, "second.csv"))


def test_the_second_file_is_prepared_with_what_the_first_taught():
    first, second = simulated(0), simulated(1, 50)
    second.loc[:9, "a"] = np.nan
    steps = (Rename("a", "dose"), KeepRows(Condition("g", "!=", ("r",))), FillMedian("dose"))
    found = externally(assessed(prepared(Table.from_frame(first), steps), "y ~ dose"), second)
    first, second = first[first.g != "r"], second[second.g != "r"]
    expected = assessed(first, "y ~ a").model.predict(second.fillna({"a": first.a.median()})).probability
    assert found.scores.probability == pytest.approx(expected)
    assert f"fail a filter ({50 - len(second)})" in found.notices[0].message


def test_rows_without_an_outcome_or_with_an_unseen_level_are_counted():
    second = simulated(1, 50).astype({"y": float})
    second.loc[:2, "y"], second.loc[3:4, "g"] = np.nan, "new"
    found = externally(assessed(simulated(0)), second)
    assert found.scores.size == 45
    dropped, unscored = (notice.message for notice in found.notices)
    assert "(3)" in dropped
    assert unscored.startswith("2 of 47 external rows cannot be scored: “g” is “new”")


def test_a_subsets_conditions_carry_over_but_not_its_row_numbers():
    subset, second = Subset((Condition("b", ">", ("1",)),), tuple(range(20))), simulated(1, 50)
    assert externally(assessed(simulated(0), subset=subset), second).scores.size == (second.b > 1).sum()


def test_weights_count_where_the_file_has_them():
    assessment, second = assessed(weighted(0), weighting=FREQUENCIES), weighted(1)
    assert externally(assessment, second).scores.size == second.w.sum()
    without = externally(assessment, second.drop(columns="w"))
    assert (without.scores.size, without.notices[0].code) == (120, "external_unweighted")


def test_a_file_of_events_alone_has_a_sensitivity():
    figures = externally(assessed(simulated(0)), simulated(1).query("y == 1")).scores.figures(0.5)
    assert 0 < figures["sensitivity"] < 1
    assert np.isnan(figures["auc"])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda rows: rows.drop(columns="y"), "no column “y”"),
        (lambda rows: rows.drop(columns="a"), "no column “a”"),
        (lambda rows: rows.assign(y=rows.y + 1), "holds “2”, but the model knows only “0” and “1”"),
        (lambda rows: rows.assign(a="text"), "No row of “second.csv” can be scored"),
    ],
)
def test_refusals_name_the_cause(change, cause):
    with pytest.raises(InputError, match=cause):
        externally(assessed(simulated(0)), change(simulated(1)))


def test_random_intercepts_are_validated_on_a_shorter_file_without_the_groups():
    frame = simulated(1, 120).assign(site=np.arange(120) // 10)
    assessment, second = assessed(frame, "y ~ a + (1 | site)"), simulated(2, 40)
    wanted = assessment.model.predict(second).probability
    np.testing.assert_allclose(externally(assessment, second).scores.probability, wanted)
