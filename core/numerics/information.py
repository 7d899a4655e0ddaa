"""The information of a logistic fit, for a lasso that needs only the block of its few active columns."""

import numpy as np

from ..arrays import Floats, Ints


class InformationOnDemand:
    """X' diag(curvature) X, of which only the columns that are asked for are ever summed."""

    def __init__(self, matrix: Floats, curvature: Floats) -> None:
        self._matrix, self._curvature = matrix, curvature
        self._place = np.full(matrix.shape[1], -1)
        self._scaled, self._summed = np.zeros((len(matrix), 0)), np.zeros((0, 0))

    def __matmul__(self, vector: Floats) -> Floats:
        return np.asarray((self._curvature * (self._matrix @ vector)) @ self._matrix)

    def block(self, columns: Ints) -> Floats:
        if len(new := columns[self._place[columns] < 0]):
            self._place[new] = len(self._summed) + np.arange(len(new))
            added = self._matrix[:, new] * np.sqrt(self._curvature)[:, None]
            shared = self._scaled.T @ added
            self._summed = np.block([[self._summed, shared], [shared.T, added.T @ added]])
            self._scaled = np.hstack([self._scaled, added])
        return np.asarray(self._summed[np.ix_(self._place[columns], self._place[columns])])
