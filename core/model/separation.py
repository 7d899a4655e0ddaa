"""Separation: predictors that predict the outcome of some rows without error."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Flags, Floats
from ..design.terms import Term, columns_of, term_label
from ..errors import InputError, Notice, Telling, counted, discreetly, named
from ..numerics.blockwise import root_of
from ..numerics.factored import Matrix, as_array
from ..numerics.newton import NewtonResult, newton
from ..table.rounding import is_small
from .method import Problem

# Newton's method leaves every separable row with at least this log-odds of its own outcome.
_SURE = 12.0
# Up to this many separated rows, a linear programme is quicker than refitting.
_MOST_PROGRAMME_ROWS = 5_000
# Finding which terms can be spared takes a refit or two for each that cannot.
_MOST_PRUNED = 40


@dataclass(frozen=True)
class PerfectPrediction:
    """Complete or quasi-complete separation (Albert and Anderson, 1984), and the terms behind it."""

    terms: tuple[Term, ...]
    individuals: int  # how many are separated
    complete: bool
    log_likelihood: float  # the supremum

    @property
    def finding(self) -> str:
        who = named(map(term_label, self.terms))
        verb = "predicts" if len(self.terms) == 1 else "together predict"
        rows = "every row" if self.complete else counted(self.individuals, "row")
        if is_small(self.individuals) and not self.complete:
            rows = Telling.of(rows, "some rows")
        return f"{who} {verb} the outcome of " + rows + " without error"

    def notice(self) -> Notice:
        message = self.finding + (
            ", so ordinary estimates would be infinite. This is a Firth fit, whose estimates stay finite."
        )
        if self.complete:
            message += " Does a column give the outcome away? Such a model is never favoured in a comparison."
        return Notice("separation", message, columns_of(self.terms), serious=True)


class SeparatedError(InputError):
    """Separation where Firth's method does not apply. Pages offer to remove `terms`."""

    def __init__(self, finding: str, obstacle: str, terms: tuple[Term, ...], last_remedy: str) -> None:
        super().__init__(
            f"{discreetly(finding)}. This is separation: the estimates would be infinite, and Firth's method "
            f"does not apply with {obstacle}. Remove {named(map(term_label, terms), last='or')}, pool "
            f"rare levels, or {last_remedy}."
        )
        self.terms = terms


class StalledError(InputError):
    """A maximum exists, but Newton's method lost its way."""

    def __init__(self) -> None:
        super().__init__(
            "The fit does not converge: the predictors all but separate the outcome, or one holds a value "
            "far from all the others. Check for codes such as 999999999, or remove a predictor."
        )


def find_separation(problem: Problem, solution: NewtonResult) -> PerfectPrediction | None:
    """Decide why Newton's method did not converge. None means that a maximum does exist."""
    separated = _separated_rows(problem.working, problem.events, solution.last.params)
    if not separated.any():
        return None
    complete = bool(separated.all())
    return PerfectPrediction(
        _separating_terms(problem, separated, solution.last.params[None, 1:]),
        int(problem.cases.individuals[separated].sum()),
        complete,
        0.0 if complete else solution.last.log_likelihood,
    )


def _separated_rows(matrix: Matrix, events: Floats, params: Floats) -> Flags:
    """The rows that some direction fits better and better while no other row fits worse."""
    sign = 2 * events - 1
    margin = sign * (matrix @ params)
    if (margin > 1).all():
        return np.ones(len(matrix), bool)
    separated = margin > _SURE
    # The direction must leave the doubtful rows as they are, which keeps the programme small.
    directions = _null_space(matrix[~separated])
    if not separated.any() or not directions.size:
        return np.zeros(len(matrix), bool)
    rows = sign[separated, None] * (matrix[separated] @ directions)
    separated[separated] = _can_be_positive(rows, params @ directions)
    return separated


def _null_space(matrix: Matrix) -> Floats:
    _, sizes, axes = np.linalg.svd(root_of(matrix))
    return np.asarray(axes[(sizes > 1e-9 * sizes.max(initial=0)).sum() :].T)


