"""How the rows were collected: said once for a data set, and followed by its models, split and folds."""

from dataclasses import dataclass, replace
from typing import Literal

from ..design.groups import GroupTerm
from ..design.terms import Term, columns_of
from ..errors import InputError, quoted
from ..model.editing import keeping_usual_errors, with_groups
from ..model.methods import LOGIT, method_named
from ..model.rules import why_impossible
from ..model.spec import Spec
from ..model.specifying import with_weighting
from ..table.cases import Weighting
from ..table.columns import level_name
from ..table.references import ColumnName
from ..table.split import GroupSplit, RandomSplit, Split
from ..table.table import Table

DesignKind = Literal["independent", "grouped", "matched", "survey", "counts"]


@dataclass(frozen=True)
class StudyDesign:
    """A kind whose columns are still to be chosen changes nothing."""

    kind: DesignKind = "independent"
    group: ColumnName | None = None  # the person or site, the matched set, or a survey's cluster
    weighting: Weighting | None = None  # a survey's weights, or the counts
    strata: ColumnName | None = None  # of a survey; clusters are numbered within them
    is_confirmed: bool = False  # the user has turned down what the columns suggest

    def __post_init__(self) -> None:
        if len(set(self.columns)) < len(self.columns):
            twice = next(name for name in self.columns if self.columns.count(name) > 1)
            raise InputError(f"{quoted(twice)} cannot have two roles in how the rows were collected.")

    @classmethod
    def of(cls, spec: Spec) -> "StudyDesign":
        """What a model's own options say about the rows."""
        weighting, group = spec.weighting, spec.own_group_column
        if weighting is None:
            return cls("matched", group) if _is_matched(spec) else cls().grouped_by(group)
        kind: DesignKind = "survey" if weighting.kind == "sampling" else "counts"
        return cls(kind, None if group in (weighting.column, spec.strata) else group, weighting, spec.strata)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(
            filter(None, (self.group, self.weighting.column if self.weighting else None, self.strata))
        )

    @property
    def in_force(self) -> "StudyDesign":
        """Strata wait for the survey's weights, and so do the clusters that are numbered within them."""
        return StudyDesign(self.kind) if self.strata and not self.weighting else self

    def grouped_by(self, column: str | None) -> "StudyDesign":
        """Counts, surveys and matched sets stay what they are."""
        if self.kind in ("independent", "grouped"):
            return StudyDesign("grouped", column) if column else StudyDesign()
        return replace(self, group=column)

    def weighting_of(self, table: Table, outcome: str) -> Weighting | None:
        """Trials are only for an outcome that can count events."""
        weighting = self.weighting
        if weighting is None or weighting.column == outcome:
            return None
        counts_events = outcome not in table.frame or table.kind(outcome) == "numeric"
        return weighting if weighting.kind != "trials" or counts_events else None

    def is_followed_by(self, table: Table, spec: Spec) -> bool:
        """Not so for a model that came with weights, strata or groups of its own."""
        weighting = self.weighting_of(table, spec.outcome)
        alike = (spec.weighting, spec.strata) == (weighting, self.strata if weighting else None)
        return alike and spec.own_group_column in (None, self.group)

    def applied(self, table: Table, spec: Spec, event: str | None = None) -> Spec:
        """With this design's columns. `event` is the outcome's, for when it stops counting events."""
        weighting = self.weighting_of(table, spec.outcome)
        if weighting != spec.weighting:
            if spec.has_trials and event is None and spec.outcome in table.frame:
                event = level_name(table.column(spec.outcome).max())
            spec = with_weighting(table, spec, weighting, event)
        strata = self.strata if weighting else None
        plain = keeping_usual_errors(spec, replace(spec, cluster=None, strata=strata))
        if strata:
            plain = replace(plain, errors="model")
        if weighting and weighting.kind == "sampling" and "wald" in method_named(spec.method).accepts:
            plain = replace(plain, intervals="wald")
        if spec.groups or not self.group or (self.group in spec.predictors and spec.cluster != self.group):
            return plain
        # A model that cannot cluster its errors still learns of the groups, and says what it withholds.
        clustered = keeping_usual_errors(plain, replace(plain, cluster=self.group))
        return clustered if why_impossible(clustered) == why_impossible(plain) else plain

    def regrouped(self, spec: Spec, earlier: "StudyDesign", *, mixed: bool = False) -> Spec:
        """With the sets or random intercepts that suit this answer, which follows an `earlier` one.

        `mixed` says that the model has random intercepts, or had until an answer took them away.
        """
        if self.group is None or self.kind == "survey":
            return with_groups(spec, None)
        if self.kind == "matched" and (spec.groups or spec.method == LOGIT.name):
            return with_groups(spec, GroupTerm("matched", self.group))
        if mixed:
            return with_groups(spec, GroupTerm("random_intercept", self.group))
        if earlier.kind == "matched" and _is_matched(spec):
            return with_groups(spec, None)
        return with_groups(spec, spec.groups and replace(spec.groups, column=self.group))

    def terms_left(
        self, table: Table, terms: tuple[Term, ...], spec: Spec, earlier: "StudyDesign"
    ) -> tuple[Term, ...]:
        """A column that takes a role stops being a predictor, and returns if it loses that role.

        `terms` are the model's from before any was taken. One that was typed back in stays.
        """
        barred = {name for name in self.columns if name not in earlier.columns or name not in spec.predictors}
        barred |= set(columns_of(terms)) - set(spec.predictors) - set(table.columns)
        return tuple(term for term in terms if barred.isdisjoint(columns_of([term])))

    def resplit(self, split: Split | None, earlier: "StudyDesign") -> Split | None:
        """The split once another column groups the rows, or none does."""
        if isinstance(split, GroupSplit) and self.group is None:
            return RandomSplit(split.share, split.seed)
        if isinstance(split, GroupSplit) and split.column == earlier.group:
            return replace(split, column=str(self.group))
        return replace(split, by_row=False) if isinstance(split, RandomSplit) else split

    def told_by(self, spec: Spec, before: Spec) -> "StudyDesign":
        """After an edit to a model. A formula can name trials, sets or groups that nothing else has."""
        said = StudyDesign.of(spec)
        if (spec.weighting, spec.strata) != (before.weighting, before.strata):
            return said if said.group or self.group in said.columns else said.grouped_by(self.group)
        if said.group in (None, self.group, before.own_group_column):
            return self
        return self.grouped_by(said.group) if self.weighting and said.group not in self.columns else said


def has_intercepts(spec: Spec) -> bool:
    return spec.groups is not None and spec.groups.kind == "random_intercept"


def _is_matched(spec: Spec) -> bool:
    return spec.groups is not None and spec.groups.kind == "matched"
