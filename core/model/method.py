"""What every fitting method takes, gives and says about itself."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..design.basis import Basis
from ..design.matrix import MOST_COEFFICIENTS, Design, DesignColumn
from ..errors import InputError, Notice
from ..impute.completed import Completed
from ..jobs import Progress, unwatched
from ..lazy import cached_property
from ..numerics.factored import Matrix, as_array
from ..numerics.newton import Point
from ..numerics.profile import Higher
from ..numerics.profile_batch import Surfaces
from ..table.cases import Cases
from .code import Program, PythonCode, RCode, SqlCode
from .options import OF_ERRORS, REFUSALS, SANDWICH, Option
from .parameters import Layout
from .random_intercepts import RandomIntercepts
from .scale import Scale
from .spec import Errors, Spec
from .uncertainty.jackknife import Jackknife
from .uncertainty.pooling import Pooling

# The likelihood that multiplies the probabilities of each row's own class. AIC can rank all such models.
CATEGORICAL = "categorical"


@dataclass(frozen=True, eq=False)
class Problem:
    """Everything a method fits: `working` is on the working basis, one row a case, the intercept first."""

    spec: Spec
    cases: Cases
    design: Design
    basis: Basis
    working: Matrix
    start: Floats | None = None  # coefficients that an earlier attempt reached
    progress: Progress = unwatched  # for a method that fits many times
    is_refit: bool = False  # one of many, such as a fold's or a search's, that is never reported itself
    completed: Completed | None = None  # where predictors were imputed; `matrix` is then the first's

    @property
    def matrix(self) -> Floats:
        """`working` with every dummy written out, which is slow to make and to use where there are many."""
        return as_array(self.working)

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
    df_of: Callable[[Floats], Floats] | None = None  # where each combination of `params` has its own
    has_maximum: bool = True  # of the ordinary likelihood, as far as Newton's method could find
    separated_completely: bool = False
    notices: tuple[Notice, ...] = ()
    bread: Floats | None = None  # of a sandwich, where that is not the method's own covariance
    jackknife: Jackknife | None = None  # where the covariance is from one
    hotelling: bool = False  # joint tests pay for each coefficient, as few clusters call for
    # The columns, term by term, that mark out groups with one outcome, whose HC3 variance has a floor.
    floored: tuple[tuple[str, ...], ...] = ()
    penalty: float | None = None
    path: PenaltyPath | None = None  # where it was traced to choose the penalty
    library: str = ""  # the statsmodels class that made the fit; empty where our own solver did
    several_maxima: bool = False  # another solver may well stop at a lower one
    intercepts: RandomIntercepts | None = None  # the groups', where the model has them
    nodes: int = 0  # of the quadrature that integrated those out
    # What multiplies the likelihood-ratio χ² for some combinations being 0, where few groups call for it.
    bartlett: Callable[[Floats], float] | None = None
    pooling: Pooling | None = None  # where it combines `fits`
    fits: tuple["Estimate", ...] = ()  # one an imputation
    original: "Estimate | None" = None  # of an updated model, the fit that it came from


@dataclass(frozen=True, eq=False)
class Inference:
    """Tests and intervals, one a combination of the coefficients."""

    statistic: Floats
    p: Floats
    low: Floats
    high: Floats
    statistic_name: str
    description: str  # names the kind of interval and test, for the note under a table


@dataclass(frozen=True, eq=False, kw_only=True)
class Classes:
    """How a model of three or more classes comes to their probabilities, by several linear predictors."""

    ordered: bool  # they share one slope a column
    # (rows, classes), from working rows and params.
    probabilities: Callable[[Floats, Floats], Floats]
    # (linear predictors, working columns, params), from the numbers of working columns and classes.
    maps: Callable[[int, int], Floats]
    # From (rows, linear predictors): the probabilities, and their slopes (rows, classes, linear predictors).
    response: Callable[[Floats], tuple[Floats, Floats]]
    # From the design columns, which of them are kept, their change of basis, and the classes.
    layout: Callable[[Sequence[DesignColumn], Flags, Floats, tuple[str, ...]], Layout]
    # The yes/no logistic models that the checks examine: each one's label, events and rows.
    parts: Callable[[str, Cases], Iterator[tuple[str, Flags, Flags]]]
    # Each class's probability, from the estimates and the number of classes.
    sql: Callable[[SqlCode, Floats, int], list[str]] | None = None


@dataclass(frozen=True, kw_only=True)
class Words:
    """What is said of one method and not of others."""

    model: str = ""  # as in "a probit model", where the label does not give that
    # Opens the methods paragraph, before "to 189 rows". {likelihood} is the kind that the weights allow.
    fitted: str = ""
    script: str = ""  # the comment above its fit in R and Python
    reading: str = ""  # of the coefficients, under their table
    measures: str = ""  # a note under the measures of fit
    checked: str = ""  # what the checks were run on, if not the fit itself
    no_errors: str = ""
    no_python: str = ""  # why it has no such script
    no_probability: str = ""
    no_likelihood: str = ""
    unranked: str = ""  # why AIC does not rank it, as a clause
    refusals: Mapping[Option, str] = field(default_factory=dict)  # where it has a reason of its own


@dataclass(frozen=True, eq=False, kw_only=True)
class Method:
    """A way of fitting. What it leaves at the default it does not have, and that is refused.

    Other code asks these fields what a model can do, and never which method it is.
    """

    name: str
    label: str
    summary: str  # when to choose it
    estimate: Callable[[Problem], Estimate]
    scale: Scale
    classes: Classes | None = None  # None for a yes/no outcome
    # Without one it has no intercept either: `params[0]` stays at 0, and is no coefficient.
    has_probability: bool = True
    accepts: frozenset[Option] = frozenset()
    words: Words = Words()
    place: int = 100  # among those on offer
    # The working basis and its matrix, from the design matrix and the cases, if not the usual ones.
    basis: Callable[[Floats, Cases], tuple[Basis, Floats]] | None = None
    # The notice on design columns that `basis` leaves out, where the usual reason would mislead.
    aliased: Callable[[list[DesignColumn]], Notice] | None = None
    most_coefficients: int = MOST_COEFFICIENTS
    bic_size: Callable[[Cases], int] = lambda cases: cases.n
    # Goodness of fit, from the problem, the estimate and each case's linear predictor, if any.
    measure: Callable[[Problem, Estimate, Floats], Mapping[str, float]] | None = None

    # Tests and intervals.
    likelihood: str = ""  # the kind that `Estimate.log_likelihood` is the maximum of, if it is one
    # By refits, by holding coefficients at 0 in `objective`, or from the covariance.
    term_test: Literal["likelihood-ratio", "profile", "wald"] | None = None
    # What the estimate maximises, and its gradient: the ground of profile intervals.
    objective: Callable[[Problem, Floats], tuple[float, Floats]] | None = None
    # Where `objective` can have several maxima: the search for them, given the estimate.
    other_maxima: Callable[[Problem, Estimate], Higher | None] | None = None
    # Where `objective` is slow: the same along these axes, for many profiles at once.
    surfaces: Callable[[Problem, Estimate, Floats], Surfaces | None] | None = None
    # (cases, params): one individual's share of that gradient, the ground of robust errors.
    gradients: Callable[[Problem, Floats], Floats] | None = None
    # Minus the slope of their weighted total, from some cases' matrix, outcome and weight, and the params.
    information: Callable[[Floats, Ints, Floats, Floats], Floats] | None = None
    usual_errors: Errors = "model"  # for independent rows
    least_squares: bool = False  # the rows share one variance, which is estimated

    # Penalties.
    penalised: bool = False  # the estimates are not those of maximum likelihood
    trace: Callable[[Problem], PenaltyPath] | None = None
    checked_as: "Method | None" = None  # whose fit of the same terms the checks examine

    # Short cuts past `estimate`, which must give its answers. Each takes a matrix with the intercept first.
    maximum: Callable[[Floats, Cases], float] | None = None  # the highest log-likelihood, or its supremum
    # The same in many subspaces at once, as `numerics.subspaces.newton_in_subspaces`.
    maxima: (
        Callable[[Floats, Floats, Floats, Floats, Point | None, Progress], tuple[Floats, Floats]] | None
    ) = None
    # Fits that differ only in their weights, as `numerics.batch.batched_logit`.
    reweighted: Callable[[Matrix, Floats, Floats, Floats], Floats] | None = None

    r: Program[RCode] | None = None
    python: Program[PythonCode] | None = None

    def __post_init__(self) -> None:
        if lacking := [what for what, needed, has in self._needs() if needed and not has]:
            raise TypeError(f"For what it declares, the method {self.name} needs {', '.join(lacking)}.")

    def _needs(self) -> Iterator[tuple[str, object, object]]:
        accepts, single = self.accepts, self.single_score
        variance = self.least_squares or self.scale.latent
        yield "gradients", self.has_errors and accepts & (SANDWICH | {"HC3"}), self.gradients
        yield "information", self.gradients and "groups" in accepts, self.information
        yield "an objective", "profile" in accepts or self.term_test == "profile", self.objective
        yield "a likelihood", self.term_test == "likelihood-ratio" or "search" in accepts, self.likelihood
        yield "measures", self.likelihood, self.measure
        yield "a term test", "search" in accepts, self.term_test
        yield "intervals", self.term_test or "crude" in accepts, self.has_errors
        yield "Wald intervals", "imputation" in accepts, "wald" in accepts
        yield "a trace", "penalty" in accepts, self.trace
        yield "a latent scale", accepts & {"HC3", "diagnostics"}, variance
        yield "a single score", accepts & {"HC3", "trials", "prevalence"}, single
        yield "a probability", accepts & {"prevalence", "margins", "resampling"}, self.has_probability
        yield "log-odds", "prevalence" in accepts, self.has_odds_ratios

    def why_not(self, option: Option) -> str:
        """Why it does not accept the option; empty when it does."""
        if option in self.accepts:
            return ""
        if option in OF_ERRORS and not self.has_errors:
            return self.sentence("has no standard errors, and so no intervals")
        return self.words.refusals.get(option) or self.sentence(REFUSALS[option])

    def require(self, option: Option) -> None:
        if why := self.why_not(option):
            raise InputError(why)

    @property
    def a_model(self) -> str:
        label = self.label.lower()
        return self.words.model or f"{'an' if label[0] in 'aeiou' else 'a'} {label} model"

    def sentence(self, predicate: str) -> str:
        return f"{self.a_model[0].upper()}{self.a_model[1:]} {predicate}."

    @property
    def single_score(self) -> bool:
        """Of a yes/no outcome, so that any probability it has is one a row."""
        return self.classes is None

    @property
    def ordered(self) -> bool:
        return self.classes is not None and self.classes.ordered

    @property
    def group_kind(self) -> Literal["matched", "random_intercept"] | None:
        """The kind of `Spec.groups` that it takes, and cannot do without."""
        if "matched" in self.accepts:
            return "matched"
        return "random_intercept" if "random_intercept" in self.accepts else None

    @property
    def shrinks(self) -> bool:
        """Takes `Spec.penalty`, and has a path of fits at every penalty."""
        return "penalty" in self.accepts

    @property
    def given(self) -> bool:
        """Takes `Spec.coefficients`, and estimates nothing."""
        return "coefficients" in self.accepts

    @property
    def has_odds_ratios(self) -> bool:
        return self.scale.has_odds_ratios

    @property
    def has_errors(self) -> bool:
        return "wald" in self.accepts or "profile" in self.accepts

    @property
    def why_no_errors(self) -> str:
        if self.has_errors:
            return ""
        return self.words.no_errors or self.sentence("has no standard errors or p-values")

    @property
    def why_no_probability(self) -> str:
        if self.has_probability:
            return ""
        return self.words.no_probability or self.sentence("gives no probability")

    @property
    def why_no_likelihood(self) -> str:
        if self.likelihood:
            return ""
        return self.words.no_likelihood or self.sentence("has no AIC or likelihood-ratio test")

    @property
    def why_unranked(self) -> str:
        """Why its AIC cannot be set against other models', as a clause; empty when it can."""
        if self.likelihood == CATEGORICAL:
            return ""
        return self.words.unranked or ("its AIC is on another scale" if self.likelihood else "it has no AIC")
