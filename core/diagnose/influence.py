"""Does any one row steer the fit? Leverage, Cook's distance and standardised residuals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri, xlogy

from ..arrays import Floats, Ints
from ..jobs import checkpoint
from ..lazy import cached_property
from ..model.fitted import Model
from ..numerics.blockwise import row_variances
from .check import Check, warning_if
from .fits import BinaryFit
from .remedies import without_rows
from .score_test import LEVEL

# A row is influential when leaving it out would move some combination of the coefficients by this
# many standard errors, which is the square root of Cook's distance times their number.
SHIFT = 2.0
_LARGEST, _GRID = 200, 40


@dataclass(frozen=True, eq=False)
class Influence(Check):
    # By falling Cook's distance: row_id, leverage, cook, residual, probability, observed, individuals,
    # outcome, influential. In a long table, the largest distances and one row for each crowd of the rest.
    rows: pd.DataFrame
    total: int  # how many rows there were to show
    influential: tuple[int, ...]  # row ids
    limit: float  # of Cook's distance
    max_leverage: float
    max_abs_residual: float

    @property
    def max_cook(self) -> float:
        return float(self.rows.cook.iloc[0])


def check_influence(model: Model, fits: Sequence[BinaryFit]) -> Influence:
    """Flags rows by Cook's distance, in its one-step form for a logistic fit (Pregibon, 1981)."""
    tables = [row_influence(model, fit) for fit in fits]
    rows = pd.concat(tables, ignore_index=True)
    largest = float(rows.leverage.max()), float(rows.residual.abs().max())
    if len(tables) > 1:
        checkpoint()
        rows = rows.sort_values("cook", ascending=False).drop_duplicates("row_id")
    checkpoint()
    limit = SHIFT**2 / model.problem.working.shape[1]
    rows["influential"] = rows.cook >= limit
    if model.cases.sample_design.has_trials:
        # A row of many trials is meant to weigh heavily, so it must also be an outlier.
        rows["influential"] &= (rows.residual.abs() > -ndtri(LEVEL / 2 / len(rows))) | (rows.individuals == 1)
    found = tuple(rows[rows.influential].sort_values("cook", ascending=False).row_id.tolist())
    remedies = tuple(without_rows(model.spec, ids) for ids in dict.fromkeys([found[:1], found]) if ids)
    return Influence(warning_if(found), remedies, _thinned(rows), len(rows), found, limit, *largest)


@dataclass(frozen=True, eq=False)
class RowFits:
    """Parallel arrays, one entry a row."""

    at: Ints  # its first case
    observed: Floats
    individuals: Ints
    probability: Floats
    root_weight: Floats  # the square root of its working weight
    leverage: Floats
    pearson: Floats
    deviance: Floats
    coefficients: int

    @cached_property
    def free(self) -> Floats:
        """A row with a coefficient to itself is fitted exactly, and has no residual to standardise."""
        return np.where(self.leverage < 1 - 1e-9, 1 - self.leverage, np.inf)

    @property
    def cook(self) -> Floats:
        return (self.pearson / self.free) ** 2 * self.leverage / self.coefficients

    @property
    def standardized(self) -> Floats:
        return np.asarray(self.deviance / np.sqrt(self.free))


def row_fits(model: Model, fit: BinaryFit) -> RowFits:
    """As R's: with trials, of whole rows; with frequencies, of one of the individuals in a row."""
    cases = model.cases
    at, observed, weight, individuals = np.flatnonzero(fit.weight), fit.events, fit.weight, cases.individuals
    if cases.sample_design.has_trials:
        at = np.flatnonzero(np.diff(cases.rows, prepend=-1))
        events, weight = cases.by_row
        observed, individuals = events / weight, weight.astype(int)
    else:
        observed, individuals = observed[at], individuals[at]
        weight = weight[at] if cases.sample_design.has_sampling_weights else np.ones(len(at))
    probability, variance = fit.probability[at], fit.variance[at]
    spread = row_variances(fit.matrix, fit.covariance)[at]
    root_weight = fit.slope[at] * np.sqrt(weight / variance)
    leverage = np.minimum(root_weight**2 * spread, 1)
    pearson = (observed - probability) * np.sqrt(weight / variance)
    deviance = pearson if fit.is_least_squares else _deviance_residuals(fit, fit.linear[at], observed, weight)
    return RowFits(
        at, observed, individuals, probability, root_weight, leverage, pearson, deviance, len(fit.params)
    )


def row_influence(model: Model, fit: BinaryFit) -> pd.DataFrame:
    found = row_fits(model, fit)
    return pd.DataFrame(
        {
            "row_id": model.table.frame.index.to_numpy()[model.cases.rows[found.at]],
            "leverage": found.leverage,
            "cook": found.cook,
            "residual": found.standardized,
            "probability": found.probability,
            "observed": found.observed,
            "individuals": found.individuals,
            "outcome": pd.Categorical.from_codes(np.zeros(len(found.at), np.int8), pd.Index([fit.label])),
        }
    )


def _deviance_residuals(fit: BinaryFit, linear: Floats, observed: Floats, weight: Floats) -> Floats:
    best = xlogy(observed, observed) + xlogy(1 - observed, 1 - observed)
    fitted = observed * fit.method.scale.link(linear)[0] + (1 - observed) * fit.method.scale.link(-linear)[0]
    sign = np.where(observed > fit.method.scale.probability(linear), 1, -1)
    return np.asarray(sign * np.sqrt(np.maximum(2 * weight * (best - fitted), 0)))


def _thinned(rows: pd.DataFrame) -> pd.DataFrame:
    if len(rows) > _GRID**2:
        across, up = (
            ((values - values.min()) / (np.ptp(values) or 1) * (_GRID - 1)).astype(int)
            for values in (rows.leverage.to_numpy(), rows.residual.to_numpy())
        )
        keep = ~pd.Series(across * _GRID + up).duplicated().to_numpy()
        keep[np.argpartition(-rows.cook.to_numpy(), _LARGEST)[:_LARGEST]] = True
        rows = rows[keep]
    return rows.sort_values("cook", ascending=False, kind="stable", ignore_index=True)
