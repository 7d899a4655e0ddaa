"""The one test under the checks: would the model fit better with these columns added?

It is Rao's score test, which needs no refit, so hundreds of candidates cost little.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import chdtrc

from ..arrays import Floats
from ..jobs import Progress, stage
from ..model.uncertainty.significance import holm
from ..numerics.blockwise import blocks
from .fits import BinaryFit

# Four checks test at this level, which leaves the whole page one false alarm in about ten models.
LEVEL = 0.02
# A departure matters when it moves a typical row's log-odds by this much: about 10% of its odds.
LEAST_SIZE = 0.1

_CELLS_AT_ONCE = 1_500_000


@dataclass(frozen=True, eq=False)
class ScoreTest:
    """Rao's score test of some added columns, with the size of the change that they would make."""

    statistic: float
    df: int
    p: float
    adjusted_p: float  # for the number of tests in its check
    size: float  # the root mean square change in log-odds, less what chance would give

    @property
    def significant(self) -> bool:
        return self.adjusted_p < LEVEL

    @property
    def matters(self) -> bool:
        return self.significant and self.size >= LEAST_SIZE

    @property
    def rank(self) -> tuple[bool, float, float]:
        """Sorts the most telling first."""
        return not self.matters, self.p, -self.size


@dataclass(frozen=True, eq=False)
class Addition:
    """One Newton step towards the larger model, on the added columns less their `overlap`."""

    score_test: ScoreTest
    overlap: Floats  # the regression of the added columns on the model's own
    params: Floats
    covariance: Floats
    axes: Floats  # the combinations of the added columns that are new to the model


class Sums(NamedTuple):
    """All that the test needs of the added columns, unless it takes a sandwich."""

    shared: Floats  # their information with the model's own
    own: Floats
    score: Floats


def try_adding(fit: BinaryFit, added: Floats) -> Addition | None:
    """None when the model already spans `added`, whose columns should be roughly centred."""
    sums = Sums(fit.products(fit.matrix, added), fit.products(added, added), fit.score @ added)
    return _addition(fit, sums, lambda: added)


def try_products(
    fit: BinaryFit, pairs: Sequence[tuple[Floats, Floats]], progress: Progress
) -> Iterator[Addition | None]:
    """`try_adding` the products of each pair's columns. Either side has shape (columns, rows)."""
    if not fit.has_independent_rows:
        for at, pair in enumerate(pairs):
            progress(at / len(pairs))
            yield try_adding(fit, _products(*pair))
        return
    for at, (pair, sums) in enumerate(
        zip(pairs, _product_sums(fit, pairs, stage(progress, 0, 2)), strict=True)
    ):
        progress((1 + at / len(pairs)) / 2)
        yield _addition(fit, sums, partial(_products, *pair))


def _products(left: Floats, right: Floats) -> Floats:
    return (left[:, None] * right).reshape(-1, left.shape[1]).T


def _product_sums(fit: BinaryFit, pairs: Sequence[tuple[Floats, Floats]], progress: Progress) -> list[Sums]:
    """In one pass over the model's matrix, where a pair at a time would take a pass each."""
    ends = np.cumsum([0, *(len(left) * len(right) for left, right in pairs)])
    spans = [slice(*two) for two in pairwise(ends)]
    totals = np.zeros((ends[-1], len(fit.params) + 1))
    owns = [np.zeros((width, width)) for width in np.diff(ends)]
    size, root = max(_CELLS_AT_ONCE // max(ends[-1], 1), 256), np.sqrt(fit.curvature)
    residual = np.divide(fit.score, root, out=np.zeros(len(root)), where=root > 0)
    room = np.empty((ends[-1], min(size, len(root))))
    for rows in blocks(len(root), size):
        progress(rows.start / len(root))
        scaled, added, last = fit.matrix[rows] * root[rows, None], room[:, : len(root[rows])], None
        for (left, right), span, own in zip(pairs, spans, owns, strict=True):
            if left is not last:
                last, weighted = left, (left[:, rows] * root[rows])[:, None]
            part = added[span]
            np.multiply(weighted, right[:, rows], out=part.reshape(len(left), len(right), -1))
            own += part @ part.T
        totals += added @ np.column_stack([scaled, residual[rows]])
    return [Sums(totals[span, :-1].T, own, totals[span, -1]) for span, own in zip(spans, owns, strict=True)]


def _addition(fit: BinaryFit, sums: Sums, added: Callable[[], Floats]) -> Addition | None:
    shared, own, overlap = sums.shared, sums.own, fit.covariance @ sums.shared
    axes = _whitening(own - shared.T @ overlap, own.diagonal())
    df = axes.shape[1]
    if not df:
        return None
    # The second part is zero at a maximum of the likelihood, and allows for Firth's penalty.
    score = axes.T @ (sums.score - fit.own_score @ overlap)
    statistic, spread = float(score @ score), np.eye(df)
    size = np.sqrt(max(statistic - df, 0) / fit.evidence)
    if fit.cases.sample_design.complications or fit.is_least_squares:
        spread = fit.cases.units.products(
            fit.score[:, None] * (added() @ axes - fit.matrix @ (overlap @ axes))
        )
        # Alone, the sandwich would take a small group with no events for a certain departure.
        statistic = min(statistic, float(score @ np.linalg.pinv(spread, hermitian=True) @ score))
    p = float(chdtrc(df, statistic))
    return Addition(
        ScoreTest(statistic, df, p, p, float(size)), overlap, axes @ score, axes @ spread @ axes.T, axes
    )


def _whitening(information: Floats, before: Floats) -> Floats:
    """Combinations of unit variance, leaving out those of which next to nothing is new."""
    scale = np.divide(1, np.sqrt(before.clip(0)), out=np.zeros(len(before)), where=before > 1e-8)
    sizes, axes = np.linalg.eigh(information * np.outer(scale, scale))
    new = sizes > 1e-8
    return np.asarray(scale[:, None] * axes[:, new] / np.sqrt(sizes[new]))


def adjusted(score_tests: Sequence[ScoreTest]) -> list[ScoreTest]:
    """With Holm's adjustment for their number."""
    p = holm([score_test.p for score_test in score_tests])
    return [replace(one, adjusted_p=float(value)) for one, value in zip(score_tests, p, strict=True)]
