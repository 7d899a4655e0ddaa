"""The specification: the only description of a model.

Widgets, the formula box, the command line and cache keys all use this one frozen value.
"""

from dataclasses import dataclass

from ..design.terms import Term, columns_of, formula_text
from ..table.cases import Weighting
from .search_spec import Search


@dataclass(frozen=True)
class Spec:
    outcome: str
    event: str
    terms: tuple[Term, ...] = ()
    method: str = "logit"
    categorical: tuple[str, ...] = ()  # numeric columns to treat as levels
    references: tuple[tuple[str, str], ...] = ()  # (column, level)
    weighting: Weighting | None = None
    confidence: float = 0.95
    search: Search | None = None  # the search that chose the terms

    @property
    def formula(self) -> str:
        return formula_text(self.outcome, self.terms)

    @property
    def predictors(self) -> tuple[str, ...]:
        return columns_of(self.terms)
