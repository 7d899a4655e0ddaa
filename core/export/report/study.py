"""A report's subject, with what its methods and results paragraphs tell."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from ...compare.comparison import Comparison
from ...errors import InputError, Notice
from ...evaluate.cutoff_rules import choose_cutoffs
from ...evaluate.optimism import Optimism
from ...evaluate.scores import Scores, on_rows_of, on_shared_rows
from ...infer.ratios import Ratios
from ...lazy import cached_property
from ...search.searching import run_search
from ...sections.comparison import COMPARISON
from ...sections.ratios import RATIOS
from ...sections.resampling import OPTIMISM
from ...sections.subject import Subject
from .document import Chapter
from .flow import Flow


@dataclass(eq=False)
class Study(Subject):
    notices: tuple[Notice, ...] = ()  # besides the models' own
    chapters: dict[Hashable, Chapter] = field(default_factory=dict)  # those written so far
    # Kept apart: those that any study with the same `model_basis` may share.
    model_chapters: dict[Hashable, Chapter] = field(default_factory=dict)

    def reworded(self, text: str) -> str:
        for one in self.disclosures:
            text = one.reworded(text)
        return text

    @cached_property
    def flow(self) -> Flow:
        return Flow.of(self.workspace.source, self.main)

    @property
    def optimism(self) -> Optimism | None:
        return OPTIMISM.attempt(self)

    @property
    def comparison(self) -> Comparison | None:
        return COMPARISON.attempt(self)

    @property
    def ratios(self) -> list[Ratios]:
        found = RATIOS.attempt(self)
        return found.ratios if found else []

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
    def cutoff_basis(self) -> Scores | None:
        """The scores on which the rule in use gives the cutoff, if any do.

        On the Cutoff page, beside other models, the rule looked at the rows that they share.
        """
        cutoff, decision = self.workspace.cutoff, self.workspace.decision
        if decision.rule is None or (own := self.rule_scores) is None:
            return None
        trains = [one.train for one in self.assessments.values() if not one.model.why_no_single_score]
        for scores in (own, on_rows_of(own, on_shared_rows(trains)[0])):
            if (choice := choose_cutoffs(scores, decision).get(decision.rule)) and choice.cutoff == cutoff:
                return scores
        return None
