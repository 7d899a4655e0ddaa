"""The specification: the only description of a model.

Widgets, the formula box, the command line and cache keys all use this one frozen value.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

from ..design.groups import GroupTerm
from ..design.terms import CoefficientName, Term, columns_of, formula_text, variables_of
from ..lazy import cached_property
from ..prepare.binned import Bins
from ..prepare.computed import Compute
from ..table.cases import Weighting
from ..table.references import ColumnName, Level, OutcomeLevel
from ..table.sample_design import SampleDesign
from ..table.subset import Subset
from .imputation_spec import Imputation
from .points import PointScale
from .search_spec import Search
from .update_spec import Update

Errors = Literal["model", "HC0", "HC1", "HC3"]
Intervals = Literal["wald", "profile"]

_MOST_TERMS_SHOWN = 30


@dataclass(frozen=True)
class Spec:
    outcome: ColumnName
    event: OutcomeLevel  # "yes" with trials; empty in a model of several classes
    terms: tuple[Term, ...] = ()
    method: str = "logit"
    categorical: tuple[ColumnName, ...] = ()  # numeric columns to treat as levels
    references: tuple[tuple[ColumnName, Level], ...] = ()
    weighting: Weighting | None = None
    confidence: float = 0.95
    search: Search | None = None  # the search that chose the terms
    subset: Subset = field(default_factory=Subset)
    levels: tuple[OutcomeLevel, ...] = ()  # the order of several classes, where it is not the column's own
    penalty: float | None = None  # of ridge and lasso; None chooses it by cross-validation
    errors: Errors = "model"
    cluster: ColumnName | None = None
    intervals: Intervals = "wald"
    prevalence: float | None = None  # the event's share in the population, if not the sample's
    coefficients: tuple[tuple[CoefficientName, float], ...] = ()  # entered by hand; others are 0
    group_column: ColumnName | None = None  # known from the split, the folds or another model's cluster
    row_folds: bool = False  # of a model that was saved with its penalty chosen without regard to groups
    shuffles: bool = False  # of one that was saved with every counted individual shuffled for that choice
    truncated_powers: bool = False  # of a model that was saved with its penalty on that basis of a spline
    groups: GroupTerm | None = None  # matched sets or random intercepts, which the method itself allows for
    strata: ColumnName | None = None  # of a survey, whose clusters are numbered within them
    imputation: Imputation | None = None  # None leaves out the rows that lack a predictor
    made: tuple[Compute, ...] = ()  # the formula's expressions, each a column that is named as it is written
    bins: tuple[Bins, ...] = ()  # those of `woe()` terms that were set by hand; the others are learnt
    points: PointScale | None = None  # None is the usual scale with `woe()` terms, and no points without
    risk_points: int | None = None  # the most that one predictor has in a whole-number risk score
    updates: tuple[Update, ...] = ()  # made in turn to the fit that the other fields describe

    @property
    def formula(self) -> str:
        text = formula_text(self.outcome, self.terms, [step.into for step in self.made])
        return f"{text} + {self.groups.code}" if self.groups else text

    @property
    def brief_formula(self) -> str:
        """For a page, where thousands of terms would bury the answer."""
        if (rest := len(self.terms) - _MOST_TERMS_SHOWN) < 2:
            return self.formula
        return f"{replace(self, terms=self.terms[:_MOST_TERMS_SHOWN]).formula} + {rest:,} more terms"

    @cached_property
    def predictors(self) -> tuple[str, ...]:
        return columns_of(self.terms)

    @cached_property
    def binned(self) -> tuple[str, ...]:
        """The columns of the `woe()` terms."""
        return tuple(variable.column for variable in variables_of(self.terms) if variable.transform == "woe")

    @property
    def has_points(self) -> bool:
        """Whether it asks for points of any kind."""
        return bool(self.binned or self.points or self.risk_points)

    @property
    def is_recalibrated(self) -> bool:
        """Whether its intercept is a second file's, which no real prevalence then shifts."""
        return any(update.kind != "shrink" for update in self.updates)

    @property
    def made_in_use(self) -> tuple[Compute, ...]:
        """Those that a term, a search's candidate, the trials or an imputation reads."""
        searched = self.search.scope if self.search else ()
        shared = self.imputation.shared if self.imputation else ()
        used = {*columns_of((*self.terms, *searched, *shared)), *self.roles}
        return tuple(step for step in self.made if step.into in used)

    def renewed(self) -> "Spec":
        """Without what only keeps the predictions of a model from an earlier release."""
        return replace(self, row_folds=False, shuffles=False, truncated_powers=False)

    def coefficient(self, name: CoefficientName) -> float | None:
        """As entered by hand. The order of an interaction's parts is of no account."""
        return next((value for key, value in reversed(self.coefficients) if set(key) == set(name)), None)

    def class_name(self, level: str) -> str:
        """One class of the outcome, as a sentence names it. A count of events has no value "yes"."""
        if not self.has_trials:
            return f"{self.outcome} = {level}"
        return f"{'' if level == self.event else 'not '}{self.outcome} (per trial)"

    @property
    def searched(self) -> bool:
        """Whether a search of the training rows chose some of the terms, which uses up their p-values."""
        return self.search is not None and self.search.explains(self.terms)

    @property
    def tuned(self) -> str:
        """As a clause, how the training outcomes shaped the terms and so used up their p-values; or empty."""
        if self.searched:
            return "A search of the same rows chose these terms"
        return "The same rows gave the bins their weights" * bool(self.binned)

    @property
    def roles(self) -> tuple[str, ...]:
        """The columns that give weights, trials, groups or strata."""
        return tuple(
            filter(
                None, (self.weighting.column if self.weighting else None, self.own_group_column, self.strata)
            )
        )

    @property
    def own_group_column(self) -> str | None:
        """The column that the model itself names as grouping its rows. A row that lacks it is left out."""
        return self.groups.column if self.groups else self.cluster

    @property
    def sample_design(self) -> SampleDesign:
        weights = self.weighting.kind if self.weighting else None
        return SampleDesign(
            weights,
            self.own_group_column or self.group_column,
            self.prevalence,
            groups_modelled=self.groups is not None,
            strata=self.strata,
        )

    @property
    def profiled(self) -> bool:
        """Profile intervals were asked for, and no groups stand in their way."""
        return self.intervals == "profile" and not self.sample_design.is_clustered

    @property
    def has_trials(self) -> bool:
        """Whether the outcome counts events out of trials."""
        return self.sample_design.has_trials

    @property
    def robust(self) -> bool:
        """Whether the errors are a sandwich, and so the tests Wald's."""
        return self.errors != "model" or bool(self.sample_design.complications)
