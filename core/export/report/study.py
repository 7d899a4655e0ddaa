"""What a report is about, and the costly results that several of its sections share."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from ...compare.comparison import Comparison, compare
from ...errors import InputError, Notice
from ...evaluate.assessment import Assessment, cross_validated
from ...evaluate.cutoff_rules import ChosenCutoff, choose_cutoffs
from ...evaluate.decision import Rule
from ...evaluate.external import External, validate_externally
from ...evaluate.optimism import Optimism, bootstrap_optimism
from ...evaluate.scores import Scores, on_rows_of, on_shared_rows
from ...infer.changes import Choices
from ...infer.predictor import predictors_of
from ...infer.ratios import Ratios, odds_ratios
from ...jobs import Progress, unwatched
from ...lazy import cached_property
from ...model.fitted import Model
from ...predict.disclosure import Disclosure
from ...search.searching import run_search
from ...workspace.workspace import Workspace
from . import without_rows
from .document import Chapter
from .flow import Flow

Result = TypeVar("Result")


@dataclass(eq=False)
class Study:
    workspace: Workspace
    assessments: Mapping[str, Assessment]  # by name, the main model first, cross-validated if need be
    with_rows: bool = False  # whether individual rows may appear
    notices: tuple[Notice, ...] = ()  # besides the models' own
    progress: Progress = unwatched  # of the section being written
    chapters: dict[str, Chapter] = field(default_factory=dict)  # those written so far
    # Kept apart: those that any study with the same `model_basis` may share.
    model_chapters: dict[str, Chapter] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return next(iter(self.assessments))

    @property
    def main(self) -> Assessment:
        return self.assessments[self.name]

    @property
    def model(self) -> Model:
        return self.main.model

    @cached_property
    def colours(self) -> dict[str, int]:
        saved = {model.name: model.colour for model in self.workspace.all_models}
        return {name: saved.get(name, at) for at, name in enumerate(self.assessments)}

    @property
    def colour(self) -> int:
        return self.colours[self.name]

    @property
    def model_basis(self) -> tuple[Hashable, ...]:
        """All that the sections on the main model alone depend on: not the cutoff, nor the other models."""
        return self.main, self.name, self.colour, self.workspace.contrasts, self.with_rows

    @cached_property
    def disclosures(self) -> list[Disclosure]:
        return [Disclosure(one.model, self.workspace.source) for one in self.assessments.values()]

    @property
    def disclosure(self) -> Disclosure:
        return self.disclosures[0]

    def reworded(self, text: str) -> str:
        for one in self.disclosures:
            text = one.reworded(text)
        return text

    @cached_property
    def flow(self) -> Flow:
        return Flow.of(self.workspace.source, self.main)

    @cached_property
    def external(self) -> External | Notice | None:
        if (second := self.workspace.external) is None:
            return None
        sampled = self.workspace.external_sampled
        return _or_why(
            "There is no external validation.", lambda: validate_externally(self.model, second, sampled)
        )

    @cached_property
    def optimism(self) -> Optimism | Notice | None:
        if not (validation := self.workspace.validation).draws:
            return None
        return _or_why(
            "There is no correction for optimism.",
            lambda: bootstrap_optimism(self.main, validation, self.progress),
        )

    @cached_property
    def search_holds(self) -> bool:
        """Whether the training rows alone lead to the searched terms. The split may have come later."""
        model = self.model
        if (search := model.spec.search) is None:
            return True
        try:
            path = run_search(model.table, model.spec, search, self.main.offered, self.progress)
        except InputError:
            return False
        return set(path.step_near(search.stop).terms) == set(search.chosen)

    @cached_property
    def comparison(self) -> Comparison | Notice | None:
        if len(self.assessments) < 2:
            return None
        return _or_why(
            "The models cannot be compared.",
            lambda: compare(self.assessments).cross_validated(self.workspace.validation, self.progress),
        )

    @cached_property
    def scores(self) -> dict[str, Scores]:
        """The main model's, by row set. Empty without a single score."""
        external = {"external": self.external.scores} if isinstance(self.external, External) else {}
        return {rows: one for rows, one in (self.main.scores | external).items() if len(one.cases)}

    @cached_property
    def contrasts(self) -> Choices:
        predictors = predictors_of(self.model)
        chosen = self.workspace.contrasts.suiting(predictors)
        return chosen if self.with_rows else without_rows.contrasts(chosen, predictors, self.disclosure)

    @cached_property
    def ratios(self) -> list[Ratios]:
        return odds_ratios(self.model, self.contrasts)

    @cached_property
    def rule_scores(self) -> Scores | None:
        """What the cutoff rules look at; None where they want folds that cannot be made."""
        if not self.workspace.decision.out_of_fold:
            return self.main.train
        return cross_validated(
            self.main, self.workspace.validation, self.progress, despite_test=True
        ).out_of_fold

    @cached_property
    def choices(self) -> dict[Rule, ChosenCutoff]:
        return choose_cutoffs(self.rule_scores, self.workspace.decision) if self.rule_scores else {}

    @cached_property
    def cutoff_basis(self) -> Scores | None:
        """The scores on which the rule in use gives the cutoff, if any do.

        On the Cutoff page, beside other models, the rule looked at the rows that they share.
        """
        cutoff, decision = self.workspace.cutoff, self.workspace.decision
        if decision.rule is None or (own := self.rule_scores) is None:
            return None
        trains = [one.train for one in self.assessments.values() if one.model.method.single_score]
        for scores in (own, on_rows_of(own, on_shared_rows(trains)[0])):
            choices = self.choices if scores is own else choose_cutoffs(scores, decision)
            if (choice := choices.get(decision.rule)) and choice.cutoff == cutoff:
                return scores
        return None


def _or_why(lack: str, work: Callable[[], Result]) -> Result | Notice:
    try:
        return work()
    except InputError as refusal:
        return Notice("absent", f"{lack} {refusal}")
