import pytest

from core.table.columns import sorted_levels
from core.table.outcome import natural_order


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
