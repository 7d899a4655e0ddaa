"""What sections are about: the models, their scores, the user's settings, and who is looking."""

from collections.abc import Hashable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal, Self

from ..errors import InputError, Notice
from ..evaluate.assessment import SECOND_FILE, Assessment, cross_validated
from ..evaluate.external import External, validate_externally
from ..evaluate.scores import Scores
from ..explain.model.effects import unlisted_columns
from ..explain.verdicts import least_biased_rows
from ..explore.view import View
from ..infer.changes import Choices
from ..infer.comparable import Roundings
from ..infer.predictor import predictors_of
from ..jobs import Progress, unwatched
from ..lazy import cached_property
from ..model.fitted import Model
from ..predict.disclosure import Disclosure
from ..workspace.workspace import Workspace
from . import without_rows

# By model name, then by row set.
ByModel = Mapping[str, Mapping[str, Scores]]
Medium = Literal["page", "report", "text"]


@dataclass(frozen=True)
class Selection:
    """What a page's controls or a command's flags chose, beyond the workspace. Empty means the usual."""

    rows: str = ""  # one row set
    row_sets: tuple[str, ...] = ()
    predictor: str = ""
    by: tuple[str, ...] | None = None  # the predictors that probabilities are crossed with
    measure: Literal["", "ratio", "difference"] = ""  # of risks; both if empty
    subgroup: str = ""
    versus: str = ""  # the level of `subgroup` that the others are compared with; the largest if empty
    subgroup_view: Literal["", "performance", "fairness"] = ""  # both if empty
    exposure: str = ""  # divides Table 1 in place of the outcome
    contrasts: Choices | None = None
    stars: str = "R"
    odds_ratios: bool = False  # in place of the compared models' coefficients
    cutoff_ranges: bool = False  # resample the rules however many rows there are
    explored: View | None = None  # the rows of a baseline table, with its `columns` and `medians`
    columns: tuple[str, ...] = ()
    medians: bool = False
    risk_points: int = 0  # the size of a risk score that the model does not keep


@dataclass(eq=False)
class Subject:
    workspace: Workspace
    assessments: Mapping[str, Assessment]  # by name, the main model first
    with_rows: bool = False  # whether individual rows may appear
    _: KW_ONLY
    medium: Medium = "report"  # for the places where room or interaction differ
    selection: Selection = field(default_factory=Selection)
    # Scores that are already at hand, such as those on shared rows, with the notices on the second file's.
    given_scores: ByModel | None = None
    given_notices: tuple[Notice, ...] = ()
    progress: Progress = unwatched  # of the section being computed
    results: dict[Hashable, Any] = field(default_factory=dict, init=False)  # see `Section.result`

    def selecting(self, **chosen: Any) -> Self:
        """With these fields of the `Selection` set."""
        return replace(self, selection=replace(self.selection, **chosen))

    @property
    def key(self) -> tuple[Hashable, ...]:
        """All that a section can read."""
        scores = tuple((name, *sets.items()) for name, sets in (self.given_scores or {}).items())
        chosen = self.with_rows, self.medium, self.selection, self.given_notices
        return self.workspace, tuple(self.assessments.items()), scores, *chosen

    @property
    def model_basis(self) -> tuple[Hashable, ...]:
        """All that the sections on the main model alone depend on: not the cutoff, nor the other models."""
        return self.main, self.name, self.colour, self.workspace.contrasts, self.with_rows

    @property
    def name(self) -> str:
        return next(iter(self.assessments))

    @property
    def main(self) -> Assessment:
        return self.assessments[self.name]

    @property
    def model(self) -> Model:
        return self.main.model

    @property
    def cutoff(self) -> float:
        return self.workspace.cutoff

    @cached_property
    def colours(self) -> dict[str, int]:
        saved = {model.name: model.colour for model in self.workspace.all_models}
        return {name: saved.get(name, at) for at, name in enumerate(self.assessments)}

    @property
    def colour(self) -> int:
        return self.colours[self.name]

    @cached_property
    def disclosures(self) -> list[Disclosure]:
        return [Disclosure(one.model, self.workspace.source) for one in self.assessments.values()]

    @property
    def disclosure(self) -> Disclosure:
        return self.disclosures[0]

    @property
    def roundings(self) -> Roundings:
        return None if self.with_rows else self.disclosure.rounding

    @cached_property
    def unlisted(self) -> frozenset[str]:
        """The columns that a report passes over: a wide lasso's would bury the few that it keeps."""
        return unlisted_columns(self.model) if self.medium == "report" else frozenset()

    @cached_property
    def external(self) -> External | Notice | None:
        if (second := self.workspace.external) is None:
            return None
        try:
            return validate_externally(self.model, second, self.workspace.external_sampled)
        except InputError as refusal:
            return Notice("absent", "There is no external validation. " + refusal.args[0])

    @property
    def external_notices(self) -> tuple[Notice, ...]:
        if self.given_scores is not None or self.external is None:
            return self.given_notices
        return self.external.notices if isinstance(self.external, External) else (self.external,)

    @cached_property
    def overlaid(self) -> ByModel:
        """The scores of the models that share each chart: the main one alone, unless more are given."""
        if self.given_scores is not None:
            return self.given_scores
        second = self.external.scores if isinstance(self.external, External) else None
        external = {second.row_set: second} if second else {}
        return {
            self.name: {rows: one for rows, one in (self.main.scores | external).items() if len(one.cases)}
        }

    @property
    def scores(self) -> Mapping[str, Scores]:
        """The main model's, by row set. Empty without a single score."""
        return self.overlaid[self.name]

    @property
    def rows(self) -> str:
        """The row set on show: the one chosen, or the most honest."""
        return self.selection.rows or least_biased_rows(self.scores)

    @property
    def shown(self) -> dict[str, Scores]:
        """Each overlaid model's scores on those rows."""
        return {name: sets[self.rows] for name, sets in self.overlaid.items()}

    @property
    def own_rows(self) -> str:
        """As `rows`, for an analysis that looks rows up in the table, which a second file's are not in."""
        own = {rows: one for rows, one in self.scores.items() if rows not in SECOND_FILE}
        return self.selection.rows or least_biased_rows(own)

    @cached_property
    def contrasts(self) -> Choices:
        if self.selection.contrasts is not None:
            return self.selection.contrasts
        predictors = predictors_of(self.model)
        chosen = self.workspace.contrasts.suiting(predictors)
        return chosen if self.with_rows else without_rows.contrasts(chosen, predictors, self.disclosure)

    @cached_property
    def folded(self) -> Assessment:
        """The main model cross-validated, even if it has test rows."""
        return cross_validated(self.main, self.workspace.validation, self.progress, despite_test=True)

    @property
    def rule_scores(self) -> Scores | None:
        """What the cutoff rules look at; None where they want folds that cannot be made."""
        return self.folded.out_of_fold if self.workspace.decision.out_of_fold else self.main.train

    @property
    def why_no_rules(self) -> str:
        if why := self.model.why_no_single_score:
            return f"A cutoff needs one probability a row. {why}"
        notices = () if self.rule_scores else self.folded.validation_notices
        return " ".join(notice.message for notice in notices)
