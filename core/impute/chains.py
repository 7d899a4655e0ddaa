"""Chained equations that agree with the model: Bartlett, Seaman, White and Carpenter (2015).

Each gap is offered a few values by the regression of its column on the other columns, and takes one in
proportion to how likely that makes the row's outcome, under a logistic model with the analysis's own
terms. Regressing on the outcome instead, as is usual, flattens interactions and curves.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.random import Generator

from ..arrays import Flags, Floats, Ints
from ..design.matrix import Design, learn_design
from ..design.terms import Term, columns_of, variables_of
from ..jobs import Progress, checkpoint
from ..numerics.blockwise import blocks
from ..table.cases import Cases
from .columns import Covariate, Covariates
from .completed import Completed
from .derived import Derivation
from .draws import LogitPosterior, choose, log_probabilities

CYCLES = 10
_FIRST_CYCLES = 2  # regress on the outcome, among the rows observed: a start close to the target
_OFFERS = 5
_TRIES = 30
_ROWS_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Target:
    """What the imputations must agree with."""

    terms: tuple[Term, ...]
    derivation: Derivation


def chained_equations(
    observed: pd.DataFrame, cases: Cases, target: Target, count: int, seed: int, progress: Progress
) -> Completed:
    """`observed` has a row for each case, and holds the terms' columns and their roots."""
    factors = {variable.column for variable in variables_of(target.terms) if variable.transform == "factor"}
    columns = [Covariate.of(observed[name], name in factors) for name in target.derivation.roots]
    start, *streams = map(np.random.default_rng, np.random.SeedSequence(seed).spawn(count + 1))
    if not (able := _start(start, observed, columns, target)).all():
        return _impute_where_able(observed, able, cases, target, count, seed, progress)
    chain = _Chain(observed, columns, cases, target)

    def imputation(at: int, random: Generator) -> pd.DataFrame:
        chain.restart(random)
        for cycle in range(CYCLES):
            progress((at + cycle / CYCLES) / count)
            chain.cycle(random, cycle)
        return _frame(observed, columns, target)

    found = Completed.of(observed, map(imputation, range(count), streams))
    kinds = frozenset(column.numbers is None for column in columns if len(column.gaps))
    return replace(found, cycles=CYCLES, kinds=kinds, derived=target.derivation.made)


def _frame(observed: pd.DataFrame, columns: Sequence[Covariate], target: Target) -> pd.DataFrame:
    roots = {column.name: column.values(column.codes) for column in columns}
    return target.derivation.apply(pd.DataFrame(roots, observed.index), observed)


def _start(random: Generator, observed: pd.DataFrame, columns: Sequence[Covariate], target: Target) -> Flags:
    """Fills the gaps at random. False for a row whose made column exists for none of the values tried."""
    lacking = np.ones(len(observed), bool)
    for _ in range(_TRIES):
        for column in columns:
            column.fill_at_random(random, lacking)
        made = _frame(observed, columns, target)[list(columns_of(target.terms))]
        if not (lacking := made.isna().any(axis=1).to_numpy()).any():
            break
    return ~lacking


def _impute_where_able(
    observed: pd.DataFrame,
    able: Flags,
    cases: Cases,
    target: Target,
    count: int,
    seed: int,
    progress: Progress,
) -> Completed:
    """Imputes the rows that can be completed, and leaves the others their gaps."""
    if not able.any():
        return Completed.of(observed, [observed] * count)
    found = chained_equations(observed[able], cases.where(able), target, count, seed, progress)
    copies = (found.frame(at).reindex(observed.index) for at in range(count))
    return replace(found, observed=observed, fills=Completed.of(observed, copies).fills)


