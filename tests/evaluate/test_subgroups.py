import numpy as np
import pytest

from core.errors import InputError
from core.evaluate.subgroups import Subgroups, subgroup_figures
from tests.evaluate.resampling import assessed, folded
from tests.support import simulated


def test_every_row_is_in_one_subgroup_with_the_missing_last():
    frame = simulated(0).assign(site=lambda rows: rows.g.where(rows.index >= 7))
    found = folded(assessed(frame), repeats=2)
    groups = Subgroups.of(found.out_of_fold, "site").parts
    assert list(groups) == ["p", "q", "r", None]
    assert [one.size for one in groups.values()] == [*frame.site.value_counts().sort_index(), 7]


def test_a_prevalence_is_the_whole_populations_and_not_each_subgroups():
    frame = simulated(1)
    found = assessed(frame, prevalence=0.1)
    weight = np.where(frame.y, 0.1 / frame.y.mean(), 0.9 / (1 - frame.y.mean()))
    for level, scores in Subgroups.of(found.train, "g").parts.items():
        expected = np.average(frame.y, weights=weight * (frame.g == level))
        assert subgroup_figures(scores, 0.1)["event_rate"] == pytest.approx(expected)


def test_a_column_of_many_values_is_refused():
    found = assessed(simulated(0))
    with pytest.raises(InputError, match="“a” has 200 different values"):
        Subgroups.of(found.train, "a")
