"""A readable step for a numeric predictor, whatever its scale."""

import math

from .coding import Numeric


def readable_unit(coding: Numeric) -> float:
    """1, unless that is far outside the data or lost in them; then a power of ten."""
    spread = coding.high - coding.low
    if coding.variable.transform or coding.is_date or not spread or 1 <= spread < 5000:
        return 1.0
    return 10.0 ** math.floor(math.log10(spread / 5))
