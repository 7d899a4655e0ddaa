"""The population stability index (PSI) of two sets of counts, and how large chance alone makes it."""

from collections.abc import Callable

import numpy as np
from scipy import sparse

from ..arrays import Floats, Ints
from ..jobs import checkpoint

_DRAWS = 2_000
_TAIL = 0.05  # of the draws, from which the rest of the tail is extended
_SLACK = 1.05  # with weights or rounding, the counts that a draw repeats give not quite the same PSI
_MOST_SIZE = 10**8  # NumPy's hypergeometric draws need totals under a billion


def psi(old: Floats, new: Floats) -> Floats:
    """The bins are along the last axis, and an empty one counts half a row."""
    old, new = (np.maximum(counts, 0.5) for counts in (old, new))
    before, after = (counts / counts.sum(axis=-1, keepdims=True) for counts in (old, new))
    return np.asarray(((after - before) * np.log(after / before)).sum(axis=-1))


def chance_limit(
    old: Floats,
    new: Floats,
    effects: tuple[float, float],
    alpha: float,
    as_kept: Callable[[Floats], Floats] = np.asarray,
) -> float:
    """The PSI that two samples of one population exceed with probability `alpha`, at most `_TAIL`.

    A permutation test, since the χ² approximation fails for small files and rare levels: the pooled rows
    are dealt out again, at each side's size over its design effect. The far tail is taken as exponential,
    which errs upward. `as_kept` does to drawn counts whatever was done to `old`.
    """
    checkpoint()
    sizes = np.array([old.sum(), new.sum()])
    effective = (sizes / effects).round().clip(1, _MOST_SIZE)
    pooled = old * (effective[0] / sizes[0]) + new * (effective[1] / sizes[1])
    margins = np.diff(pooled.cumsum().round(), prepend=0).astype(np.int64)
    dealt = np.random.default_rng(0).multivariate_hypergeometric(margins, int(effective[1]), _DRAWS)
    scale = sizes / effective
    drawn = psi(as_kept((margins - dealt) * scale[0]), dealt * scale[1])
    start = float(np.quantile(drawn, 1 - _TAIL, method="higher"))
    excess = drawn[drawn > start] - start
    beyond = excess.mean() * max(np.log(len(excess) / _DRAWS / alpha), 0) if len(excess) else 0
    return float(start + beyond) * _SLACK


def design_effect(bins: Ints, weight: Floats, individuals: Floats, groups: Ints | None = None) -> float:
    """How many times more the bins' shares vary than those of as many independent, equal individuals.

    Rao and Scott's (1981) second-order correction: Σλ²/Σλ over the generalised design effects λ.
    """
    if groups is None and np.ptp(weight / individuals) == 0:
        return 1.0
    totals = np.bincount(bins, weight)
    share, used = totals / totals.sum(), totals > 0
    if groups is None:
        products = np.diag(np.bincount(bins, weight**2 / individuals))
    else:
        by_group = sparse.csr_array((weight, (groups, bins)))
        count = int(np.count_nonzero(by_group.sum(axis=1)))
        products = (by_group.T @ by_group).toarray() * (count / max(count - 1, 1))
    sums = products.sum(axis=1)
    covariance = (
        products - np.outer(sums, share) - np.outer(share, sums) + sums.sum() * np.outer(share, share)
    )
    spread = np.sqrt(share[used])
    effects = (
        covariance[np.ix_(used, used)] / np.outer(spread, spread) * (individuals.sum() / totals.sum() ** 2)
    )
    return max(float((effects**2).sum() / np.trace(effects)), 1.0) if np.trace(effects) > 1e-9 else 1.0
