"""Many logistic fits at once, each confined to a subspace of one matrix."""

from collections.abc import Sequence

import numpy as np
from scipy.special import logit, xlogy

from ..arrays import Flags, Floats, Ints
from ..jobs import Progress
from .batch import batched_newton, steps_within
from .blockwise import blocks
from .newton import Point, evaluate

_BLOCK_CELLS = 50_000  # a block of rows by models stays in the processor's cache
_MOST_BATCHED_COLUMNS = 60
_MOST_ROUNDS = 300
_CONVERGED = 1e-8  # the gain in log-likelihood that one more step promises
_MANY_ROWS, _STRIDE = 100_000, 13  # a prime, so that it does not keep step with a pattern in the rows


def newton_in_subspaces(
    matrix: Floats, events: Floats, weight: Floats, axes: Floats, anchor: Point | None, progress: Progress
) -> tuple[Floats, Floats]:
    """Each model's highest log-likelihood, or its supremum, and the coefficients there.

    `axes` has shape (models, columns, axes). Every subspace holds column 0, the intercept.
    """
    totals = np.array([weight @ (1 - events), weight @ events])
    # The intercept alone is the first point on record, so a poor warm start is stepped back from.
    log_likelihoods = np.full(len(axes), xlogy(totals, totals / totals.sum()).sum() * (1 + 1e-9))
    params = np.zeros(axes.shape[:2])
    params[:, 0] = logit(totals[1] / totals.sum())
    starts = params if anchor is None else _warm_starts(axes, anchor, params)
    if starts is not params and len(matrix) > _MANY_ROWS:
        starts = _head_starts(matrix, events, weight, axes, starts)

    def propose(active: Ints, trial: Floats) -> tuple[Floats, Floats, Flags]:
        log_likelihood, score, information = _derivatives(matrix, events, weight, trial, axes[active])
        step = steps_within(axes[active], score, information)
        gain = (step * score).sum(axis=1) / 2
        converged = gain < _CONVERGED
        # Along a direction flattened by separation, a last step could be long and gain nothing.
        return log_likelihood + gain * converged, step * ~converged[:, None], converged

    return batched_newton(propose, params, log_likelihoods, starts, _MOST_ROUNDS, progress)[:2]


def least_losses(matrix: Floats, own: Flags, top: Point, dropped: Sequence[Flags]) -> Floats:
    """Lower bounds on the log-likelihood lost by dropping each set of columns from the maximum `top`.

    `top` and `dropped` cover only the `own` columns of the matrix.
    By duality, any probabilities that solve a model's score equations bound its likelihood by their
    entropy. Those at `top` do, and so do the linearised ones along Newton's step to the smaller model.
    """
    if not dropped or _is_flat(top):
        return np.zeros(len(dropped))
    covariance, steps, wald = top.covariance, np.zeros((len(own), len(dropped))), np.zeros(len(dropped))
    for at, columns in enumerate(map(np.flatnonzero, dropped)):
        pull = np.linalg.solve(covariance[np.ix_(columns, columns)], top.params[columns])
        steps[own, at] = covariance[:, columns] @ pull
        wald[at] = top.params[columns] @ pull
    reach = np.max([np.abs(matrix[rows] @ steps).max(axis=0) for rows in blocks(len(matrix))], axis=0)
    # A share t of the step loses at least wald × (t − t² / (2 − 2 t reach)). This is that at its best t.
    return np.asarray(wald / (1 + reach + np.sqrt(1 + 2 * reach)))


def _is_flat(point: Point) -> bool:
    """Whether the rows are separated, so that the quadratic that fits there says nothing."""
    curvatures = np.linalg.eigvalsh(point.information)
    return bool(curvatures[0] < 1e-7 * max(curvatures[-1], 1))


def _warm_starts(axes: Floats, anchor: Point, start: Floats) -> Floats:
    """The top, in each subspace, of the quadratic that fits at `anchor`; or else `start`."""
    if _is_flat(anchor):
        return start
    pull = anchor.score + anchor.information @ anchor.params
    return steps_within(axes, np.broadcast_to(pull, start.shape), anchor.information)


