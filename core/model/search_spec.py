"""The record of a model search, which a specification carries."""

from dataclasses import dataclass
from typing import Literal

from ..design.terms import Term
from ..errors import counted

Direction = Literal["backward", "forward", "both", "all"]
Criterion = Literal["aic", "bic", "p"]

DIRECTIONS: dict[Direction, str] = {
    "backward": "Backward",
    "forward": "Forward",
    "both": "Both ways",
    "all": "All subsets",
}
CRITERIA: dict[Criterion, str] = {"aic": "AIC", "bic": "BIC", "p": "p"}


@dataclass(frozen=True)
class Search:
    """A hand edit keeps the record: the data still chose the terms that are left."""

    scope: tuple[Term, ...]
    direction: Direction
    criterion: Criterion
    locked: tuple[Term, ...] = ()
    # Filled in when a step is kept as a model.
    stop: int | None = None  # the step kept (in all subsets, the number of terms); None for the winner
    chosen: tuple[Term, ...] = ()  # the terms at that step, which tell later hand edits apart
    method: str = "logit"  # the method that searched, which the model may since have changed

    @property
    def name(self) -> str:
        way = {"both": "stepwise", "all": "all-subsets"}.get(self.direction, self.direction)
        return f"{way} search by {CRITERIA[self.criterion]}"

    def explains(self, terms: tuple[Term, ...]) -> bool:
        """False once hand edits have replaced everything that the search chose."""
        return terms == self.chosen or bool(set(terms) & set(self.chosen))

    def caveat(self, terms: tuple[Term, ...]) -> str:
        """What to say beside the p-values of a model that now has `terms`."""
        if not self.explains(terms):
            return ""
        edited = "" if set(terms) == set(self.chosen) else " and then edited"
        return (
            f"The terms were chosen from {counted(len(self.scope), 'candidate')} by {self.name}{edited}, "
            "so p-values are too small and intervals too narrow."
        )
