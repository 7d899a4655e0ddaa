"""The algebra of a formula's terms, with bounds on how many it may make and on the work of making them."""

import math
from collections.abc import Iterable

from ..errors import InputError
from .matrix import MOST_COEFFICIENTS
from .terms import Variable

# Terms in order of appearance. The empty set is the intercept.
TermSet = dict[frozenset[Variable], None]

_MOST_WORK = 500_000  # terms made along the way, repeats included


class Expansion:
    """Where a formula takes terms away, it may first have several times as many as a model can."""

    def __init__(self, subtracts: bool) -> None:
        self.most = MOST_COEFFICIENTS * (5 if subtracts else 1)
        self.work = 0

    def spend(self, terms: int) -> None:
        self.work += terms
        if self.work > _MOST_WORK:
            raise too_many_terms("thousands of")

    def crossed(self, left: TermSet, right: TermSet) -> TermSet:
        if _variables(left).isdisjoint(_variables(right)):
            self._limit(len(left) * len(right))
        self.spend(len(left) * len(right))
        terms = dict.fromkeys(first | second for first in left for second in right)
        self._limit(len(terms))
        return terms

    def power(self, base: TermSet, order: int) -> TermSet:
        if order > 1 and sum(map(len, base)) == len(_variables(base)):
            parts = sum(map(bool, base))
            self._limit(sum(math.comb(parts, size) for size in range(1, order + 1)))
        terms = base
        for _ in range(order - 1):
            terms = self.crossed(base, terms)
        return terms

    def _limit(self, terms: int) -> None:
        if terms > self.most:
            raise too_many_terms(f"{terms:,}" if terms < 10**9 else "billions of")


def _variables(terms: Iterable[frozenset[Variable]]) -> set[Variable]:
    return set().union(*terms)


def too_many_terms(how_many: str) -> InputError:
    limit = f"a model can have {MOST_COEFFICIENTS:,} coefficients at most"
    return InputError(f"The formula expands to {how_many} terms; {limit}.")
