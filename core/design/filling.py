"""A design that scores rows with gaps, by what the training rows lead one to expect in them.

It knows no outcome, keeps no row, and treats each row alone. The columns of a missing variable, such
as its dummies or its spline's pieces, get their best linear predictions from the row's other variables.
Interactions are multiplied out afterwards.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..jobs import checkpoint
from ..lazy import cached_property
from ..numerics.blockwise import blocks
from ..table.rounding import LEAST_GROUP
from .coding import Coding, Factor
from .matrix import Design
from .terms import Variable

_RIDGE = 1e-8  # for columns that follow from others
_CELLS_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class FillMoments:
    """Of the completed training rows. A piece is one level or basis column of a variable."""

    means: tuple[tuple[float, ...], ...]  # by variable, in the design's order, and by piece
    # The variable and piece of each row of `covariance`. A piece in which only a few rows stand out is
    # not among them, since its covariances would give away those rows' values.
    pieces: tuple[tuple[int, int], ...]
    covariance: tuple[tuple[float, ...], ...]


@dataclass(frozen=True, eq=False)
class FillingDesign(Design):
    moments: FillMoments

    @classmethod
    def of(
        cls, design: Design, observed: pd.DataFrame, completed: Iterable[pd.DataFrame], weight: Floats
    ) -> "FillingDesign":
        """`completed` holds the rows of `observed` once for each imputation."""
        codings = list(design.codings.values())
        chosen = [_informative(coding, observed[~gaps_in(coding, observed)]) for coding in codings]
        pieces = [(at, piece) for at, (own, _) in enumerate(chosen) for piece in own]
        mean, covariance = _moments(codings, pieces, completed, weight / weight.sum())
        means = [usual for _, usual in chosen]
        for (at, piece), value in zip(pieces, mean, strict=True):
            if isinstance(codings[at], Factor):
                means[at][_base(means[at], chosen[at][0])] -= value
            means[at][piece] = value
        moments = FillMoments(
            tuple(tuple(one.tolist()) for one in means), tuple(pieces), tuple(map(tuple, covariance.tolist()))
        )
        return cls(design.terms, design.codings, design.columns, moments)

    def filled(self, frame: pd.DataFrame) -> Flags:
        gaps = (gaps_in(coding, frame) for coding in self.codings.values())
        return reduce(np.logical_or, gaps, np.zeros(len(frame), bool))

    def usable(self, frame: pd.DataFrame) -> Flags:
        each = (self._alone(v).usable(frame) | gaps_in(coding, frame) for v, coding in self.codings.items())
        return reduce(np.logical_and, each, np.ones(len(frame), bool))

    def faults(self, frame: pd.DataFrame) -> list[str]:
        found = np.full((len(frame), len(self.codings)), "", object)
        for at, (variable, coding) in enumerate(self.codings.items()):
            known = ~gaps_in(coding, frame)
            found[known, at] = self._alone(variable).faults(frame[known])
        return ["; ".join(dict.fromkeys(filter(None, row))) for row in found]

    def _alone(self, variable: Variable) -> Design:
        return Design((), {variable: self.codings[variable]}, ())

    def coded(self, frame: pd.DataFrame) -> Mapping[Variable, Any]:
        coded = dict(super().coded(frame))
        if not len(rows := np.flatnonzero(self.filled(frame))):
            return coded
        codings, (owners, pieces) = list(self.codings.values()), self._places
        gaps = np.column_stack([gaps_in(coding, frame)[rows] for coding in codings])
        expected = _values(codings, self.moments.pieces, frame.iloc[rows])
        for part in blocks(len(rows), max(_CELLS_AT_ONCE // max(len(owners), 1) ** 2, 16)):
            self._predict(expected[part], gaps[part][:, owners])
        for at, (variable, coding) in enumerate(self.codings.items()):
            if (lacking := gaps[:, at]).any():
                values, own = np.tile(self.moments.means[at], (int(lacking.sum()), 1)), pieces[owners == at]
                values[:, own] = expected[np.ix_(lacking, owners == at)]
                if isinstance(coding, Factor):
                    values[:, _base(np.array(self.moments.means[at]), own)] = 1 - values[:, own].sum(axis=1)
                    values = values.clip(0) / values.clip(0).sum(axis=1, keepdims=True)
                coded[variable] = _Filled(coded[variable], rows[lacking], values)
        return coded

    @cached_property
    def _places(self) -> tuple[Ints, Ints]:
        owners, pieces = np.array(self.moments.pieces, np.intp).reshape(-1, 2).T
        return owners, pieces

    @cached_property
    def _standardised(self) -> tuple[Floats, Floats, Floats]:
        """The pieces' means and spreads, and the inverse of their correlations."""
        moments, size = self.moments, len(self.moments.pieces)
        covariance = np.array(moments.covariance).reshape(size, size)
        spread = np.sqrt(covariance.diagonal().clip(1e-300))
        inverse = np.linalg.inv(covariance / spread / spread[:, None] + _RIDGE * np.eye(size))
        return np.array([moments.means[at][piece] for at, piece in moments.pieces]), spread, inverse

    def _predict(self, values: Floats, gaps: Flags) -> None:
        """Fills `values` in place with the conditional means of a multivariate normal."""
        mean, spread, inverse = self._standardised
        with np.errstate(all="ignore"):
            # Not a matrix product, which can round identical rows differently.
            pull = np.einsum("ij,jk->ik", np.where(gaps, 0, (values - mean) / spread), inverse)
        sizes = gaps.sum(axis=1)
        for size in np.unique(sizes[sizes > 0]):
            rows = np.flatnonzero(sizes == size)[:, None]
            own = np.nonzero(gaps[rows[:, 0]])[1].reshape(-1, size)
            shifts = np.linalg.solve(inverse[own[:, :, None], own[:, None]], pull[rows, own][:, :, None])
            values[rows, own] = mean[own] - spread[own] * shifts[:, :, 0]


