"""Random shares of rows that count many individuals each, drawn without listing the individuals."""

import numpy as np

from ..arrays import Ints
from .cases import Cases

# Up to either, individuals are shuffled, so that a counted table divides as its rows written out would.
_MOST_LISTED, _MOST_A_ROW = 1_000_000, 10
MOST_INDIVIDUALS = 200_000_000


def is_heavily_counted(cases: Cases) -> bool:
    return max(_MOST_LISTED, _MOST_A_ROW * len(cases)) < cases.size <= MOST_INDIVIDUALS


def by_class(cases: Cases) -> list[Ints]:
    """For each class, how many of its individuals each case has."""
    return [cases.individuals * (cases.outcome == at) for at in range(len(cases.classes))]


def sample_of(counts: Ints, size: int, random: np.random.RandomState) -> Ints:
    """How many of each count are among `size` drawn without replacement: a multivariate hypergeometric.

    NumPy's own is not in RandomState, whose stream alone is frozen. This shares out the draws by halves.
    """
    if len(counts) == 1:
        return np.array([size], np.int64)
    pairs = np.pad(counts, (0, len(counts) % 2)).reshape(-1, 2)
    both = sample_of(pairs.sum(axis=1), size, random)
    first, some = np.zeros_like(both), both > 0
    first[some] = random.hypergeometric(pairs[some, 0], pairs[some, 1], both[some])
    return np.column_stack([first, both - first]).ravel()[: len(counts)]
