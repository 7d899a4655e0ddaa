"""The likelihood of a logistic model with one random intercept, by adaptive Gauss-Hermite quadrature.

A row's log-odds are x·b + sd·z, where its group's z is standard normal. Written so, the likelihood is
smooth and even in sd, and an SD of zero is an ordinary point of it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, roots_hermitenorm

from ..arrays import Floats, Ints
from ..jobs import checkpoint
from .newton import Point

_CELLS = 60_000  # rows times nodes in one block, so that it stays in the cache
_MOST_MODE_STEPS = 200


@dataclass(frozen=True, eq=False)
class GroupedRows:
    """Cases in order of their group. A non-event's row is negated, so that matrix @ b is its margin."""

    matrix: Floats
    sign: Floats
    weight: Floats
    bounds: Ints  # group j is the rows from bounds[j] up to bounds[j + 1]

    @classmethod
    def of(cls, matrix: Floats, events: Floats, weight: Floats, groups: Ints) -> "GroupedRows":
        """`groups` are numbered from 0 without gaps."""
        order = np.argsort(groups, kind="stable")
        sign = 2 * events[order] - 1
        signed = np.asfortranarray(matrix[order] * sign[:, None])
        return cls(signed, sign, weight[order].astype(float), np.append(0, np.bincount(groups).cumsum()))

    @property
    def count(self) -> int:
        return len(self.bounds) - 1

    def totals(self, values: Floats) -> Floats:
        return np.add.reduceat(values, self.bounds[:-1])

    def summing(self, values: Floats) -> csr_array:
        """A product with this sums a (rows, k) array within the groups, each row times its value."""
        return csr_array((values, np.arange(len(values)), self.bounds), shape=(self.count, len(values)))

    def each_row(self, values: Floats) -> Floats:
        return values.repeat(np.diff(self.bounds), axis=0)

    def blocks(self, size: int) -> Iterator[tuple[slice, "GroupedRows"]]:
        """Whole groups, about `size` rows at a time, and which groups they are."""
        starts = np.searchsorted(self.bounds, np.arange(0, self.bounds[-1], size))
        for first, last in pairwise(np.unique(np.append(starts, self.count)).tolist()):
            checkpoint()
            bounds = self.bounds[first : last + 1]
            rows = slice(bounds[0], bounds[-1])
            part = GroupedRows(self.matrix[rows], self.sign[rows], self.weight[rows], bounds - bounds[0])
            yield slice(first, last), part


@cache
def hermite_rule(count: int) -> tuple[Floats, Floats]:
    """Nodes, and the logs of the weights that integrate f(t) / sqrt(2 pi) over the line."""
    nodes, weights = roots_hermitenorm(count)
    nodes, weights = nodes[weights > 0], weights[weights > 0]
    return nodes, np.log(weights / np.sqrt(2 * np.pi)) + nodes**2 / 2


def conditional_modes(
    rows: GroupedRows, params: Floats, start: Floats | None = None
) -> tuple[Floats, Floats]:
    """Each group's likeliest z, and its log-density's curvature there. The SD is the last of `params`."""
    margin, sd, signed = rows.matrix @ params[:-1], params[-1], rows.weight * rows.sign
    modes = np.zeros(rows.count) if start is None else start
    high = abs(sd) * rows.totals(rows.weight) + np.abs(modes) + 1
    low, last = -high, 2 * high
    for _ in range(_MOST_MODE_STEPS):
        checkpoint()
        wrong = expit(-margin - rows.sign * rows.each_row(sd * modes))
        slope = sd * rows.totals(signed * wrong) - modes
        curvature = 1 + sd**2 * rows.totals(rows.weight * wrong * (1 - wrong))
        step = slope / curvature
        moving = np.abs(step) * np.sqrt(curvature) > 1e-5
        if not moving.any():
            break
        # Newton's method can cycle on a logistic curve. Bisection takes over where it makes no headway.
        low, high = np.where(slope > 0, modes, low), np.where(slope < 0, modes, high)
        astray = (modes + step <= low) | (modes + step >= high) | (np.abs(step) > 0.9 * last)
        step = np.where(moving & astray, (low + high) / 2 - modes, step)
        modes, last = modes + step, np.abs(step)
    return modes + step, curvature


