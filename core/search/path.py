"""What a search found: the steps it took, any of which can be kept as a model."""

from dataclasses import dataclass, replace

import numpy as np

from ..design.terms import Term, arranged
from ..errors import Notice
from ..model.nested import Terms
from ..model.search_spec import Search
from ..model.spec import Spec
from ..table.cases import Cases
from ..table.naming import NO_LABELS, Naming


@dataclass(frozen=True, eq=False)
class SearchStep:
    """One model that a search passed through."""

    number: int  # from 0; in all subsets, the number of terms
    terms: Terms
    width: int  # coefficients
    aic: float
    bic: float
    separated: bool  # completely, so that it can only be passed through
    changed: Term | None = None  # the term that left or entered
    p: float = np.nan  # of that term


@dataclass(frozen=True, eq=False)
class Path:
    """The models that a search passed through, in order, and the one that it chose."""

    spec: Spec  # the model searched in
    search: Search
    cases: Cases  # those that every candidate has
    steps: tuple[SearchStep, ...]
    best: SearchStep
    tried: int
    test_name: str
    notices: tuple[Notice, ...]
    naming: Naming = NO_LABELS

    def spec_at(self, step: SearchStep) -> Spec:
        """The step as a model that remembers how it was chosen."""
        terms = arranged(step.terms)
        record = replace(self.search, stop=None if step == self.best else step.number, chosen=terms)
        return replace(self.spec, terms=terms, search=record)

    def step_near(self, number: int | None) -> SearchStep:
        """On other rows the path may be shorter, or separated at that step."""
        if number is None:
            return self.best
        usable = (step for step in self.steps if not step.separated)
        return min(usable, key=lambda step: abs(step.number - number))
