"""The likelihoods of models made from some of one model's terms, all on the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats
from ..design.coding import has_dummies
from ..design.matrix import Design
from ..design.terms import Term
from ..jobs import Progress, stage, unwatched
from ..numerics.newton import Point, evaluate
from ..numerics.subspaces import least_losses
from ..table.cases import Cases
from ..table.table import Table
from .far_rows import has_far_rows
from .fitted import Model
from .fitting import fit_model
from .method import Problem
from .methods import method_named
from .spec import Spec

Terms = tuple[Term, ...]

_BATCH_CELLS = 100_000  # of all the information matrices that one batch holds
_ALIASED = 1e-12
_UNSETTLED = 1e-3  # of a log-likelihood: allows for a fit that stopped just short of its maximum


@dataclass(frozen=True, eq=False)
class Submodel:
    """The fit of some of a model's terms, to the same rows."""

    terms: Terms
    log_likelihood: float  # at its maximum or supremum
    width: int  # coefficients that are not aliased, and what any bins learnt
    separated: bool  # completely
    params: Floats | None = None  # on the whole model's working basis


class Submodels(Protocol):
    """Whatever fits many submodels of one model."""

    def fit(
        self, wanted: Sequence[Terms], near: Submodel | None = None, progress: Progress = unwatched
    ) -> list[Submodel]:
        """`near` is an earlier answer that these are close to, which makes them quicker."""

    def ceilings(self, larger: Submodel, smaller: Sequence[Terms]) -> list[Submodel] | None:
        """Each with a log-likelihood that its fit cannot exceed, where that is quicker to find."""


def submodels(table: Table, problem: Problem, frame: pd.DataFrame) -> Submodels:
    """`frame` holds the problem's rows, ready for its design."""
    method = method_named(problem.spec.method)
    is_shared = (method.maxima or method.maximum) and _coding_is_fixed(problem.design)
    if is_shared and not has_far_rows(problem, frame):  # with those, each fit needs a scale of its own
        return _Subspaces(problem, frame)
    return Refits(table, problem.spec, problem.cases)


def _coding_is_fixed(design: Design) -> bool:
    """In `a:g + a:h`, the columns of one term depend on whether the other is there."""
    terms = {frozenset(term) for term in ((), *design.terms)}
    return all(
        frozenset(term) - {variable} in terms
        for term in design.terms
        for variable in term
        if has_dummies(design.codings[variable])
    )


@dataclass(frozen=True, eq=False)
class Refits:
    """Each submodel fitted from scratch."""

    table: Table
    spec: Spec
    cases: Cases

    def model(self, terms: Terms) -> Model:
        return fit_model(self.table, replace(self.spec, terms=terms, search=None), self.cases, is_refit=True)

    def fit(
        self, wanted: Sequence[Terms], near: Submodel | None = None, progress: Progress = unwatched
    ) -> list[Submodel]:
        # A likelihood needs no sandwich.
        found, plain = [], replace(self, spec=replace(self.spec, errors="model"))
        for at, terms in enumerate(wanted):
            progress(at / len(wanted))
            model = plain.model(terms)
            best, width = model.estimate, len(model.estimate.params) + model.design.hidden_df(terms)
            found.append(Submodel(terms, best.log_likelihood, width, best.separated_completely))
        return found

    def ceilings(self, larger: Submodel, smaller: Sequence[Terms]) -> None:
        return None


