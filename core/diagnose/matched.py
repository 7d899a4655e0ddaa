"""The checks' view of a conditional logistic model, and whether any one matched set steers it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import quoted
from ..jobs import checkpoint
from ..lazy import cached_property
from ..model.fitted import Model
from ..model.matched_sets import sets_of
from ..numerics.blockwise import row_variances
from ..numerics.conditional import MatchedSets
from ..numerics.newton import NewtonResult
from ..table.columns import level_name
from .check import Check, warning_if
from .events import Events, check_events
from .fits import BinaryFit
from .influence import SHIFT
from .remedies import without_rows

_REFITTED = 10
NO_RESIDUAL_BINS = "Binned residuals need each row's probability, which matched sets do not give."


@dataclass(frozen=True, eq=False)
class MatchedFit(BinaryFit):
    """A row's `probability` is its chance of being a case, given the number of cases in its set."""

    has_independent_rows = False

    @classmethod
    def of(cls, model: Model) -> "MatchedFit":
        cases, problem, sets = model.cases, model.problem, sets_of(model.cases)
        label, weight = model.spec.class_name(cases.classes[1]), sets.informative[sets.codes].astype(float)
        return cls(label, model.method, problem.matrix, model.params, problem.events, weight, cases)

    @property
    def sets(self) -> MatchedSets:
        return sets_of(self.cases)

    @cached_property
    def probability(self) -> Floats:
        return self.sets.moments(self.linear, self.matrix[:, :0]).chance

    @cached_property
    def variance(self) -> Floats:
        return np.maximum(self.probability * (1 - self.probability), 1e-14)

    @cached_property
    def slope(self) -> Floats:
        return self.variance

    @cached_property
    def information(self) -> Floats:
        found = self.products(self.matrix, self.matrix)
        found[0, 0] = 1  # as in `MatchedSets.evaluate`
        return found

    def products(self, left: Floats, right: Floats) -> Floats:
        return np.asarray(left.T @ self.sets.moments(self.linear, right).weighted)

    def refitted(self, matrix: Floats, start: Floats) -> NewtonResult:
        return self.sets.newton(matrix, start)


def check_informative_events(model: Model) -> Events:
    """Only the sets with both outcomes count."""
    sets = sets_of(model.cases)
    cases = model.cases.where(sets.informative[sets.codes])
    return check_events(replace(model, problem=replace(model.problem, cases=cases)))


@dataclass(frozen=True, eq=False)
class SetInfluence(Check):
    # The likeliest to steer the fit, by falling shift: name, rows, cases, shift. That is how many standard
    # errors the estimates move without the set; infinite where they then have no finite value.
    sets: pd.DataFrame
    total: int  # of informative sets
    named: bool = True  # a set's name can be a person's ID, so a report without rows gives none

    @property
    def influential(self) -> list[str]:
        return list(self.sets["name"][self.sets["shift"] >= SHIFT])


def check_sets(model: Model, fit: MatchedFit) -> SetInfluence:
    """Pregibon's (1984) one-step change picks the sets, and refits without each give the exact change."""
    sets, table = fit.sets, model.table
    scores, means = (model.cases.units.totals(by[:, None] * fit.matrix) for by in (fit.score, fit.curvature))
    means /= np.maximum(np.bincount(sets.codes, fit.curvature), 1e-300)[:, None]
    spread = row_variances(fit.matrix - means[sets.codes], fit.covariance)
    leverage = np.minimum(np.bincount(sets.codes, fit.curvature * spread), 0.99)
    rough = np.where(sets.informative, row_variances(scores, fit.covariance) / (1 - leverage) ** 2, -1)
    total, names = int(sets.informative.sum()), table.column(str(model.spec.own_group_column))
    found, row_ids = [], {}
    for at in np.argsort(-rough, kind="stable")[: min(_REFITTED, total)]:
        rows = model.cases.rows[sets.codes == at]
        name = level_name(names.iloc[rows[0]])
        row_ids[name] = tuple(table.frame.index[rows].tolist())
        found.append((name, len(rows), int(sets.cases[at]), _shift_without(fit, int(at))))
    shifts = pd.DataFrame(found, columns=["name", "rows", "cases", "shift"])
    check = SetInfluence("fine", (), shifts.sort_values("shift", ascending=False, kind="stable"), total)
    remedies = tuple(
        replace(
            without_rows(model.spec, row_ids[name]),
            label=f"Refit without set {quoted(name)}",
            suffix=f"without set {name}",
        )
        for name in check.influential[:1]
    )
    return replace(check, status=warning_if(check.influential), remedies=remedies)


def _shift_without(fit: MatchedFit, at: int) -> float:
    checkpoint()
    # A set without a case adds nothing.
    others = MatchedSets(fit.sets.codes, np.where(fit.sets.codes == at, 0, fit.events))
    solution = others.newton(fit.matrix, fit.params)
    step = solution.last.params - fit.params
    return float(np.sqrt(step @ fit.information @ step)) if solution.converged else np.inf
