"""What a method may ask of the script that it writes its fit into. core/export/code provides it.

By then the script has read the file into `data`, prepared it and chosen the training rows. The
method sets `model` or `estimates`, and returns the expression for the probabilities of `data`.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, Protocol, TypeVar

from ..arrays import Floats

if TYPE_CHECKING:
    from .fitted import Model


class Code(Protocol):
    """Columns have the script's own names, so no user's text reaches a method."""

    language: str
    model: "Model"
    rows: str  # the frame of training rows
    response: str  # 0 or 1, a count of events, or a factor of classes
    terms: tuple[str, ...]  # of a formula, or else one column a coefficient
    weights: str  # of any kind but trials; empty once frequencies have become repeated rows
    trials: str
    cluster: str  # or the column of matched sets or random intercepts

    @property
    def condition_number(self) -> float:
        """How many times the design in its own units magnifies rounding, roughly."""

    @property
    def flatness(self) -> float:
        """How little the data settle the rows' linear predictors. It is usually 4 to 100."""

    def add(self, *lines: str) -> None: ...

    def let(self, variable: str, value: str) -> None: ...

    def say(self, words: str) -> None:
        """Starts a paragraph with a comment."""

    def define(self, helper: str) -> None:
        """Puts a function at the top of the script."""

    def call(self, function: str, *arguments: str) -> str:
        """Empty arguments are left out."""

    def number(self, value: float) -> str: ...

    def column(self, name: str, frame: str = "") -> str:
        """Of the training rows, unless another frame is named."""

    def formula_lines(self, response: str = "") -> list[str]:
        """The formula of `terms`, broken to fit the page."""

    def list_columns(self) -> None:
        """Sets `columns` to the names in `terms`."""

    def sum_of_terms(self) -> str:
        """The linear predictor of `data`, with the coefficients written out."""

    def start(self) -> str:
        """Sets `start` to the app's estimates where the likelihood has several maxima, and names it."""

    def shift(self) -> None:
        """Moves the intercept in `estimates` to the prevalence, if one is given."""


class RCode(Code, Protocol):
    rescale: bool  # the columns are too unlike in size for a routine without second derivatives

    @property
    def binomial(self) -> str:
        """The family that suits the weights."""

    @property
    def is_survey(self) -> bool:
        """Whether survey's errors are the model's."""

    def fitter(self, function: str, *arguments: str, family: str = "") -> str:
        """A call with the formula, the training rows and their weights."""

    def svyglm(self, family: str = "") -> str: ...

    def event_share(self) -> str: ...

    def sandwich(self, scores: str, information: str) -> None:
        """Makes `covariance` robust, from each row's weighted gradient.

        The jackknife needs `information`: that of the flagged `rows`, along the columns of `root`.
        """

    def glm_arrays(self) -> None:
        """Sets `X`, `y` and `w` from a glm."""

    def table(self, *log_likelihood: str) -> None:
        """Prints `estimates` with the errors in `covariance`, on `df` if the script has set that.

        Profile intervals need a function of `b`.
        """

    def glm_table(self, *log_likelihood: str) -> None:
        """`table`, where R's own `vcov` and sandwich give the model's errors."""

    def glm_probability(self) -> str: ...


class PythonCode(Code, Protocol):
    def imports(self, *lines: str) -> None: ...

    def weight_column(self) -> str:
        """With sampling weights scaled to a mean of 1."""

    def arrays(self) -> None:
        """Sets `columns`, `y` and `w`. A row of trials becomes one of events and one of non-events."""

    def fitter(self, function: str, *arguments: str) -> str:
        """A call of statsmodels' formula interface on the training rows."""

    def glm(self, link: str = "") -> str:
        """A fitted binomial GLM, with the name of one of statsmodels' links."""

    def sandwich(self, scores: str, moved: str, weighted: str = "") -> None:
        """Makes `covariance` robust, from each row's weighted gradient.

        The jackknife needs `moved`: the same after a `step` in the coefficients. HC3 needs `weighted`:
        the design times the root of the working weights.
        """

    def table(self, log_likelihood: str = "", gradient: str = "") -> None:
        """Prints `estimates` with the errors in `covariance`. Profile intervals need a function's name."""

    def summary(self) -> bool:
        """Prints statsmodels' own table, where the model has no option that it lacks."""


class SqlCode(Protocol):
    def say(self, words: str) -> None: ...

    def number(self, value: float) -> str: ...

    def made(self, stem: str, values: str) -> str:
        """A new column, to use in an expression."""

    def exp(self, x: str) -> str:
        """One that cannot overflow."""

    def weighted_sum(self, products: Iterable[tuple[float, str]]) -> str: ...

    def score(self, intercept: float, slopes: Floats) -> str:
        """A linear predictor, from one slope a design column."""


Language = TypeVar("Language", bound=Code, contravariant=True)


@dataclass(frozen=True)
class Program(Generic[Language]):
    """A method's code in one language."""

    write: Callable[[Language], str]
    takes_formula: bool = False  # with factors and products; otherwise it gets one column a coefficient
    repeats_rows: bool = False  # it would take a frequency for another kind of weight
    rescales: bool = False  # it standardises the columns when `rescale` says so
    worst_condition: float = math.inf  # of columns of one size, at which it still holds six digits
    most_flatness: float = math.inf  # of a likelihood whose maximum its solver still finds
    accuracy: float = 1e-6  # to which its solver finds estimates and probabilities