class _Subspaces:
    """Each submodel is a subspace of the one working matrix, so nothing is built twice."""

    def __init__(self, problem: Problem, frame: pd.DataFrame) -> None:
        self._cases = replace(problem.cases, weight=problem.weight)
        self._method = method_named(problem.spec.method)
        self._data = data = problem.matrix, problem.events, problem.weight
        self._hidden_df = problem.design.hidden_df
        self._place = {term: at for at, term in enumerate(problem.design.terms, 1)}
        self._owner = np.array([self._place.get(column.term, 0) for column in problem.design.columns])
        self._coordinates = _coordinates(problem, frame)
        self._point = lru_cache(maxsize=1)(lambda model: evaluate(*data, model.params))

    def fit(
        self, wanted: Sequence[Terms], near: Submodel | None = None, progress: Progress = unwatched
    ) -> list[Submodel]:
        anchor = None if near is None or near.params is None else self._point(near)
        # Above this, every row is given better than even odds of its own outcome.
        perfect = -np.log(2) * self._cases.weight.min() * (1 - 1e-6)
        size = max(1, _BATCH_CELLS // len(self._owner) ** 2)
        starts, found = range(0, len(wanted), size), []
        for at, start in enumerate(starts):
            batch = wanted[start : start + size]
            axes = self._axes(batch)
            maxima = self._newton(axes, anchor, stage(progress, at, len(starts)))
            for terms, rank, (log_likelihood, params) in zip(
                batch, axes.any(axis=1).sum(axis=1), maxima, strict=True
            ):
                width = self._width(int(rank)) + self._hidden_df(terms)
                found.append(Submodel(terms, log_likelihood, width, bool(log_likelihood > perfect), params))
        return found

    def ceilings(self, larger: Submodel, smaller: Sequence[Terms]) -> list[Submodel] | None:
        if larger.params is None or self._coordinates is not None:
            return None
        point, (own, *each) = self._point(larger), self._used([larger.terms, *smaller])
        top = Point(
            point.params[own], point.log_likelihood, point.score[own], point.information[np.ix_(own, own)]
        )
        losses = least_losses(self._data[0], own, top, [~used[own] for used in each])
        return [
            Submodel(terms, larger.log_likelihood - loss, int(used.sum()) + self._hidden_df(terms), False)
            for terms, used, loss in zip(smaller, each, (losses * 0.999 - _UNSETTLED).tolist(), strict=True)
        ]

    def _newton(
        self, axes: Floats, anchor: Point | None, progress: Progress
    ) -> Iterator[tuple[float, Floats | None]]:
        if self._method.maxima:
            log_likelihoods, params = self._method.maxima(*self._data, axes, anchor, progress)
            yield from zip(log_likelihoods.tolist(), params, strict=True)
            return
        assert self._method.maximum
        for at, own in enumerate(axes):
            progress(at / len(axes))
            yield self._method.maximum(self._data[0] @ own[:, own.any(axis=0)], self._cases), None

    def _width(self, rank: int) -> int:
        classes = self._method.classes
        return classes.maps(rank, len(self._cases.classes)).shape[-1] if classes else rank

    def _used(self, batch: Sequence[Terms]) -> Flags:
        """Shape (models, design columns)."""
        has_term: Flags = np.zeros((len(batch), len(self._place) + 1), bool)
        for row, terms in zip(has_term, batch, strict=True):
            row[[0, *map(self._place.__getitem__, terms)]] = True
        return has_term[:, self._owner]

    def _axes(self, batch: Sequence[Terms]) -> Floats:
        """Shape (models, working columns, axes): orthonormal, padded with zeros, the intercept first."""
        used = self._used(batch)[:, None]
        axes = np.eye(self._data[0].shape[1]) * np.ones((len(batch), 1, 1))
        if self._coordinates is None:
            axes *= used
        else:
            spans, sizes, _ = np.linalg.svd((self._coordinates * used)[:, 1:, 1:], full_matrices=False)
            axes[:, 1:, 1:] = spans * (sizes > _ALIASED)[:, None, :]
        return np.asarray(axes[:, :, axes.any(axis=(0, 1))])


def _coordinates(problem: Problem, frame: pd.DataFrame) -> Floats | None:
    """Every design column, aliased or not, on the working basis. None where they are the same."""
    basis, working = problem.basis, problem.matrix
    if len(basis.kept) == len(problem.design.columns) and not np.triu(basis.rotation, 1).any():
        return None
    matrix = problem.design.matrix(frame)
    length = np.sqrt(np.einsum("ij,ij->j", matrix, matrix) / len(matrix))
    matrix[:, 1:] -= matrix[:, 1:].mean(axis=0)
    return np.asarray(
        np.linalg.solve(working.T @ working, working.T @ matrix) / np.where(length > 0, length, 1), float
    )
