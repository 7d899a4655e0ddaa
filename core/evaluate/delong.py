"""DeLong's test of whether two models' areas under the ROC curve differ on the same rows."""

from dataclasses import dataclass

import numpy as np

from ..model.uncertainty.wald import two_sided_p
from .curves import around
from .scores import Scores, on_shared_rows


@dataclass(frozen=True)
class PairedAuc:
    """The difference of two correlated AUCs (DeLong, DeLong and Clarke-Pearson, 1988)."""

    difference: float = np.nan  # the second model's AUC less the first's
    low: float = np.nan
    high: float = np.nan
    z: float = np.nan
    p: float = np.nan


def delong_test(first: Scores, second: Scores) -> PairedAuc:
    """On the rows that both score. Undefined unless both weigh and group those rows alike."""
    first, second = on_shared_rows([first, second])
    paired = np.array_equal(first.cases.rows, second.cases.rows) and np.array_equal(
        first.squares, second.squares
    )
    if not paired or not first.cases.class_totals.all():
        return PairedAuc()
    grouped = {
        one.cases.sample_design.group_column: one for one in (first, second) if one.cases.group is not None
    }
    if len(grouped) > 1:
        return PairedAuc()
    design = next(iter(grouped.values()), first)
    variance, df = design.placement_variance(second.placements - first.placements), design.cases.interval_df
    gap = around(second.auc.value - first.auc.value, variance, first.confidence, (-1, 1), df)
    if variance < 1e-24:  # the same ranking is no evidence of a difference
        z = 0.0 if abs(gap.value) < 1e-12 else np.nan
    else:
        z = gap.value / float(np.sqrt(variance))
    return PairedAuc(gap.value, gap.low, gap.high, z, float(two_sided_p(z, df)))
