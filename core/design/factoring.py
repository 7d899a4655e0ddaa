"""The working matrix of a large design with many dummies, made without writing them out."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from ..arrays import Floats, Ints
from ..jobs import checkpoint
from ..numerics.factored import FactoredMatrix, Matrix
from .basis import Basis, centred, scaling_basis, standardise
from .coding import has_dummies
from .matrix import MOST_COEFFICIENTS, Design
from .terms import Term, Variable

# Below either, an array is as quick.
_FEWEST_CELLS, _FEWEST_DUMMIES = 200_000, 24


class _Factor(NamedTuple):
    """One or more terms of factors alone."""

    codes: Ints
    rows: Floats  # (levels, design columns): what a level adds to its rows of the design matrix


def working_basis(design: Design, frame: pd.DataFrame) -> tuple[Basis, Matrix]:
    """As `standardise` of the design's matrix."""
    terms = [term for term in design.terms if _is_coded(design, term)]
    dummies = sum(column.term in terms for column in design.columns)
    large = dummies >= _FEWEST_DUMMIES and len(frame) * len(design.columns) >= _FEWEST_CELLS
    found = _factored(design, frame, terms) if large and not design.filled(frame).any() else None
    return found or standardise(design.matrix(frame))


def _is_coded(design: Design, term: Term) -> bool:
    codings = [design.codings[variable] for variable in term]
    levels = [len(coding.levels) for coding in codings if has_dummies(coding)]
    return len(levels) == len(term) and math.prod(levels) <= MOST_COEFFICIENTS


def _factored(design: Design, frame: pd.DataFrame, terms: list[Term]) -> tuple[Basis, Matrix] | None:
    """None where columns are so alike that they need rotating."""
    design.require_memory(len(frame))  # residuals and checks still write the matrix out
    coded, width = design.coded(frame), len(design.columns)
    places = [at for at, column in enumerate(design.columns) if column.term not in terms]
    numbers = np.ones((len(frame), len(places)), order="F")
    for values, at in zip(numbers.T[1:], places[1:], strict=True):
        checkpoint()
        values[:] = design.columns[at].values(coded)
    centre, change = np.zeros(width), np.eye(width)[places]
    centre[places] = centred(numbers)[0]
    factors = _crossed([_factor(design, coded, term) for term in terms], math.isqrt(len(frame)) // 4)
    tables = []
    for codes, rows in factors:
        shares = np.bincount(codes, minlength=len(rows)) / len(codes)
        centre += shares @ rows
        # Measured from the commonest level, a rare one's sums are no difference of large ones.
        tables.append(rows - rows[shares.argmax()])
        change[0] -= shares @ tables[-1]
    matrix = FactoredMatrix(
        numbers,
        np.array([factor.codes for factor in factors], np.intp),
        tuple(map(len, tables)),
        sparse.csr_array(np.vstack([change, *tables])),
    )
    if (basis := scaling_basis(matrix, centre)) is None:
        return None
    return basis, replace(matrix, change=sparse.csr_array(matrix.change[:, basis.kept] @ basis.rotation))


def _factor(design: Design, coded: Mapping[Variable, Any], term: Term) -> _Factor:
    checkpoint()
    sizes = [len(coding.levels) for variable in term if has_dummies(coding := design.codings[variable])]
    rows = np.zeros((*sizes, len(design.columns)))
    for at, column in enumerate(design.columns):
        if column.term == term:
            rows[(*(part.index for part in column.parts), at)] = 1
    codes = coded[term[0]].codes
    for variable, size in zip(term[1:], sizes[1:], strict=True):
        codes = codes * size + coded[variable].codes
    return _Factor(codes, rows.reshape(-1, len(design.columns)))


def _crossed(factors: list[_Factor], most_levels: int) -> list[_Factor]:
    """Small factors joined into fewer, since each pair of factors costs a pass over the rows."""
    waiting, done = sorted(factors, key=lambda factor: len(factor.rows)), []
    while waiting:
        codes, rows = waiting.pop()
        while waiting and len(rows) * len(waiting[0].rows) <= most_levels:
            small = waiting.pop(0)
            codes = codes * len(small.rows) + small.codes
            rows = (rows[:, None] + small.rows).reshape(-1, rows.shape[1])
        done.append(_Factor(codes, rows))
    return done
