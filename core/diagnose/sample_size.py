"""The least sample for a prediction model, by the three criteria of Riley and others (2019)."""

import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import entr, expit, logit, ndtri, roots_hermitenorm

from ..errors import InputError
from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..model.fitting import build_problem

USUAL_SHRINKAGE = 0.9
MARGIN = 0.05  # for the optimism in Nagelkerke's R², and around the overall risk
UNKNOWN_FIT = 0.15  # Nagelkerke's R² to assume where nothing is known
MOST_PARAMETERS = 100_000


@dataclass(frozen=True)
class Plan:
    parameters: int  # of all candidate predictors, without the intercept
    prevalence: float
    r2: float  # Cox and Snell's, as expected on new rows
    shrinkage: float = USUAL_SHRINKAGE
    auc: float | None = None  # where `r2` comes from one
    assumed: bool = False  # `r2` is the usual guess

    @property
    def criteria(self) -> dict[str, int]:
        """The rows that each needs."""
        optimism = self.r2 / (self.r2 + MARGIN * highest_r2(self.prevalence))
        risk = math.ceil((1.96 / MARGIN) ** 2 * self.prevalence * (1 - self.prevalence))
        return {"shrinkage": self._rows(self.shrinkage), "optimism": self._rows(optimism), "risk": risk}

    def _rows(self, shrinkage: float) -> int:
        return math.ceil(self.parameters / ((shrinkage - 1) * math.log1p(-self.r2 / shrinkage)))

    @property
    def n(self) -> int:
        return max(self.criteria.values())

    @property
    def events(self) -> int:
        return math.ceil(round(self.n * self.prevalence, 6))


def plan(
    parameters: int,
    prevalence: float,
    r2: float | None = None,
    auc: float | None = None,
    shrinkage: float = USUAL_SHRINKAGE,
) -> Plan:
    """Give the expected Cox-Snell `r2` or `auc`. With neither, it is 15% of the highest possible R²."""
    if not 1 <= parameters <= MOST_PARAMETERS or parameters != int(parameters):
        raise InputError(f"The parameters must be a whole number from 1 to {MOST_PARAMETERS:,}.")
    if not 1e-6 <= prevalence <= 1 - 1e-6:
        raise InputError(f"The prevalence must lie between 0 and 1, such as 0.2, not {prevalence:g}.")
    if r2 is not None and auc is not None:
        raise InputError("Give the expected R² or the expected AUC, not both.")
    if auc is not None and not 0.501 <= auc <= 0.999:
        raise InputError(f"The expected AUC must be from 0.501 to 0.999, such as 0.8, not {auc:g}.")
    highest, assumed = highest_r2(prevalence), r2 is None and auc is None
    if r2 is None:
        r2 = UNKNOWN_FIT * highest if auc is None else r2_of_auc(auc, prevalence)
    elif not 1e-9 <= r2 < highest:
        raise InputError(
            f"At a prevalence of {prevalence:g}, Cox and Snell's R² lies between 0 and {highest:.3g}, so it "
            f"cannot be {r2:g}. If that is Nagelkerke's R², multiply it by {highest:.3g}."
        )
    if not r2 < shrinkage < 1:
        raise InputError(f"The shrinkage must lie between the R² ({r2:.3g}) and 1, not {shrinkage:g}.")
    return Plan(int(parameters), prevalence, r2, shrinkage, auc, assumed)


def highest_r2(prevalence: float) -> float:
    return -math.expm1(-2 * float(entr(prevalence) + entr(1 - prevalence)))


def r2_of_auc(auc: float, prevalence: float) -> float:
    """For scores that are normal in both classes, with one spread. pmsampsize simulates this integral."""
    gap, (nodes, weights) = math.sqrt(2) * ndtri(auc), roots_hermitenorm(100)
    shares = np.array([1 - prevalence, prevalence])
    risk = expit(logit(prevalence) + gap * (nodes + np.array([[-gap / 2], [gap / 2]])))
    left = shares @ (entr(risk) + entr(1 - risk)) @ weights / weights.sum()
    return -math.expm1(-2 * float(entr(shares).sum() - left))


def why_not_judged(model: Model) -> str:
    """Why the criteria do not apply to its sample; empty when they do."""
    design = model.cases.sample_design
    if model.why_no_single_score:
        return f"Riley's criteria are for one probability a row. {model.why_no_single_score}"
    if model.method.given or model.spec.updates:
        return "Riley's criteria are for the rows that a model's coefficients are estimated from."
    if design.has_sampling_weights or design.prevalence is not None or design.group_column:
        return "Riley's criteria assume independent rows that were sampled without regard to the outcome."
    if "r2_cox_snell" not in model.measures:
        return model.method.sentence("has no Cox-Snell R², which Riley's criteria need")
    return "" if len(model.estimate.params) > 1 else "The model has no predictor with an estimate."


def plan_for(model: Model, progress: Progress = unwatched) -> Plan:
    """What a model like this needs. Every candidate of a search counts, and every bin of `woe()`."""
    spec, problem, size = model.spec, model.problem, model.cases.size
    if spec.search and spec.searched:
        every = tuple(dict.fromkeys((*spec.terms, *spec.search.scope)))
        whole = replace(spec, terms=every, search=None, imputation=None)
        problem = build_problem(model.table, whole, model.cases, progress, is_refit=True).problem
    parameters = problem.working.shape[1] - 1 + problem.design.hidden_df(problem.spec.terms)
    prevalence = float(model.cases.class_totals[1] / model.cases.class_totals.sum())
    # The fit flatters its own R², by van Houwelingen and le Cessie's factor.
    apparent = model.measures["r2_cox_snell"]
    chi_square = -size * math.log1p(-apparent)
    r2 = apparent * (1 - parameters / chi_square) if chi_square > parameters + 1e-3 else None
    return plan(parameters, prevalence, r2 if r2 and 1e-9 <= r2 < highest_r2(prevalence) else None)
