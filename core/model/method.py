"""What every fitting method takes, gives and says about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.special import expit

from ..arrays import Floats
from ..design.basis import Basis
from ..design.matrix import Design, DesignColumn
from ..errors import Notice
from ..jobs import Progress, unwatched
from ..lazy import cached_property
from ..numerics.links import Link, logistic_density, logistic_link
from ..numerics.newton import newton
from ..numerics.profile import Higher
from ..table.cases import Cases
from .spec import Spec


@dataclass(frozen=True, eq=False)
class Problem:
    """Everything a method fits: `matrix` is the working basis, one row a case, the intercept first."""

    spec: Spec
    cases: Cases
    design: Design
    basis: Basis
    matrix: Floats
    start: Floats | None = None  # coefficients that an earlier attempt reached
    progress: Progress = unwatched  # for a method that fits many times
    is_refit: bool = False  # one of many, such as a fold's or a search's, that is never reported itself

    @cached_property
    def events(self) -> Floats:
        return self.cases.outcome.astype(float)

    @cached_property
    def weight(self) -> Floats:
        return self.cases.fit_weight

    @property
    def columns(self) -> list[DesignColumn]:
        """The design columns that have an estimate."""
        return [self.design.columns[at] for at in self.basis.kept]


@dataclass(frozen=True, eq=False)
class PenaltyPath:
    """Ridge or lasso fits from the heaviest penalty to the lightest."""

    penalties: Floats
    params: Floats  # (penalties, kept columns), on the standardised basis
    deviance: Floats  # cross-validated, for one individual; NaN when there are too few events
    deviance_se: Floats
    folds: int

    @property
    def best(self) -> int:
        return int(np.argmin(self.deviance))


@dataclass(frozen=True, eq=False)
class Estimate:
    """A method's answer, on the working basis."""

    method: "Method"
    params: Floats
    covariance: Floats
    log_likelihood: float
    iterations: int | None = None
    df: float = np.inf  # of the t distribution for tests and intervals; infinite for z
    has_maximum: bool = True  # of the ordinary likelihood, as far as Newton's method could find
    separated_completely: bool = False
    notices: tuple[Notice, ...] = ()
    bread: Floats | None = None  # of a sandwich, where that is not the method's own covariance
    penalty: float | None = None
    path: PenaltyPath | None = None  # where it was traced to choose the penalty
    library: str = ""  # the statsmodels class that made the fit; empty where our own solver did
    several_maxima: bool = False  # another solver may well stop at a lower one


@dataclass(frozen=True, eq=False)
class Inference:
    """Tests and intervals, one a combination of the coefficients."""

    statistic: Floats
    p: Floats
    low: Floats
    high: Floats
    statistic_name: str
    description: str  # names the kind of interval and test, for the note under a table


@dataclass(frozen=True)
class Method:
    """Pages ask these fields what a model can do; they never branch on `name`."""

    name: str
    label: str
    summary: str  # when to choose it
    estimate: Callable[[Problem], Estimate]
    # Goodness of fit, from the problem, the estimate and each case's linear predictor, if any.
    measure: Callable[[Problem, Estimate, Floats], Mapping[str, float]]
    # What the estimate maximises, and its gradient: the ground of profile intervals.
    objective: Callable[[Problem, Floats], tuple[float, Floats]] | None = None
    # (cases, params): one individual's share of that gradient, the ground of robust errors.
    gradients: Callable[[Problem, Floats], Floats] | None = None
    probability: Callable[[Floats], Floats] = expit  # from the linear predictor
    slope: Callable[[Floats], Floats] = logistic_density  # the derivative of `probability`
    # With several classes: (rows, classes), from working rows and params.
    class_probabilities: Callable[[Floats, Floats], Floats] | None = None
    link: Link = logistic_link  # for Newton's method, where the likelihood is Bernoulli
    maximum: Callable[[Floats, Cases], float] | None = None  # where it is multinomial
    likelihood: Literal["bernoulli", "normal", "multinomial"] = "bernoulli"
    scale: Literal["log-odds", "probability", "z-score"] = "log-odds"  # of the linear predictor
    penalised: bool = False  # the estimates are not those of maximum likelihood
    trace: Callable[[Problem], PenaltyPath] | None = None
    # Where `objective` can have several maxima: the search for them, given the estimate's covariance.
    search: Callable[[Problem, Floats], Higher | None] | None = None
    ordered: bool = False  # several classes share one slope a column
    given: bool = False  # takes `Spec.coefficients`, and estimates nothing

    @property
    def single_score(self) -> bool:
        """One probability a row, so that a cutoff applies."""
        return self.class_probabilities is None

    @property
    def shrinks(self) -> bool:
        """Takes `Spec.penalty`, and has no errors, intervals, tests or AIC."""
        return self.trace is not None

    @property
    def has_odds_ratios(self) -> bool:
        return self.scale == "log-odds"

    @property
    def has_errors(self) -> bool:
        return not (self.shrinks or self.given)

    def best_likelihood(self, matrix: Floats, cases: Cases) -> float:
        """The maximum or supremum of the ordinary log-likelihood. Column 0 is the intercept."""
        if self.maximum:
            return self.maximum(matrix, cases)
        return newton(matrix, cases.outcome.astype(float), cases.weight, link=self.link).last.log_likelihood
