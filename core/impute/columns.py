"""The columns that are imputed, and the regression of each on the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from ..arrays import Flags, Floats, Ints
from ..errors import InputError, quoted
from ..table.columns import as_numbers, kind_of
from .draws import (
    LogitPosterior,
    choose,
    linear_draw,
    local_residual_draws,
    log_probabilities,
    observed_neighbours,
)

MOST_LEVELS = 30  # of a column with gaps
MOST_COLUMNS = 300  # of the regressions, with one for each level


@dataclass(frozen=True, eq=False)
class Covariate:
    """Every cell is a place among the values observed, so nothing is imputed that could not occur."""

    name: str
    distinct: Any  # a pandas array, rising
    codes: Ints  # as now imputed
    gaps: Ints
    known: Ints
    numbers: Floats | None  # of `distinct`, standardised; None for levels, or for only two values

    @classmethod
    def of(cls, cells: pd.Series, categorical: bool) -> "Covariate":
        codes, distinct = pd.factorize(cells, sort=True)
        name, gaps, known = str(cells.name), np.flatnonzero(codes < 0), np.flatnonzero(codes >= 0)
        if not len(known):
            raise InputError(f"{quoted(name)} is missing in every fitted row, so it cannot be imputed.")
        if categorical or kind_of(cells) == "categorical" or len(distinct) < 3:
            if len(gaps) and len(distinct) > MOST_LEVELS:
                raise InputError(
                    f"{quoted(name)} has {len(distinct):,} levels, and a column with more than "
                    f"{MOST_LEVELS} cannot be imputed. Merge its levels, or make its gaps a level."
                )
            return cls(name, distinct.array, codes, gaps, known, None)
        numbers = as_numbers(pd.Series(distinct))
        if not np.abs(numbers).max() < 1e150:
            raise InputError(f"{quoted(name)} holds numbers that are infinite or too large to impute from.")
        seen = numbers[codes[known]]
        return cls(name, distinct.array, codes, gaps, known, (numbers - seen.mean()) / seen.std())

    @property
    def width(self) -> int:
        return len(self.distinct) - 1 if self.numbers is None else 1

    def values(self, codes: Ints) -> Any:
        return self.distinct.take(codes)

    def coded(self, codes: Ints) -> Floats:
        """Shape (cells, width)."""
        if self.numbers is None:
            return np.asarray(codes[:, None] == np.arange(1, len(self.distinct)), float)
        return self.numbers[codes, None]

    def drawn_at_random(self, random: Generator, count: int) -> Ints:
        return np.asarray(self.codes[random.choice(self.known, count)])

    def fill_at_random(self, random: Generator, within: Flags) -> None:
        rows = self.gaps[within[self.gaps]]
        self.codes[rows] = self.drawn_at_random(random, len(rows))


class Covariates:
    """An intercept, every column as now imputed, and the outcome, with their cross-products."""

    def __init__(self, columns: Sequence[Covariate], outcome: Ints, classes: int, weight: Floats) -> None:
        ends = 1 + np.cumsum([column.width for column in columns])
        if ends[-1] > MOST_COLUMNS:
            widest = max(columns, key=lambda column: column.width)
            blame = f" {quoted(widest.name)} alone has {widest.width + 1:,} levels." * (widest.width > 1)
            raise InputError(
                f"Imputing would need {ends[-1]:,} coefficients for each column, and the limit is "
                f"{MOST_COLUMNS}.{blame}"
            )
        self._own = {c: np.arange(end - c.width, end) for c, end in zip(columns, ends, strict=True)}
        parts = [column.coded(column.codes) for column in columns]
        self._matrix = np.column_stack([np.ones(len(weight)), *parts, outcome[:, None] == range(1, classes)])
        self._is_dummy = np.ones(self._matrix.shape[1], bool)
        self._is_dummy[[0, *(own[0] for c, own in self._own.items() if c.numbers is not None)]] = False
        self._width, self._weight, self._everyone = int(ends[-1]), weight, np.arange(len(weight))
        self._products = self._products_of(self._everyone)
        self._posteriors: dict[tuple[Covariate, bool, int], LogitPosterior] = {}

    def _products_of(self, rows: Ints) -> Floats:
        part = self._matrix[rows]
        return np.asarray((part.T * self._weight[rows]) @ part)

    def put(self, column: Covariate, codes: Ints) -> None:
        """Sets the column's gaps."""
        own, gaps = self._own[column], column.gaps
        part, weight = self._matrix[gaps], self._weight[gaps]
        before = (part[:, own].T * weight) @ part
        column.codes[gaps] = codes
        part[:, own] = self._matrix[gaps[:, None], own] = column.coded(codes)
        self._products[own] += (part[:, own].T * weight) @ part - before
        self._products[:, own] = self._products[own].T

    def offers(
        self,
        random: Generator,
        column: Covariate,
        count: int,
        with_outcome: bool,
        unready: Sequence[Covariate],
    ) -> Ints:
        """Shape (count, gaps). Given the outcome, only rows that have the column are learnt from.

        The `unready` columns take no part.
        """
        own, gaps = self._own[column], column.gaps
        if not column.width:
            return np.zeros((count, len(gaps)), np.intp)
        unused = np.concatenate([own, *(self._own[one] for one in unready)])
        others = np.delete(np.arange(len(self._products) if with_outcome else self._width), unused)
        rows = column.known if with_outcome else self._everyone
        if column.numbers is None:
            if (key := (column, with_outcome, len(others))) not in self._posteriors:
                self._posteriors[key] = LogitPosterior(len(column.distinct), self._is_dummy[others])
            matrix = self._matrix[:, others]
            learnt = matrix[rows] if with_outcome else matrix
            params = self._posteriors[key].draw(random, learnt, column.codes[rows], self._weight[rows])
            logs = log_probabilities(params @ matrix[gaps].T)
            return choose(random, np.tile(logs, count)).reshape(count, -1)
        products = self._products - self._products_of(gaps) if with_outcome else self._products
        predicted = self._matrix @ linear_draw(random, products, own[0], others, products[0, 0])
        values = self._matrix[:, own[0]]
        wanted = local_residual_draws(random, predicted, values, rows, gaps, count)
        return observed_neighbours(random, wanted, column.numbers)
