"""Backward, forward and both ways: one term leaves or enters at each step, as in R's `step`."""

from dataclasses import dataclass

from ..design.terms import Term
from ..jobs import Progress
from ..model.nested import Submodel, Terms
from ..model.search_spec import Search
from .candidates import CandidateScorer
from .hierarchy import Hierarchy
from .path import SearchStep

LEVEL = 0.05  # a term leaves above this p and enters below it
_TIE = 1e-7
_FEWEST_BOUNDED = 8  # fewer are fitted as quickly

Moves = dict[Term, Submodel]


@dataclass
class Stepwise:
    """One run of stepwise selection."""

    search: Search
    hierarchy: Hierarchy
    scorer: CandidateScorer
    progress: Progress
    taken: int = 0

    def steps(self) -> list[SearchStep]:
        start = self.hierarchy.locked if self.search.direction == "forward" else self.hierarchy.scope
        here = self.scorer.fit([start])[0]
        steps, visited = [self.scorer.step(0, here)], {start}
        while move := self._next(here, visited):
            term, there = move
            self.taken += 1
            steps.append(self.scorer.step(self.taken, there, term, self.scorer.test(here, there, term).p))
            visited.add(there.terms)
            here = there
        return steps

    def _next(self, here: Submodel, visited: set[Terms]) -> tuple[Term, Submodel] | None:
        direction = self.search.direction
        leaving = [] if direction == "forward" else self.hierarchy.removable(here.terms)
        entering = [] if direction == "backward" or here.separated else self.hierarchy.addable(here.terms)
        after = {term: self.hierarchy.toggled(here.terms, term) for term in (*leaving, *entering)}
        after = {term: terms for term, terms in after.items() if terms not in visited}
        for hopeless in self._hopeless(here, {term: after[term] for term in leaving if term in after}):
            del after[hopeless]
        moves = dict(zip(after, self.scorer.fit(list(after.values()), here, self._report), strict=True))
        term = self._way_out(moves) if here.separated else self._best(here, moves)
        return None if term is None else (term, moves[term])

    def _hopeless(self, here: Submodel, without: dict[Term, Terms]) -> list[Term]:
        """Terms whose leaving is sure to be worse than another's, which spares their fits."""
        if len(without) < _FEWEST_BOUNDED:
            return []
        if not (ceilings := self.scorer.ceilings(here, list(without.values()), self.search.criterion)):
            return []

        def cost(term: Term, there: Submodel) -> float:
            if self.search.criterion == "p":
                return -self.scorer.test(here, there, term).p
            return self._score(there)

        least = {term: cost(term, there) for term, there in zip(without, ceilings, strict=True)}
        likeliest = min(least, key=least.__getitem__)
        reached = cost(likeliest, self.scorer.fit([without[likeliest]], here, self._report)[0])
        return [term for term in without if least[term] > reached]

    def _report(self, share_done: float) -> None:
        """Nobody knows how many steps there will be, but seldom more than there are terms."""
        self.progress(min((self.taken + share_done) / (len(self.hierarchy.scope) + 1), 1))

    def _best(self, here: Submodel, moves: Moves) -> Term | None:
        # A term that is wholly aliased leaves first, and never enters.
        idle = [term for term, there in moves.items() if there.width == here.width]
        if spare := [term for term in idle if term in here.terms]:
            return spare[-1]
        moves = {term: there for term, there in moves.items() if not there.separated and term not in idle}
        if self.search.criterion == "p":
            return self._by_p(here, moves)
        term = min(moves, key=lambda term: self._score(moves[term]), default=None)
        return term if term and self._score(moves[term]) < self._score(here) - _TIE else None

    def _by_p(self, here: Submodel, moves: Moves) -> Term | None:
        tests = {}
        for term, there in moves.items():
            self._report(1)
            tests[term] = self.scorer.test(here, there, term)
        if weak := [term for term, test in tests.items() if term in here.terms and test.p > LEVEL]:
            return max(weak, key=lambda term: tests[term].p)
        strong = [term for term, test in tests.items() if term not in here.terms and test.p < LEVEL]
        # On big tables several p-values are 0 to the computer.
        return min(strong, key=lambda term: (tests[term].p, -tests[term].statistic), default=None)

    def _way_out(self, moves: Moves) -> Term | None:
        """From a completely separated model, which has no score to improve on."""
        if sound := [term for term, there in moves.items() if not there.separated]:
            return min(sound, key=lambda term: self._score(moves[term]))
        singly = [self.hierarchy.completed([*self.hierarchy.locked, term]) for term in moves]
        alone = dict(zip(moves, self.scorer.fit(singly, progress=self._report), strict=True))
        # Drop a term that separates on its own, or else the one that is of least use on its own.
        return max(alone, key=lambda term: (alone[term].separated, self._score(alone[term])), default=None)

    def _score(self, model: Submodel) -> float:
        criterion = self.search.criterion
        # Rounded, so that equivalent terms tie and the first is taken whatever the row order.
        return round(-model.log_likelihood if criterion == "p" else self.scorer.score(model, criterion), 7)
