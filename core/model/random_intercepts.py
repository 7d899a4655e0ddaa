"""What a model knows of its random intercepts: their spread, and each training group's own."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import ndtri

from ..arrays import Floats, Ints
from ..design.coding import Factor
from ..design.terms import Variable
from ..lazy import cached_property
from ..numerics.averaging import AveragedCurve, normal_grid
from ..numerics.blockwise import row_variances
from ..numerics.quadrature import GroupedRows
from ..table.cases import Cases
from ..table.columns import as_categorical
from .code import SqlCode
from .scale import LOG_ODDS, LOGISTIC, Scale

KNOWN, NEW = "known group", "new group"  # what a prediction is for


def grouped_rows(matrix: Floats, cases: Cases) -> GroupedRows:
    assert cases.units.codes is not None
    return GroupedRows.of(matrix, cases.outcome.astype(float), cases.weight, cases.units.codes)


def icc(sd: float) -> float:
    """The intraclass correlation of the latent response."""
    return 1.0 if math.isinf(sd) else sd**2 / (sd**2 + LOGISTIC.variance)


def median_odds_ratio(sd: float) -> float:
    """Between two like rows of two groups drawn at random, the higher first (Larsen and others, 2000)."""
    return math.exp(math.sqrt(2) * sd * float(ndtri(0.75)))


@dataclass(frozen=True, eq=False)
class KnownGroups:
    """The training groups, in the order of `Cases.units`. Each entry tells of that group's outcomes."""

    intercepts: Floats  # conditional modes, as lme4's `ranef`
    variances: Floats  # of their errors, given the coefficients
    gradients: Floats  # (groups, params + 1): how each intercept follows the coefficients, and the SD
    names: tuple[str, ...] = ()

    def named(self, cells: pd.Series) -> "KnownGroups":
        """From one cell of each group."""
        return replace(self, names=tuple(as_categorical(cells).astype(str)))

    def errors(self, groups: Ints, working: Floats, covariance: Floats) -> Floats:
        """Of the log-odds of these working rows in their groups (Booth and Hobert, 1998).

        `covariance` is that of the coefficients and the SD.
        """
        moved = self.gradients[groups] + np.pad(working, ((0, 0), (0, 1)))
        return np.asarray(np.sqrt(self.variances[groups] + row_variances(moved, covariance)))

    def places(self, column: pd.Series) -> Ints:
        """Each row's group; -1 for a new or missing one."""
        return Factor(Variable(str(column.name)), self.names).codes(column)


@dataclass(frozen=True, eq=False)
class RandomIntercepts:
    """Normal, about 0, on the log-odds scale."""

    sd: float
    sd_covariance: Floats  # with each working coefficient, and then with itself
    known: KnownGroups | None = None  # never in what is handed on without rows

    def joint(self, covariance: Floats) -> Floats:
        """The coefficients' covariance, with the SD added last."""
        return np.vstack([np.column_stack([covariance, self.sd_covariance[:-1]]), self.sd_covariance])

    def anonymous(self, change: Floats) -> "RandomIntercepts":
        """Without the groups, for coefficients that have been multiplied by `change`."""
        return RandomIntercepts(self.sd, np.append(change @ self.sd_covariance[:-1], self.sd_covariance[-1]))

    @cached_property
    def curve(self) -> AveragedCurve:
        return AveragedCurve(self.sd)

    @cached_property
    def scale(self) -> Scale:
        """From the linear predictor to a new group's probability."""
        formula = (
            f"the mean of 1 / (1 + exp(−{{}} − u)) over the groups' intercepts u, which are normal with "
            f"mean 0 and SD {self.sd:.5g}"
        )
        curve = self.curve
        return replace(
            LOG_ODDS,
            probability=curve.probability,
            slope=curve.slope,
            formula=formula,
            sql=self._sql,
            latent=None,
        )

    def _sql(self, sql: SqlCode, score: str) -> str:
        z, weights = normal_grid(self.sd)
        points = ",\n    ".join(
            f"({self.sd * one + 0.0:.12g}, {weight:.12g})" for one, weight in zip(z, weights, strict=True)
        )
        sql.say("For a new group: the mean over the groups' normal distribution of intercepts")
        mean = f"SUM(column2 / (1 + {sql.exp(f'-({score} + column1)')}))"
        return sql.made("averaged", f"(SELECT {mean} FROM (VALUES\n    {points}) AS intercepts)")
