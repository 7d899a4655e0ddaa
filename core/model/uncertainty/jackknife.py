"""The cluster jackknife (CR3; Mancl and DeRouen 2001), and the tests that it cannot support."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from ...arrays import Flags, Floats
from ...jobs import checkpoint

WORST_SIZE = 0.08  # how often a test at 5% may reject a true null
NO_INFORMATION = 1e-6  # as a share of the whole sample's
# The share of an estimate's variance that one cluster alone may decide, which no jackknife can see.
# Not 0, since an average effect draws a little on every coefficient.
_UNSEEN = 0.01
_SINES = np.sin((np.arange(32) + 0.5) * np.pi / 64)


@dataclass(frozen=True, eq=False)
class Jackknife:
    """Each cluster is left out by one Newton step, which is finite even where the rest are separated.

    Its coordinates are those in which the whole sample's information is the identity.
    """

    root: Floats  # takes them to the coefficients
    kept: Floats  # (clusters, coefficients): the eigenvalues of the information without each cluster
    axes: Floats  # (clusters, coefficients, coefficients): their eigenvectors

    @classmethod
    def of(cls, information: Floats) -> "Jackknife":
        """From each cluster's own information."""
        total = information.sum(axis=0)
        root = np.asarray(np.linalg.inv(np.linalg.cholesky(total)).T, float)
        kept, axes = np.empty(information.shape[:2]), np.empty_like(information)
        for at, own in enumerate(information):
            checkpoint()
            kept[at], axes[at] = np.linalg.eigh(root.T @ (total - own) @ root)
        return cls(root, kept, axes)

    @property
    def _inverse(self) -> Floats:
        """A generalised one, which serves every combination that the other clusters still identify."""
        return np.asarray((self.kept > NO_INFORMATION) / np.maximum(self.kept, NO_INFORMATION))

    def covariance(self, scores: Floats) -> Floats:
        """From each cluster's total gradient."""
        along = np.einsum("gi,gij->gj", scores @ self.root, self.axes) * self._inverse
        moves = np.einsum("gij,gj->gi", self.axes, along) @ self.root.T
        return np.asarray(moves.T @ moves)

    def withholds(self, combinations: Floats) -> Flags:
        """Which rows rest on too few clusters to be tested or given an interval."""
        return np.array([self._size(row) > WORST_SIZE for row in combinations @ self.root], bool)

    def withholds_together(self, combinations: Floats) -> bool:
        """Judged by the mean size along their principal axes, so that no reference level matters."""
        span = np.linalg.qr((combinations @ self.root).T).Q
        along = span.T @ self.axes
        expected = ((along / np.maximum(self.kept, NO_INFORMATION)[:, None]) @ along.swapaxes(1, 2)).sum(
            axis=0
        )
        principal = span @ np.linalg.eigh(expected).eigenvectors
        return bool(np.mean([self._size(row) for row in principal.T]) > WORST_SIZE)

    def _size(self, direction: Floats) -> float:
        """Of the t test at 5%, were the clusters' gradients normal, with the information as their variance.

        The squared error is then a weighted sum of χ², and Craig's form of the normal tail gives the size.
        """
        checkpoint()
        if not (length := np.linalg.norm(direction)) > 0:
            return 0.0
        along = (direction / length) @ self.axes
        if (along[self.kept <= NO_INFORMATION] ** 2).sum() > _UNSEEN:
            return np.inf
        along *= self._inverse
        own = along * (1 - self.kept)
        shared = np.einsum("gij,gj->gi", self.axes, own)
        weights = np.linalg.eigvalsh(np.diag((along * own).sum(axis=1)) - shared @ shared.T).clip(0)
        critical = stdtrit(len(weights) - 1, 0.975)
        return float(np.exp(-np.log1p(np.outer((critical / _SINES) ** 2, weights)).sum(axis=1) / 2).mean())
