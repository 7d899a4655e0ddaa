"""statsmodels' Logit, fed by one pass over the rows. Importing this is slow: do it late."""

from typing import Any

import numpy as np
from statsmodels.discrete.discrete_model import Logit

from ...arrays import Floats
from ..newton import Point, evaluate


class SummedLogit(Logit):  # type: ignore[misc]
    """Logit makes a pass, and a copy of the matrix, for each of likelihood, score and Hessian.

    This sums all three at once, block by block, and not again for the same coefficients.
    """

    def __init__(self, events: Floats, matrix: Floats, start: Point) -> None:
        super().__init__(events, matrix, check_rank=False, hasconst=True)
        self._last = start

    def fit_from_start(self) -> Any:
        # The callback replaces a check for separation, which the start has already passed.
        return self.fit(
            self._last.params, disp=False, ridge_factor=0, callback=lambda _: None, warn_convergence=False
        )

    def _at(self, params: Floats) -> Point:
        if not np.allclose(params, self._last.params, rtol=1e-13, atol=1e-13):
            self._last = evaluate(self.exog, self.endog, np.ones(len(self.endog)), params)
        return self._last

    def loglike(self, params: Floats) -> float:
        return self._at(params).log_likelihood

    def score(self, params: Floats) -> Floats:
        return self._at(params).score

    def hessian(self, params: Floats) -> Floats:
        return -self._at(params).information
