"""What every fitting method takes, gives and says about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Floats
from ..design.basis import Basis
from ..design.matrix import Design, DesignColumn
from ..errors import Notice
from ..table.cases import Cases
from .links import Link, logistic_density, logistic_link
from .newton import climb
from .spec import Spec


@dataclass(frozen=True, eq=False)
class Problem:
    """Everything a method fits: `matrix` is the working basis, one row a case."""

    spec: Spec
    cases: Cases
    design: Design
    basis: Basis
    matrix: Floats

    @property
    def events(self) -> Floats:
        return self.cases.outcome.astype(float)

    @property
    def columns(self) -> list[DesignColumn]:
        """The design columns that have an estimate."""
        return [self.design.columns[at] for at in self.basis.kept]


@dataclass(frozen=True, eq=False)
class Estimate:
    """A method's answer, on the working basis."""

    method: "Method"
    params: Floats
    covariance: Floats
    log_likelihood: float
    iterations: int | None = None
    df: float = np.inf  # of the t distribution for tests and intervals; infinite for z
    separated_completely: bool = False
    notices: tuple[Notice, ...] = ()


@dataclass(frozen=True, eq=False)
class Inference:
    """Tests and intervals, one a kept column, in the predictors' own units."""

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
    estimate: Callable[[Problem], Estimate]
    probability: Callable[[Floats], Floats]  # from the linear predictor
    infer: Callable[[Problem, Estimate], Inference]
    # Goodness of fit, from the problem, the estimate and each case's linear predictor.
    measure: Callable[[Problem, Estimate, Floats], Mapping[str, float]]
    likelihood: Literal["bernoulli", "normal", "multinomial"] = "bernoulli"
    scale: Literal["log-odds", "probability", "z-score"] = "log-odds"  # of the linear predictor
    penalised: bool = False  # the estimates are not those of maximum likelihood
    shrinks: bool = False  # takes `Spec.penalty`; has no errors, intervals, tests or AIC
    single_score: bool = True  # one probability a row, so that a cutoff applies
    ordered: bool = False  # several classes share one slope a column
    slope: Callable[[Floats], Floats] = logistic_density  # the derivative of `probability`
    link: Link = logistic_link  # for `newton.climb`, where the likelihood is Bernoulli
    maximum: Callable[[Floats, Cases], float] | None = None  # where it is not

    @property
    def has_odds_ratios(self) -> bool:
        return self.scale == "log-odds"

    @property
    def has_errors(self) -> bool:
        return not self.shrinks

    def best_likelihood(self, matrix: Floats, cases: Cases) -> float:
        """The maximum or supremum of the ordinary log-likelihood. Column 0 is the intercept."""
        if self.maximum:
            return self.maximum(matrix, cases)
        return climb(matrix, cases.outcome.astype(float), cases.weight, link=self.link).top.log_likelihood
