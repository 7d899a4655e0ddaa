"""The order from which stratified folds and draws are dealt."""

import numpy as np

from ..arrays import Ints
from .cases import Cases
from .split import shuffled_individuals


def lined_up(cases: Cases, seed: int) -> Ints:
    """Each individual's case, one class after another, shuffled within the class."""
    owners = shuffled_individuals(cases, seed)
    return owners[np.argsort(cases.outcome[owners], kind="stable")]
