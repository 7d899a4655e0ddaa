import pytest

from core.table.columns import sorted_levels
from core.table.outcome import coded_event, natural_order


@pytest.mark.parametrize(
    ("levels", "ordered"),
    [
        (["1 month", "6 months", "12 months"], True),
        (["1 - never", "2 - rarely", "3 - daily"], True),
        (["2 weeks", "6 months", "1 year"], False),
    ],
)
def test_leading_numbers_give_the_order_only_on_one_scale(levels, ordered):
    assert natural_order(sorted_levels(levels)) == (tuple(levels) if ordered else None)


@pytest.mark.parametrize(
    ("event", "other"),
    [
        ("fault", "not fault"),
        ("1. Yes", "2. No"),
        ("(0) yes", "(1) no"),
        ("1 = dead", "0 = alive"),
        ("Smoker", "Non-smoker"),
        ("smoker", "nonsmoker"),
        ("recurrence-events", "no-recurrence-events"),
        ("Survived", "Did not survive"),
        ("Smokes", "Doesn't smoke"),
        ("Yes, I do", "No, I don't"),
        ("with diabetes", "without diabetes"),
        ("1", "0"),
    ],
)
def test_the_event_is_the_affirmative(event, other):
    assert coded_event([event, other]) == coded_event([other, event]) == event


@pytest.mark.parametrize(
    "levels",
    [
        ["1. Male", "2. Female"],
        ["Died", "No complications"],
        ["North", "South"],
        ["not known", "not asked"],
        ["-1", "0"],
        ["0.1", "1"],
        ["< 5", "> 5"],
        ["yes", "no", "not sure"],
    ],
)
def test_other_values_name_no_event(levels):
    assert coded_event(levels) is None
