"""statsmodels' Logit and GLM, fed by one pass over the rows. Importing this is slow: do it late.

Each makes a pass, and a copy of the matrix, for each of likelihood, score and Hessian. These sum
all three at once, in blocks between which a job can stop, and not again for the same coefficients.
"""

from typing import Any

import numpy as np
from statsmodels.discrete.discrete_model import Logit
from statsmodels.genmod.families import Binomial
from statsmodels.genmod.generalized_linear_model import GLM

from ...arrays import Floats
from ...numerics.newton import Point, evaluate


class _Summed:
    def __init__(self, events: Floats, matrix: Floats, weight: Floats, start: Point, **options: Any) -> None:
        self._rows, self._last = (matrix, events, weight), start
        # `hasconst` spares a search of the matrix. Only statsmodels' own tests of the model need the truth.
        super().__init__(events, matrix, hasconst=False, **options)  # type: ignore[call-arg]

    def _at(self, params: Floats) -> Point:
        if not np.allclose(params, self._last.params, rtol=1e-13, atol=1e-13):
            self._last = evaluate(*self._rows, params)
        return self._last

    def loglike(self, params: Floats) -> float:
        return self._at(params).log_likelihood

    def score(self, params: Floats) -> Floats:
        return self._at(params).score

    def hessian(self, params: Floats, observed: bool = True) -> Floats:
        return -self._at(params).information


class _SummedLogit(_Summed, Logit):  # type: ignore[misc]
    pass


class _SummedGLM(_Summed, GLM):  # type: ignore[misc]
    def initialize(self) -> None:
        """Without GLM's slow check of the rank, which the working basis has in full."""
        self.df_model, self.wnobs = self.exog.shape[1] - 1, self.freq_weights.sum()
        self.df_resid = self.wnobs - self.exog.shape[1]


def statsmodels_fit(events: Floats, matrix: Floats, weight: Floats, start: Point) -> Any:
    """From a `start` at which a maximum is known to exist."""
    rows = events, matrix, weight, start
    model: Any = (
        _SummedLogit(*rows, check_rank=False)
        if (weight == 1).all()
        else _SummedGLM(*rows, family=Binomial(), freq_weights=weight)  # Logit ignores weights
    )
    # The callback replaces a check for separation.
    return model.fit(
        start.params,
        method="newton",
        disp=False,
        ridge_factor=0,
        callback=lambda _: None,
        warn_convergence=False,
    )