def _head_starts(matrix: Floats, events: Floats, weight: Floats, axes: Floats, starts: Floats) -> Floats:
    """Nearer the maxima, by steps that take their curvature from some of the rows. They change no answer."""
    some = np.asfortranarray(matrix[::_STRIDE]), events[::_STRIDE], weight[::_STRIDE]
    params, sizes, active = starts.copy(), np.ones(len(starts)), np.arange(len(starts))
    while len(active):
        information = _derivatives(*some, params[active], axes[active])[2] * weight.sum() / some[2].sum()
        score = _scores(matrix, events, weight, params[active])
        step = steps_within(axes[active], score, information)
        size = np.abs(step).max(axis=1)
        closing = size < sizes[active] / 2
        params[active[closing]] += step[closing]
        sizes[active] = size
        # A step leaves under a hundredth of the gain that it promised.
        active = active[closing & ((step * score).sum(axis=1) / 2 > 100 * _CONVERGED)]
    return params


def _scores(matrix: Floats, events: Floats, weight: Floats, params: Floats) -> Floats:
    scores = np.zeros_like(params)
    for rows in blocks(len(matrix), max(32, _BLOCK_CELLS // max(params.shape))):
        with np.errstate(over="ignore"):
            probability = 1 / (1 + np.exp(-params @ matrix[rows].T))
        scores += ((events[rows] - probability) * weight[rows]) @ matrix[rows]
    return scores


def _derivatives(
    matrix: Floats, events: Floats, weight: Floats, params: Floats, axes: Floats
) -> tuple[Floats, Floats, Floats]:
    """Log-likelihood, score and information of each model, over the columns that it uses."""
    models, width = params.shape
    if models > width / 4 and width <= _MOST_BATCHED_COLUMNS:
        return _all_at_once(matrix, events, weight, params)
    log_likelihoods, scores, informations = (
        np.zeros(models),
        np.zeros_like(params),
        np.zeros((models, width, width)),
    )
    for at in range(models):
        used = np.flatnonzero(axes[at].any(axis=1))
        if len(used) > width / 2:  # cheaper than copying them
            used = np.arange(width)
        point = evaluate(matrix if len(used) == width else matrix[:, used], events, weight, params[at, used])
        log_likelihoods[at], scores[at, used] = point.log_likelihood, point.score
        informations[at][np.ix_(used, used)] = point.information
    return log_likelihoods, scores, informations


def _all_at_once(
    matrix: Floats, events: Floats, weight: Floats, params: Floats
) -> tuple[Floats, Floats, Floats]:
    """Every information matrix is a weighted sum of the same products of columns."""
    models, width = params.shape
    first, second = np.triu_indices(width)
    log_likelihoods, scores, packed = np.zeros(models), np.zeros_like(params), np.zeros((models, len(first)))
    rows = max(32, _BLOCK_CELLS // max(models, len(first) // 8))
    room = np.empty((len(first), min(rows, len(matrix))))
    for part in blocks(len(matrix), rows):
        signed = np.ascontiguousarray(matrix[part].T) * (2 * events[part] - 1)
        weighted, margin = signed * weight[part], params @ signed
        small = np.exp(-np.abs(margin))
        large = 1 / (1 + small)
        log_likelihoods += (np.minimum(margin, 0) + np.log(large)) @ weight[part]
        scores += (large * np.maximum(small, margin <= 0)) @ weighted.T
        products = room[:, : margin.shape[1]]
        for column, start in enumerate(np.flatnonzero(first == second)):
            np.multiply(signed[column], weighted[column:], out=products[start : start + width - column])
        packed += (small * large**2) @ products.T
    informations = np.empty((models, width, width))
    informations[:, first, second] = informations[:, second, first] = packed
    return log_likelihoods, scores, informations
