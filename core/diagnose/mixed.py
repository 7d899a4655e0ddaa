"""The checks' view of a random-intercept model, with the groups' intercepts integrated out."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.random_intercepts import grouped_rows
from ..numerics.newton import NewtonResult
from ..numerics.quadrature import row_moments
from ..numerics.random_intercepts import maximum_at_sd
from .fits import BinaryFit, binary_fits


@dataclass(frozen=True, eq=False, kw_only=True)
class GroupedFit(BinaryFit):
    """`linear` is without the intercepts. A row's `probability` is given its group's outcomes.

    The SD is held at its estimate, which makes the tests a little cautious.
    """

    sd: float
    nodes: int

    has_independent_rows = False

    @classmethod
    def of(cls, model: Model) -> "GroupedFit":
        (fit,), estimate = binary_fits(model), model.estimate
        assert estimate.intercepts
        parts = fit.label, fit.method, model.problem.matrix, fit.params, fit.events, fit.weight, fit.cases
        return cls(*parts, sd=estimate.intercepts.sd, nodes=estimate.nodes)

    @cached_property
    def _moments(self) -> Floats:
        found = np.empty((3, len(self.events)))
        order = np.argsort(np.asarray(self.cases.units.codes), kind="stable")
        found[:, order] = row_moments(
            grouped_rows(self.linear[:, None], self.cases), np.array([1, self.sd]), self.nodes
        )
        return found

    @cached_property
    def probability(self) -> Floats:
        return np.asarray(self._moments[0])

    @cached_property
    def variance(self) -> Floats:
        return np.asarray(np.maximum(self._moments[1], 1e-14))

    @cached_property
    def slope(self) -> Floats:
        return self.variance

    def _shared(self, columns: Floats) -> Floats:
        return self.cases.units.totals(columns * (self.weight * self._moments[2])[:, None])

    def products(self, left: Floats, right: Floats) -> Floats:
        return np.asarray(super().products(left, right) - self._shared(left).T @ self._shared(right))

    def refitted(self, matrix: Floats, start: Floats) -> NewtonResult:
        return maximum_at_sd(grouped_rows(matrix, self.cases), start, self.sd, self.nodes)
