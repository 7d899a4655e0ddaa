"""Which terms may leave or enter: a variable stays under its interactions and powers."""

from collections.abc import Collection, Iterable

import numpy as np

from ..design.terms import Term, Variable
from ..model.nested import Terms


class Hierarchy:
    """The principle of marginality, over the terms in `scope`."""

    def __init__(self, scope: Terms, locked: Iterable[Term]) -> None:
        self.scope = scope
        self._needs = {
            term: {low for low in scope if _lies_under(low, term) and not _lies_under(term, low)}
            for term in scope
        }
        self.locked = self.completed(locked)

    def completed(self, terms: Iterable[Term]) -> Terms:
        """The terms and all that they need, in the scope's order."""
        return self.ordered({low for term in terms for low in (term, *self._needs[term])})

    def ordered(self, terms: Collection[Term]) -> Terms:
        return tuple(term for term in self.scope if term in terms)

    def toggled(self, terms: Terms, term: Term) -> Terms:
        return self.ordered(set(terms) ^ {term})

    def removable(self, terms: Terms) -> list[Term]:
        needed = set(self.locked).union(*(self._needs[term] for term in terms))
        return [term for term in terms if term not in needed]

    def addable(self, terms: Terms) -> list[Term]:
        present = set(terms)
        return [term for term in self.scope if term not in present and self._needs[term] <= present]

    def subsets(self) -> list[Terms]:
        """Every set of terms that keeps the hierarchy and the locks."""
        free = [term for term in self.scope if term not in self.locked]
        drawn = (np.arange(2 ** len(free))[:, None] >> np.arange(len(free))) & 1 == 1
        has = np.ones((len(drawn), len(self.scope)), bool)
        has[:, [self.scope.index(term) for term in free]] = drawn
        needs = np.array([[low in self._needs[term] for low in self.scope] for term in self.scope], bool)
        whole = ~((has @ needs) & ~has).any(axis=1)
        return [
            tuple(term for term, kept in zip(self.scope, row, strict=True) if kept)
            for row in has[whole].tolist()
        ]


def _lies_under(low: Term, high: Term) -> bool:
    return len(low) <= len(high) and all(any(_is_root(v, w) for w in high) for v in low)


def _is_root(low: Variable, high: Variable) -> bool:
    if low.column != high.column or high.transform != "power":
        return low == high
    return low == high or not low.transform or (low.transform == "power" and 0 < low.order < high.order)