def integrate(rows: GroupedRows, params: Floats, nodes: int, modes: Floats, curvature: Floats) -> Point:
    """The log-likelihood, with its score and observed information by Louis's (1982) identities."""
    log_likelihood, score, information = 0.0, np.zeros(len(params)), np.zeros((len(params), len(params)))
    for block, z, log_weights in _placed(rows, nodes, modes, curvature):
        part = _integrate_block(block, params, z, log_weights)
        log_likelihood += part.log_likelihood
        score += part.score
        information += part.information
    return Point(params, log_likelihood, score, information)


def row_moments(rows: GroupedRows, params: Floats, nodes: int) -> Floats:
    """Shape (3, rows), given the outcomes of each row's group: its probability, its variance, and a loading.

    The loading is its probability's covariance with the group's standardised total. The coefficients'
    information is about that of independent rows, less the products of each group's total of x times
    loading: exactly so for a predictor of whole groups, and otherwise a few percent less.
    """
    modes, curvature = conditional_modes(rows, params)
    found = []
    for block, z, log_weights in _placed(rows, nodes, modes, curvature):
        wrong, _, posterior, _ = _posterior(
            block, params, block.each_row(z) * block.sign[:, None], log_weights
        )
        chance, each = np.where(block.sign[:, None] > 0, 1 - wrong, wrong), block.each_row(posterior)
        mean = (chance * each).sum(axis=1)
        chance -= mean[:, None]
        totals = block.summing(block.weight) @ chance
        totals /= np.sqrt(np.maximum((posterior * totals**2).sum(axis=1, keepdims=True), 1e-300))
        loading = (chance * each * block.each_row(totals)).sum(axis=1)
        found.append([mean, (wrong * (1 - wrong) * each).sum(axis=1), loading])
    return np.hstack(found)


def _placed(
    rows: GroupedRows, nodes: int, modes: Floats, curvature: Floats
) -> Iterator[tuple[GroupedRows, Floats, Floats]]:
    """Blocks of groups, with each group's nodes and the logs of their weights, both (groups, nodes)."""
    points, log_weights = hermite_rule(nodes)
    for groups, block in rows.blocks(max(_CELLS // len(points), 1)):
        width = 1 / np.sqrt(curvature[groups, None])
        z = modes[groups, None] + width * points
        yield block, z, log_weights + np.log(width) - z**2 / 2


def _posterior(
    rows: GroupedRows, params: Floats, signed_z: Floats, log_weights: Floats
) -> tuple[Floats, Floats, Floats, float]:
    """At each node: a row's chance of the other outcome, one over that of its own, and the node's share of
    its group's likelihood. Then the log-likelihood."""
    against = signed_z * -params[-1]
    against -= (rows.matrix @ params[:-1])[:, None]
    odds = np.exp(np.minimum(against, 40))
    total = 1 + odds
    log_density = log_weights - rows.summing(rows.weight) @ np.maximum(np.log(total), against)
    peak = log_density.max(axis=1, keepdims=True)
    posterior = np.exp(log_density - peak)
    mass = posterior.sum(axis=1, keepdims=True)
    return np.divide(odds, total, out=odds), total, posterior / mass, float((peak + np.log(mass)).sum())


def _integrate_block(rows: GroupedRows, params: Floats, z: Floats, log_weights: Floats) -> Point:
    width, signed_z = len(params) - 1, rows.each_row(z) * rows.sign[:, None]
    wrong, total, posterior, log_likelihood = _posterior(rows, params, signed_z, log_weights)
    summing = rows.summing(rows.weight)
    scores = np.empty((width + 1, *z.shape))  # of each group, were its z at each node
    for at, column in enumerate([*rows.matrix.T, rows.sign]):
        summing.data = rows.weight * column
        scores[at] = summing @ wrong
    scores[-1] *= z
    means = np.einsum("pgk,gk->pg", scores, posterior)
    scores -= means[:, :, None]
    scores *= np.sqrt(posterior)
    flat = scores.reshape(width + 1, -1)

    spread = np.divide(wrong, total, out=total)
    spread *= rows.each_row(posterior)
    known = np.empty((width + 1, width + 1))  # the information if every z were known
    scaled = rows.matrix * np.sqrt(rows.weight * np.einsum("ik->i", spread))[:, None]
    known[:-1, :-1] = scaled.T @ scaled
    spread *= signed_z
    known[-1, :-1] = known[:-1, -1] = (rows.weight * np.einsum("ik->i", spread)) @ rows.matrix
    known[-1, -1] = rows.weight @ np.einsum("ik,ik->i", spread, signed_z)
    return Point(params, log_likelihood, means.sum(axis=1), known - flat @ flat.T)