@dataclass(frozen=True, eq=False)
class _Filled:
    """A variable's pieces, made on request, with `values` in the `rows` that lack it."""

    pieces: Any
    rows: Ints
    values: Floats

    def __getitem__(self, piece: int) -> Floats:
        found = np.array(self.pieces[piece], float)
        found[self.rows] = self.values[:, piece]
        return found


def gaps_in(coding: Coding, frame: pd.DataFrame) -> Flags:
    return frame[coding.variable.column].isna().to_numpy()


def _pieces_of(coding: Coding, frame: pd.DataFrame) -> Any:
    return coding.columns(frame[coding.variable.column])


def _informative(coding: Coding, known: pd.DataFrame) -> tuple[list[int], Floats]:
    """The pieces to predict, and every piece's usual value. A factor's commonest level is what is left."""
    coded = _pieces_of(coding, known)
    if isinstance(coding, Factor):
        sizes = np.array([coded[at].sum() for at in range(len(coding.levels))])
        common = [at for at, size in enumerate(sizes) if size >= LEAST_GROUP and at != sizes.argmax()]
        return common, 1.0 * (np.arange(len(sizes)) == sizes.argmax())
    usual = np.array([np.median(values) if len(values) else 0.0 for values in coded])
    return [at for at, value in enumerate(usual) if (coded[at] != value).sum() >= LEAST_GROUP], usual


def _base(means: Floats, predicted: Iterable[int]) -> int:
    """A factor's level that takes the share which the predicted ones leave."""
    others = np.setdiff1d(np.arange(len(means)), list(predicted))
    return int(others[means[others].argmax()])


def _values(codings: list[Coding], pieces: Iterable[tuple[int, int]], frame: pd.DataFrame) -> Floats:
    coded = [_pieces_of(coding, frame) for coding in codings]
    return np.column_stack([np.empty((len(frame), 0)), *(coded[at][piece] for at, piece in pieces)])


def _moments(
    codings: list[Coding], pieces: list[tuple[int, int]], frames: Iterable[pd.DataFrame], share: Floats
) -> tuple[Floats, Floats]:
    def each() -> Iterator[tuple[Floats, Floats]]:
        for frame in frames:
            checkpoint()
            values = _values(codings, pieces, frame)
            values -= (mean := share @ values)
            yield mean, (values.T * share) @ values

    means, covariances = zip(*each(), strict=True)
    return np.mean(means, axis=0), np.mean(covariances, axis=0)
