"""Which values of the outcome a model has, and which of them is the event."""

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.errors import InputError
from core.evaluate.external import validate_externally
from core.export.report.flow import Flow
from core.model.fitting import divide
from core.model.specifying import starting_spec, with_subset
from core.table.split import RandomSplit
from core.table.subset import Subset, parse_subset
from tests.support import simulated, table

ANSWERS = table("faults/subset_outcome")
SURE = "answer!=Unsure"


def test_the_event_is_not_the_negated_value():
    model = fit(table("faults/event_negated"), "state ~ age")
    assert (model.spec.event, model.notices) == ("fault", ())


def test_a_subset_may_leave_two_values():
    model = fit(ANSWERS, "answer ~ age", subset=SURE)
    assert (model.spec.event, model.n) == ("Yes", 77)
    assert model.aic == pytest.approx(94.4082660121)  # R's glm
    assert Flow.of(ANSWERS, model.assessment).unfitted == {"outside the model's subset": 3}
    assert validate_externally(model, ANSWERS).scores.size == 77


def test_a_subset_that_leaves_one_value_is_named():
    with pytest.raises(InputError, match="only the value “Yes” in this model's subset"):
        fit(ANSWERS, "answer ~ age", subset="answer=Yes")


@pytest.mark.parametrize("method", ["multinomial", "ordinal"])
@pytest.mark.parametrize("levels", ["4,3,1", "4,3,2,1"])
def test_a_subset_may_leave_three_classes_of_four(method, levels):
    frame = simulated(0).assign(k=np.random.default_rng(0).integers(1, 5, 200))
    found = fit(frame, "k ~ a", method=method, levels=levels, subset="k!=2")
    expected = fit(frame[frame.k != 2], "k ~ a", method=method, levels="4,3,1")
    pd.testing.assert_frame_equal(found.coefficients, expected.coefficients)


def test_a_row_keeps_its_side_of_the_split_whatever_values_are_left():
    whole, split = starting_spec(ANSWERS, "answer", None, ["age"]), RandomSplit()
    subset = parse_subset(ANSWERS, [SURE], ())
    two = with_subset(ANSWERS, whole, subset)
    assert (two.method, two.event) == ("logit", "Yes")
    for every, some in zip(divide(ANSWERS, whole, split), divide(ANSWERS, two, split), strict=True):
        assert list(some.rows) == list(every.rows[subset.holds(ANSWERS)[every.rows]])
    assert with_subset(ANSWERS, two, Subset()) == whole


@pytest.mark.parametrize("term", ["poly(x, 2)", "I(x^2)", "x"])
@pytest.mark.parametrize("method", ["logit", "ridge"])
def test_numbers_too_small_to_square_are_refused(term, method):
    with pytest.raises(InputError, match="too small"):
        fit(table("faults/poly_tiny"), f"y ~ {term}", method=method)
