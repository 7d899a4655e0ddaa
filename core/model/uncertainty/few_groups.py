"""Small-sample corrections for random intercepts, without which 6 groups give 95% intervals that cover 80%.

Each is exact, or nearly, for a balanced linear model. It applies to an estimate as far as that rests on
comparing groups: wholly to a site's size, and hardly at all to a patient's age within the sites.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtridf, stdtrit

from ...arrays import Floats


@dataclass(frozen=True, eq=False)
class GroupEvidence:
    covariance: Floats  # of the linear model that approximates the logistic one
    between: Floats  # the part of its information that comes from comparing groups
    groups: int
    most_df: float

    @property
    def spare(self) -> float:
        """The groups, less the number of coefficients that their means inform."""
        return self.groups - float(np.sum(self.covariance * self.between))

    @property
    def least_df(self) -> float:
        """Fewer than `spare`, so that a 95% interval also makes up for maximum likelihood's low SD."""
        return float(stdtridf(0.975, stdtrit(self.spare, 0.975) * np.sqrt(self.groups / self.spare)))

    def df_of(self, combinations: Floats) -> Floats:
        """Satterthwaite's, taking the variance within groups as known."""
        rows = combinations[:, : len(self.covariance)]
        moved = rows @ self.covariance
        part, whole = ((moved @ self.between) * moved).sum(axis=1), (moved * rows).sum(axis=1)
        share = np.divide(part, whole, out=np.ones(len(rows)), where=whole > 0).clip(1e-9, 1)
        return np.asarray(np.minimum(self.least_df / share**2, max(self.most_df, self.least_df)))

    def bartlett(self, combinations: Floats) -> float:
        """What multiplies the likelihood-ratio χ² for all of these being 0."""
        moved = combinations @ self.covariance
        tested = float(np.trace(np.linalg.solve(moved @ combinations.T, moved @ self.between @ moved.T)))
        return 1 - tested / len(combinations) * min(1 - (self.spare + tested / 2 - 1) / self.groups, 0.9)
