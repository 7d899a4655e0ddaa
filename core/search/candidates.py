"""Scores the candidates of a search, each only once."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from ..design.terms import Term
from ..jobs import Progress, unwatched
from ..model.method import Problem
from ..model.nested import Refits, Submodel, Terms, submodels
from ..model.uncertainty.significance import (
    Test,
    likelihood_ratio,
    uses_wald,
    wald_name,
    wald_test,
    with_bartlett,
)
from ..table.table import Table
from .path import SearchStep


class CandidateScorer:
    """Fits sets of terms to the same rows, and gives their AIC, BIC and tests."""

    def __init__(self, table: Table, problem: Problem, frame: pd.DataFrame) -> None:
        self.tried: dict[Terms, Submodel] = {}
        self.bounded: set[Terms] = set()  # fitted only if they might be the best
        self._submodels = submodels(table, problem, frame)
        # Every term that may leave is tested in the same model.
        self._refit = lru_cache(maxsize=1)(Refits(table, problem.spec, problem.cases).model)
        # The criteria start from the method's own, which hold whatever constants it adds.
        empty = self._refit(())
        self._wald, self._corrected = uses_wald(empty), bool(empty.estimate.bartlett)
        self._base, self._empty = empty.measures, self._submodels.fit([()])[0]
        self._prices = {"aic": 2.0, "bic": float(np.log(empty.method.bic_size(empty.cases)))}
        self._pinned = not empty.method.has_probability  # its intercept is no coefficient
        self.test_name = wald_name(empty) if self._wald else "Likelihood-ratio"

    def fit(
        self, wanted: Sequence[Terms], near: Submodel | None = None, progress: Progress = unwatched
    ) -> list[Submodel]:
        new = [terms for terms in wanted if terms not in self.tried]
        self.tried.update(zip(new, self._submodels.fit(new, near, progress), strict=True))
        return [self.tried[terms] for terms in wanted]

    def ceilings(self, larger: Submodel, smaller: Sequence[Terms], criterion: str) -> list[Submodel] | None:
        """The best that each could do by this criterion, where that can be known without fitting it."""
        if larger.separated or (criterion == "p" and (self._wald or self._corrected)):
            return None
        self.bounded.update(smaller)
        return self._submodels.ceilings(larger, smaller)

    def score(self, model: Submodel, criterion: str) -> float:
        """AIC or BIC."""
        gain = 2 * (model.log_likelihood - self._empty.log_likelihood)
        price = self._prices[criterion] * (model.width - self._empty.width)
        return self._base.get(criterion, np.nan) - gain + price

    def test(self, one: Submodel, other: Submodel, term: Term) -> Test:
        """Of the term by which two models differ."""
        larger, smaller = (one, other) if term in one.terms else (other, one)
        if larger.separated or larger.width == smaller.width:
            return Test(np.nan, 0, np.nan)
        if self._wald:
            return wald_test(self._refit(larger.terms), term)
        test = likelihood_ratio(larger, smaller)
        return with_bartlett(test, self._refit(larger.terms), [term]) if self._corrected else test

    def step(
        self, number: int, model: Submodel, changed: Term | None = None, p: float = np.nan
    ) -> SearchStep:
        aic, bic = (np.nan if model.separated else self.score(model, name) for name in ("aic", "bic"))
        return SearchStep(
            number, model.terms, model.width - self._pinned, aic, bic, model.separated, changed, p
        )
