"""The rows that a cutoff gets wrong."""

import numpy as np
import pandas as pd

from ..table.table import Table
from .scores import Scores


def misclassified(scores: Scores, table: Table, cutoff: float) -> pd.DataFrame:
    """By row id, the furthest from the cutoff first: `missed` (else a false alarm), probability, count.

    Cross-validation can score a row several times. Then the count is how many of its individuals
    are wrong in an average repeat, and the probability is the mean of the wrong ones.
    """
    wrong = scores.where((scores.probability >= cutoff) != (scores.cases.outcome == 1))
    _, first, owner = np.unique(wrong.cases.keys, return_index=True, return_inverse=True)
    probability = np.bincount(owner, wrong.probability) / np.bincount(owner)
    found = pd.DataFrame(
        {
            "missed": wrong.cases.outcome[first] == 1,
            "probability": probability,
            "count": np.bincount(owner, wrong.weight),
        },
        table.frame.index[wrong.cases.rows[first]],
    )
    return found.iloc[np.argsort(-np.abs(probability - cutoff), kind="stable")]
