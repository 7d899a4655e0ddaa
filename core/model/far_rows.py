"""Fits with a far-out value, such as a code of 999999999, which squeezes the others to rounding."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import expit

from ..arrays import Flags, Floats, Ints, centre_and_scale
from ..design.basis import Basis, standardise
from ..design.coding import Numeric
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


def has_far_rows(problem: Problem, frame: pd.DataFrame) -> bool:
    numbers = (values for values in problem.design.each_column(frame) if values.dtype != bool)
    return any(_remoteness(values, np.array([values.min(), values.max()])).any() for values in numbers)


def _on_scale_of_near_rows(method: Method, problem: Problem, frame: pd.DataFrame, stuck: bool) -> Fit | None:
    """The other rows give the scale and the start. `stuck` says that no maximum was found without them."""
    each = enumerate(problem.design.each_column(frame))
    remoteness = np.array([_remoteness(one, one) for at, one in each if at in problem.basis.kept]).T
    near = np.asarray(~remoteness.any(axis=1))
    if near.all():
        return None
    matrix, must_name = problem.design.matrix(frame), remoteness.max() == 2
    if found := _of_near_rows(method, problem, matrix, near):
        basis, first = found
        must_name |= first.has_maximum  # where the other rows have one, so have all
        rescaled = replace(problem, basis=basis, working=basis.working(matrix), start=first.params)
        with suppress(InputError):
            estimate = method.estimate(rescaled)
            if estimate.has_maximum or (not first.has_maximum and _blamed(estimate) == _blamed(first)):
                return rescaled, estimate
    if not (stuck and must_name):
        return None
    terms = (column.term for column, far in zip(problem.columns, remoteness.T, strict=True) if far.any())
    numbers = {one.column for one, coding in problem.design.codings.items() if isinstance(coding, Numeric)}
    columns = [name for name in columns_of(terms) if name in numbers]
    raise InputError(
        f"The fit does not converge, because of values of {named(columns)} far from all the others "
        f"({counted(int((~near).sum()), 'row')}). Check for codes such as 999999999."
    )


def _of_near_rows(
    method: Method, problem: Problem, matrix: Floats, near: Flags
) -> tuple[Basis, Estimate] | None:
    """None where they do not settle every coefficient."""
    kept, cases = problem.basis.kept, problem.cases.where(near)
    if not cases.class_totals.all():
        return None
    basis, working = standardise(matrix[np.ix_(near, kept)])
    if len(basis.kept) < len(kept):
        return None
    basis = replace(basis, kept=kept)
    with suppress(InputError):
        return basis, method.estimate(replace(problem, basis=basis, cases=cases, working=working))
    return None


def _remoteness(column: Floats | Flags, values: Floats | Flags) -> Ints:
    """Of some of a column's values: 0 for a near one, 1 for a far one, and 2 for one too far."""
    checkpoint()
    if column.dtype == bool:
        return np.zeros(len(values), np.int8)
    centre, typical = centre_and_scale(column)
    return np.digitize(np.abs(values - centre) / typical, [_FAR, _TOO_FAR], right=True).astype(np.int8)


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
