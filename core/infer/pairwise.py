"""Every pair of a factor's levels."""

from dataclasses import replace
from itertools import combinations

from ..model.uncertainty.significance import holm
from .changes import Choices, Pair, settings_of
from .predictor import Predictor
from .ratios import Ratios, compared


def pairwise(predictor: Predictor, choices: Choices) -> Ratios:
    """The p-values have Holm's adjustment, over all the factor's rows. The intervals have none."""
    pairs = [Pair(base, level) for base, level in combinations(predictor.levels, 2)]
    found = compared(predictor, pairs, settings_of(predictor, choices))
    adjusted = holm([row.p for row in found.rows]).tolist()
    return replace(found, rows=[replace(row, p=p) for row, p in zip(found.rows, adjusted, strict=True)])
