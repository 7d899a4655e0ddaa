"""How much the groups of a random-intercept model differ, and whether that is more than chance."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc

from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..model.random_intercepts import grouped_rows
from ..model.uncertainty.wald import critical_value
from ..numerics.newton import Point, newton
from ..numerics.random_intercepts import MixedFit, sd_limits


@dataclass(frozen=True, eq=False)
class GroupVariation:
    model: Model
    sd: float
    low: float
    high: float
    lr_statistic: float  # against the ordinary model of the same terms

    @property
    def count(self) -> int:
        return self.model.cases.units.count

    @property
    def p(self) -> float:
        """Half the χ²'s, since an SD cannot be below 0 (Self and Liang, 1987)."""
        return float(chdtrc(1, self.lr_statistic)) / 2 if self.sd else 1.0

    @property
    def ordinary_aic(self) -> float:
        return self.model.aic + self.lr_statistic - 2


def group_variation(model: Model, progress: Progress = unwatched) -> GroupVariation:
    problem, estimate, intercepts = model.problem, model.estimate, model.estimate.intercepts
    assert intercepts
    params = np.append(estimate.params, intercepts.sd)
    information = np.linalg.pinv(intercepts.joint(estimate.covariance), hermitian=True).astype(float)
    fit = MixedFit(Point(params, estimate.log_likelihood, 0 * params, information), estimate.nodes)
    limits = sd_limits(
        grouped_rows(problem.matrix, problem.cases),
        fit,
        critical_value(model.spec.confidence) ** 2 / 2,
        progress,
    )
    ordinary = newton(problem.matrix, problem.events, problem.weight).last
    gain = max(2 * (estimate.log_likelihood - ordinary.log_likelihood), 0) if intercepts.sd else 0.0
    return GroupVariation(model, intercepts.sd, *limits, gain)


def each_group(model: Model) -> pd.DataFrame:
    """From the lowest intercept up: group, size, events, intercept, se, low, high."""
    known, cases = model.scoring.known_groups, model.cases
    assert known
    no_terms = np.zeros((cases.units.count, len(model.params)))
    errors = known.errors(np.arange(len(no_terms)), no_terms, model.scoring.joint_covariance)
    half = critical_value(model.spec.confidence) * errors
    found = {
        "group": known.names,
        "size": cases.units.totals(cases.weight).astype(np.int64),
        "events": cases.units.totals(cases.weight * cases.outcome).astype(np.int64),
        "intercept": known.intercepts,
        "se": errors,
        "low": known.intercepts - half,
        "high": known.intercepts + half,
    }
    return pd.DataFrame(found).sort_values("intercept", kind="stable", ignore_index=True)
