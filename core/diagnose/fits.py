"""Any model as one or more yes/no fits, which is the form that the checks work on.

A model of several classes names its own parts, such as each cut of an ordered scale.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ..arrays import Flags, Floats
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.method import Method
from ..model.methods.logit import LOGIT
from ..numerics.blockwise import weighted_products
from ..numerics.newton import NewtonResult, newton
from ..table.cases import Cases

_LEAST_VARIANCE = 1e-14


@dataclass(frozen=True, eq=False)
class BinaryFit:
    """Parallel arrays, one entry a case. A case that takes no part has weight 0."""

    label: str  # the event; among several classes, also what it is set against
    method: Method
    matrix: Floats  # the working basis
    params: Floats
    events: Floats
    weight: Floats  # sampling weights add up to the effective number of rows
    cases: Cases  # for their sample design
    offset: Floats | float = 0.0

    has_independent_rows: ClassVar[bool] = True  # so that `products` is a sum over the rows

    @cached_property
    def linear(self) -> Floats:
        return np.asarray(self.matrix @ self.params + self.offset)

    @cached_property
    def probability(self) -> Floats:
        return self.method.scale.probability(self.linear)

    @property
    def is_least_squares(self) -> bool:
        return self.method.least_squares

    @cached_property
    def variance(self) -> Floats:
        """Of one individual's outcome."""
        if self.is_least_squares:
            df = self.weight.sum() - len(self.params)
            return np.full(len(self.events), self.weight @ (self.events - self.linear) ** 2 / max(df, 1))
        return np.maximum(self.probability * self.method.scale.probability(-self.linear), _LEAST_VARIANCE)

    @cached_property
    def slope(self) -> Floats:
        """How fast each case's probability rises with its linear predictor."""
        return self.method.scale.slope(self.linear)

    @cached_property
    def curvature(self) -> Floats:
        """Each case's share of the expected information: R's working weights."""
        return self.weight * self.slope**2 / self.variance

    @cached_property
    def score(self) -> Floats:
        """The derivative of each case's log-likelihood by its linear predictor."""
        return self.weight * (self.events - self.probability) * self.slope / self.variance

    @cached_property
    def own_score(self) -> Floats:
        """That derivative by each of the model's own coefficients."""
        return np.asarray(self.score @ self.matrix)

    @cached_property
    def information(self) -> Floats:
        return self.products(self.matrix, self.matrix)

    def products(self, left: Floats, right: Floats) -> Floats:
        """The information that two sets of columns share."""
        return weighted_products(left, self.curvature, right)

    def refitted(self, matrix: Floats, start: Floats) -> NewtonResult:
        return newton(matrix, self.events, self.weight, start, link=self.method.scale.link)

    @cached_property
    def covariance(self) -> Floats:
        return np.asarray(np.linalg.pinv(self.information, rcond=1e-12, hermitian=True), float)

    @cached_property
    def evidence(self) -> float:
        """The variance of the number of events: nearly that number itself, where they are rare."""
        return float(self.weight @ self.variance)


@dataclass(frozen=True, eq=False, kw_only=True)
class _GivenIntercepts(BinaryFit):
    """With each group's estimated intercept, as lme4's fitted values and residuals are."""

    of_model: Floats

    @cached_property
    def covariance(self) -> Floats:
        return self.of_model


def binary_fits(model: Model) -> list[BinaryFit]:
    """One for a yes/no outcome; for three or more classes, those that its method divides it into."""
    cases, method, matrix = model.cases, model.method, model.problem.matrix
    weight = cases.effective_weight

    def refitted(label: str, is_event: Flags, weight: Floats) -> BinaryFit:
        events = is_event.astype(float)
        params = newton(matrix, events, weight).last.params
        return BinaryFit(label, LOGIT, matrix, params, events, weight, cases)

    if method.classes:
        parts = method.classes.parts(model.spec.outcome, cases)
        return [refitted(label, is_event, weight * used) for label, is_event, used in parts]
    label, events = model.spec.class_name(cases.classes[1]), model.problem.events
    params, known = model.estimate.params, model.scoring.known_groups
    if known:
        # A row moves the estimates only by the part of it that its group's intercept does not take up.
        codes = cases.units.codes
        taken = known.gradients[codes, :-1]
        offset = known.intercepts[codes] - taken @ params
        given = label, method, matrix + taken, params, events, weight, cases, offset
        return [_GivenIntercepts(*given, of_model=model.estimate.covariance)]
    return [BinaryFit(label, method, matrix, params, events, weight, cases)]