class _Chain:
    """One chain at a time. It changes the codes of its columns in place."""

    def __init__(
        self, observed: pd.DataFrame, columns: list[Covariate], cases: Cases, target: Target
    ) -> None:
        self._observed, self._columns, self._target = observed, columns, target
        self._outcome, self._weight = cases.outcome.astype(np.intp), cases.weight
        self._covariates = Covariates(columns, self._outcome, len(cases.classes), cases.weight)
        frame = _frame(observed, columns, target)
        self._design = learn_design(target.terms, frame, cases.weight)
        self._matrix = matrix = self._design.matrix(frame)
        is_dummy = ((matrix == 0) | (matrix == 1)).all(axis=0)
        spread = matrix.std(axis=0)
        self._centre, self._scale = matrix.mean(axis=0), np.where(is_dummy | (spread == 0), 1, spread)
        self._centre[0], is_dummy[0] = 0, False
        matrix -= self._centre
        matrix /= self._scale
        self._posterior = LogitPosterior(len(cases.classes), is_dummy)
        self._gapped = [column for column in columns if len(column.gaps)]
        self._moving = {column: self._part_of_design(column) for column in self._gapped}
        # Where a column's terms hold no other column, they are worked out once for each of its values.
        self._tables = {
            column: self._terms_at(column, column.gaps[:1], np.arange(len(column.distinct))[:, None])[:, :, 0]
            for column, (part, _) in self._moving.items()
            if columns_of(part.terms) == (column.name,) and not target.derivation.made_from(column.name)
        }

    def _part_of_design(self, column: Covariate) -> tuple[Design, Ints]:
        """The design columns that move with this column, and their places."""
        whole, names = self._design, {column.name, *self._target.derivation.made_from(column.name)}
        terms = tuple(term for term in whole.terms if names.intersection(columns_of([term])))
        places = [at for at, one in enumerate(whole.columns) if one.term in terms]
        codings = {variable: whole.codings[variable] for variable in variables_of(terms)}
        return Design(terms, codings, tuple(whole.columns[at] for at in (0, *places))), np.array(places)

    def _terms_at(self, column: Covariate, rows: Ints, offers: Ints) -> Floats:
        """Shape (design columns, offers, rows). NaN where a term does not exist for the value."""
        (design, places), derivation = self._moving[column], self._target.derivation
        each = np.tile(rows, len(offers))
        read = derivation.roots if derivation.steps else columns_of(design.terms)
        frame = pd.DataFrame(
            {
                one.name: one.values(offers.ravel() if one is column else one.codes[each])
                for one in self._columns
                if one.name in read
            },
            copy=False,
        )
        if derivation.steps:
            frame = derivation.apply(frame, self._observed.take(each))
        with np.errstate(all="ignore"):
            values = (design.matrix(frame)[:, 1:] - self._centre[places]) / self._scale[places]
        values[~design.usable(frame)] = np.nan
        return np.asarray(values.T.reshape(len(places), *offers.shape))

    def restart(self, random: Generator) -> None:
        for column in self._gapped:
            self._take(random, column, column.drawn_at_random(random, len(column.gaps))[None], None)

    def cycle(self, random: Generator, number: int) -> None:
        is_first = number < _FIRST_CYCLES
        params = None if is_first else self._posterior.draw(random, self._matrix, self._outcome, self._weight)
        for at, column in enumerate(self._gapped, 1):
            checkpoint()
            # Columns that nearly repeat each other would hold one another at their random starting values.
            unready = [] if number else self._gapped[at:]
            offers = self._covariates.offers(random, column, 1 if is_first else _OFFERS, is_first, unready)
            self._take(random, column, offers, params)

    def _take(self, random: Generator, column: Covariate, offers: Ints, params: Floats | None) -> None:
        """Each gap takes an offer or keeps its value. Without `params` it takes the offer if it can."""
        places, chosen = self._moving[column][1], column.codes[column.gaps]
        for part in blocks(len(chosen), _ROWS_AT_ONCE):
            rows = column.gaps[part]
            # With the present value among them, the choice leaves the exact distribution as it is.
            codes = np.vstack([chosen[part], offers[:, part]])
            if column in self._tables:
                terms = self._tables[column][:, codes]
            else:
                terms = self._terms_at(column, rows, codes)
            each = np.arange(len(rows))
            if params is None:
                best: Ints = np.asarray(np.isfinite(terms[:, 1]).all(axis=0), np.intp)
            else:
                moves = np.tensordot(params[:, places], terms, 1)
                linear = (params @ self._matrix[rows].T - moves[:, 0])[:, None] + moves
                with np.errstate(invalid="ignore"):
                    logs = log_probabilities(linear)[self._outcome[rows], :, each].T
                best = choose(random, np.where(np.isnan(logs), -np.inf, logs))
            self._matrix[rows[:, None], places] = terms[:, best, each].T
            chosen[part] = codes[best, each]
        self._covariates.put(column, chosen)