def _can_be_positive(rows: Floats, guess: Floats) -> Flags:
    """The most rows that one vector can make positive while it makes none negative.

    Where `guess` is such a vector it spares the programme, which is slow and cannot be cancelled.
    """
    from scipy import sparse
    from scipy.optimize import linprog

    lengths = np.linalg.norm(rows, axis=1, keepdims=True)
    unit = np.divide(rows, lengths, out=np.zeros_like(rows), where=lengths > 1e-7)
    movable = np.asarray(unit.any(axis=1))
    if (unit[movable] @ guess > 1e-6 * np.linalg.norm(guess)).all():
        return movable
    distinct, back = np.unique(unit.round(10), axis=0, return_inverse=True)
    count, width = distinct.shape
    answer = linprog(
        np.r_[np.zeros(width), -np.ones(count)],
        A_ub=sparse.hstack([sparse.csr_array(-distinct), sparse.eye_array(count)]),
        b_ub=np.zeros(count),
        bounds=[(-1e6, 1e6)] * width + [(0, 1)] * count,
    )
    return np.asarray(answer.x[width:] > 0.5)[back] if answer.success else np.zeros(len(rows), bool)


def _separating_terms(problem: Problem, separated: Flags, slopes: Floats) -> tuple[Term, ...]:
    if not separated.all() and separated.sum() <= _MOST_PROGRAMME_ROWS:
        # A separating direction is zero on the other rows, so their root can stand for them.
        others = root_of(problem.working[~separated])
        signed = as_array(problem.working[separated]) * (2 * problem.events[separated] - 1)[:, None]
        return fewest_terms(problem, partial(_separates, len(others)), slopes, np.vstack([others, signed]))

    def separates(matrix: Floats) -> bool:
        solution = newton(matrix, problem.events, problem.cases.weight, np.zeros(matrix.shape[1]))
        return not solution.converged and bool(
            _separated_rows(matrix, problem.events, solution.last.params)[separated].all()
        )

    return fewest_terms(problem, separates, slopes)


def _separates(level: int, matrix: Floats) -> bool:
    """Whether some direction is zero on the first `level` rows, and positive on all the rest."""
    directions = _null_space(matrix[:level])
    rows = matrix[level:] @ directions
    return bool(directions.size) and bool(_can_be_positive(rows, rows.mean(axis=0)).all())


def fewest_terms(
    problem: Problem, holds: Callable[[Floats], bool], slopes: Floats, rows: Floats | None = None
) -> tuple[Term, ...]:
    """Terms of whose matrix, the intercept first, something `holds`. Of a few, none can be spared.

    `slopes`, of shape (linear predictors, columns but the intercept), are where Newton's method was
    running to. `rows` stand in for the problem's matrix.
    """
    matrix = problem.matrix if rows is None else rows
    terms = [column.term for column in problem.columns[1:]]
    change = problem.basis.to_original[1:, 1:]

    def suffice(chosen: list[Term]) -> bool:
        used = set(chosen)
        unused = change[[term not in used for term in terms]]
        directions = np.linalg.qr(unused.T, mode="complete").Q[:, len(unused) :]
        return holds(np.hstack([matrix[:, :1], matrix[:, 1:] @ directions]))

    def pruned(kept: list[Term], doubtful: list[Term]) -> list[Term]:
        """Spare terms by halves, so that one culprit among hundreds takes few refits."""
        if not doubtful or suffice(kept):
            return []
        if len(doubtful) == 1:
            return doubtful
        early, late = doubtful[: len(doubtful) // 2], doubtful[len(doubtful) // 2 :]
        late = pruned(kept + early, late)
        return pruned(kept + late, early) + late

    strength = np.abs(slopes @ change.T).max(axis=0) / np.linalg.norm(change, axis=1)
    strongest = list(dict.fromkeys(terms[at] for at in np.argsort(-strength)))
    count = _MOST_PRUNED
    if count < len(strongest) and not suffice(strongest[:count]):
        count = bisect_left(range(len(strongest)), True, count + 1, key=lambda n: suffice(strongest[:n]))
        return tuple(strongest[:count])
    return tuple(pruned([], sorted(strongest[:count], key=terms.index)))
