"""Fits with a far-out value, such as a code of 999999999, which squeezes the others to rounding."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from ..arrays import Flags, Floats, Ints
from ..design.basis import standardise
from ..design.terms import columns_of
from ..errors import InputError, counted, named
from ..jobs import Progress, checkpoint
from .method import Estimate, Method, Problem
from .separation import SeparatedError, StalledError

# In a column's typical distances from its median. Past the second, the others are lost in rounding.
_FAR, _TOO_FAR = 1e4, 1e8
_SAME = 0.01  # in any row's probability

Fit = tuple[Problem, Estimate]


def estimated(method: Method, problem: Problem, frame: pd.DataFrame, progress: Progress) -> Fit:
    """The fit, and the problem on the basis that it was made in. `frame` holds the cases' predictors."""
    try:
        estimate = method.estimate(replace(problem, progress=progress))
    except (SeparatedError, StalledError):
        if (near := _on_scale_of_near_rows(method, problem, frame, stuck=True)) is None:
            raise
        return near
    # Rounding passes for separation, and can hide the highest of Firth's maxima.
    if estimate.has_maximum and not estimate.method.other_maxima:
        return problem, estimate
    if (near := _on_scale_of_near_rows(method, problem, frame, stuck=not estimate.has_maximum)) is None:
        return problem, estimate
    plain = problem, estimate
    if not near[1].method.other_maxima:
        return near
    several = not _is_same_maximum(plain, near)
    # One maximum that was found twice is taken from the scale that loses the fewest digits.
    problem, best = max(plain, near, key=_height) if several else min(plain, near, key=_condition)
    # What is known of the ordinary likelihood is surer on the other rows' scale.
    own = {name: getattr(best, name) for name in ("params", "covariance", "iterations")}
    return problem, replace(near[1], **own, several_maxima=several or best.several_maxima)


def _on_scale_of_near_rows(method: Method, problem: Problem, frame: pd.DataFrame, stuck: bool) -> Fit | None:
    """The other rows give the scale and the start. `stuck` says that no maximum was found without them."""
    kept = problem.basis.kept
    each = enumerate(problem.design.each_column(frame))
    remoteness = np.array([_remoteness(values) for at, values in each if at in kept]).T
    far = remoteness >= 1
    near = np.asarray(~far.any(axis=1))
    if near.all() or not problem.cases.where(near).class_totals.all():
        return None
    matrix = problem.design.matrix(frame)
    basis, working = standardise(matrix[np.ix_(near, kept)])
    if len(basis.kept) < len(kept):
        return None
    problem = replace(problem, basis=replace(basis, kept=kept))
    try:
        first = method.estimate(replace(problem, cases=problem.cases.where(near), working=working))
    except InputError:
        return None
    problem = replace(problem, working=problem.basis.working(matrix), start=first.params)
    with suppress(InputError):
        estimate = method.estimate(problem)
        # Where the other rows have a maximum, so have all. Otherwise the same terms must be to blame.
        if estimate.has_maximum or (not first.has_maximum and _blamed(estimate) == _blamed(first)):
            return problem, estimate
    if not (stuck and (first.has_maximum or remoteness.max() == 2)):
        return None
    columns = columns_of(c.term for c, flags in zip(problem.columns, far.T, strict=True) if flags.any())
    raise InputError(
        f"The fit does not converge, because of values of {named(columns)} far from all the others "
        f"({counted(int((~near).sum()), 'row')}). Check for codes such as 999999999."
    )


def _remoteness(values: Floats | Flags) -> Ints:
    """0 for a near value, 1 for a far one, and 2 for one too far."""
    checkpoint()
    if values.dtype == bool:
        return np.zeros(len(values), np.int8)
    distance = np.abs(values - np.median(values))
    typical = np.median(distance[distance > 0]) if distance.any() else 1
    return np.digitize(distance / typical, [_FAR, _TOO_FAR], right=True).astype(np.int8)


def _blamed(estimate: Estimate) -> list[tuple[str, ...]]:
    return [notice.columns for notice in estimate.notices]


def _is_same_maximum(plain: Fit, near: Fit) -> bool:
    one, other = (expit(problem.working @ estimate.params) for problem, estimate in (plain, near))
    return bool(np.abs(one - other).max() < _SAME)


def _height(fit: Fit) -> float:
    """Firth's log-likelihood in the predictors' own units, since its penalty depends on the basis."""
    problem, estimate = fit
    assert estimate.method.objective
    height = estimate.method.objective(problem, estimate.params)[0]
    return float(height - np.linalg.slogdet(problem.basis.to_original).logabsdet)


def _condition(fit: Fit) -> float:
    return float(np.linalg.cond(fit[1].covariance))
