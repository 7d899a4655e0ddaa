"""Binned residuals: among rows of like probability, do as many events occur as the model expects?"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..model.fitted import Model
from ..model.uncertainty.wald import critical_value
from .check import Check, skipped, warning_if
from .fits import BinaryFit
from .groups import equal_groups, group_means
from .remedies import by_method
from .score_test import ScoreTest, adjusted, try_adding

_FEWEST_BINS, _MOST_BINS = 4, 25


@dataclass(frozen=True, eq=False)
class Binned:
    """The mean residual in each bin of one yes/no fit, and the test that all are zero."""

    outcome: str  # the yes/no fit's label
    score_test: ScoreTest
    bins: pd.DataFrame  # probability, residual, reach (of chance), rows


@dataclass(frozen=True, eq=False)
class Residuals(Check):
    fits: tuple[Binned, ...]  # the most telling first


def check_residuals(model: Model, fits: Sequence[BinaryFit]) -> Check:
    """Binned residuals (Gelman and Hill, 2007), with a score test of one indicator for each bin."""
    tested = []
    for fit in fits:
        # Bins of equal variance, not of equal size, so that none expects next to no events.
        count = int(np.clip(np.sqrt(fit.evidence), _FEWEST_BINS, _MOST_BINS))
        groups = equal_groups(fit.linear.round(9), fit.weight * fit.variance, count)
        if addition := try_adding(fit, 1.0 * (groups == np.arange(groups.max() + 1)[:, None]).T):
            tested.append((fit, groups, addition.score_test))
    if not tested:
        return skipped("The model has a coefficient for every group of rows, so it fits each exactly.")
    score_tests = adjusted([score_test for _, _, score_test in tested])
    found = [
        Binned(fit.label, score_test, _bins(model, fit, groups))
        for (fit, groups, _), score_test in zip(tested, score_tests, strict=True)
    ]
    found.sort(key=lambda binned: binned.score_test.rank)
    astray = found[0].score_test.matters
    remedies = by_method(model, "logit") if astray and not model.method.has_odds_ratios else ()
    return Residuals(warning_if(astray), remedies, tuple(found))


def _bins(model: Model, fit: BinaryFit, groups: Ints) -> pd.DataFrame:
    residuals = fit.events - fit.probability
    errors = np.sqrt(_variances(fit, groups, residuals)) / np.bincount(groups, fit.weight)
    return pd.DataFrame(
        {
            "probability": group_means(groups, fit.probability, fit.weight),
            "residual": group_means(groups, residuals, fit.weight),
            "reach": critical_value(model.spec.confidence, fit.cases.interval_df) * errors,
            "rows": np.bincount(groups, model.cases.individuals * (fit.weight > 0)),
        }
    )


def _variances(fit: BinaryFit, groups: Ints, residuals: Floats) -> Floats:
    """Of each bin's weighted sum of residuals."""
    if fit.cases.group is not None:
        centred = fit.weight * (residuals - group_means(groups, residuals, fit.weight)[groups])
        return np.array(
            [fit.cases.units.variance(centred * (groups == at)) for at in range(groups.max() + 1)]
        )
    each = residuals**2 if fit.is_least_squares else fit.variance
    return np.bincount(groups, each * fit.weight**2 / fit.cases.individuals).astype(float)
