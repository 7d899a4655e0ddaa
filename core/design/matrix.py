"""The design: which columns a model's terms make, in R's order and under R's names."""

import itertools
import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
import psutil

from ..arrays import Flags, Floats
from ..errors import InputError, counted, quoted
from ..jobs import checkpoint
from ..lazy import cached_property
from ..table.loops import by_column
from .coding import Coding, Numeric, Woe, has_dummies, learn_coding
from .terms import CoefficientName, PartName, Term, Variable, columns_of, term_name, variables_of

MOST_COEFFICIENTS = 1_000


class TooWideError(InputError):
    """Too many coefficients for the method or the rows, and no one term to blame. Pages offer the lasso."""

    def __init__(self, message: str, coefficients: int) -> None:
        super().__init__(message)
        self.coefficients = coefficients


@dataclass(frozen=True)
class Part:
    """One variable's share in a design column: one of its levels or basis columns."""

    variable: Variable
    index: int = 0
    suffix: str = ""  # the level, or the basis column's number
    reference: str | None = None  # set where the level is contrasted with a reference
    is_level: bool = False


@dataclass(frozen=True)
class DesignColumn:
    """The product of its parts. The intercept has none."""

    parts: tuple[Part, ...]

    @property
    def term(self) -> Term:
        return tuple(part.variable for part in self.parts)

    @property
    def is_curve_piece(self) -> bool:
        """One of a spline's or polynomial's columns, which cannot move while the others stay."""
        return any(part.suffix and not part.is_level for part in self.parts)

    @property
    def key(self) -> CoefficientName:
        """Unlike `name`, it tells the column from its level, and so can follow a rename."""
        return tuple(
            PartName(part.variable, part.suffix)
            if part.is_level
            else PartName(part.variable, piece=int(part.suffix or 0))
            for part in self.parts
        )

    @property
    def name(self) -> str:
        return ":".join(part.variable.name + part.suffix for part in self.parts) or "(Intercept)"

    @property
    def label(self) -> str:
        """For a message, where `name` would run a column and its level together."""
        return " × ".join(": ".join(filter(None, (part.variable.name, part.suffix))) for part in self.parts)

    def values(self, coded: Mapping[Variable, Any]) -> Floats | Flags:
        """From `Design.coded`. Not for the intercept."""
        return reduce(np.multiply, (np.asarray(coded[part.variable][part.index]) for part in self.parts))


@dataclass(frozen=True, eq=False)
class Design:
    """All that is needed to make the design matrix of any rows."""

    terms: tuple[Term, ...]
    codings: Mapping[Variable, Coding]
    columns: tuple[DesignColumn, ...]  # the intercept first

    def usable(self, frame: pd.DataFrame) -> Flags:
        """Which rows have a value that the design knows in every column it needs."""
        usable = np.ones(len(frame), bool)
        for variable, coding in self.codings.items():
            checkpoint()
            usable &= coding.usable(frame[variable.column])
        return usable

    @cached_property
    def _places_by_column(self) -> dict[tuple[str, ...], list[int]]:
        places: dict[tuple[str, ...], list[int]] = {}
        for at, column in enumerate(self.columns):
            places.setdefault(columns_of([column.term]), []).append(at)
        return places

    def of_column(self, name: str) -> tuple["Design", list[int]]:
        """The intercept and the terms of this column alone, and the places of their design columns."""
        places = self._places_by_column.get((name,), [])
        columns = tuple(self.columns[at] for at in places)
        terms = tuple(dict.fromkeys(column.term for column in columns))
        codings = {variable: self.codings[variable] for variable in variables_of(terms)}
        return Design(terms, codings, (self.columns[0], *columns)), places

    def hidden_df(self, terms: Iterable[Term]) -> int:
        """What the bins of these terms learnt from the outcome, beyond a coefficient each."""
        codings = (self.codings[variable] for variable in variables_of(terms))
        return sum(max(coding.df - 1, 0) for coding in codings if isinstance(coding, Woe))

    def faults(self, frame: pd.DataFrame) -> list[str]:
        """Why each row cannot be scored; empty where it can."""
        faults: list[tuple[str, ...]] = [()] * len(frame)
        for variable, coding in self.codings.items():
            column = frame[variable.column]
            unusable = np.flatnonzero(~coding.usable(column))
            codes, values = pd.factorize(column.iloc[unusable])
            found = [*map(coding.fault, values), f"{quoted(variable.column)} is missing"]
            for at, code in zip(unusable.tolist(), codes.tolist(), strict=True):
                faults[at] += (found[code],)
            checkpoint()
        sentences = {kind: "; ".join(dict.fromkeys(kind)) for kind in set(faults)}
        return [sentences[kind] for kind in faults]

    def coded(self, frame: pd.DataFrame) -> Mapping[Variable, Any]:
        """Each variable's own columns, by a part's `index`."""
        return {v: coding.columns(frame[v.column]) for v, coding in self.codings.items()}

    def filled(self, frame: pd.DataFrame) -> Flags:
        """Which rows are scored despite a gap. None are, but by a `FillingDesign`."""
        return np.zeros(len(frame), bool)

    def each_column(self, frame: pd.DataFrame) -> Iterator[Floats | Flags]:
        """The matrix's columns one at a time, for usable rows."""
        coded = self.coded(frame)
        yield np.ones(len(frame))
        for column in self.columns[1:]:
            checkpoint()
            yield column.values(coded)

    def require_memory(self, rows: int) -> None:
        needed, free = 8 * rows * len(self.columns), psutil.virtual_memory().available
        if needed > free / 2:
            raise InputError(
                f"{counted(rows, 'row')} by {counted(len(self.columns), 'coefficient')} need "
                f"{needed / 1e9:.1f} GB, more than half of the {free / 1e9:.1f} GB of memory that is free. "
                "Use fewer rows, terms or levels."
            )

    def matrix(self, frame: pd.DataFrame) -> Floats:
        """Shape (rows, columns), for usable rows."""
        self.require_memory(len(frame))
        matrix = np.empty((len(frame), len(self.columns)), order="F")
        coded = self.coded(frame)

        def fill(at: int) -> None:
            matrix[:, at] = self.columns[at].values(coded) if at else 1

        by_column(fill, range(len(self.columns)), len(frame))
        return matrix


def learn_design(
    terms: tuple[Term, ...],
    frame: pd.DataFrame,
    weight: Floats,
    categorical: Collection[str] = (),
    references: Mapping[str, str] | None = None,
    truncated_powers: bool = False,
    supervised: Mapping[Variable, Coding] | None = None,
    most: int = MOST_COEFFICIENTS,
) -> Design:
    """`frame` holds the training rows, none of them incomplete. `supervised` codings needed the outcome."""
    codings = {
        v: (supervised or {}).get(v)
        or learn_coding(
            v,
            frame[v.column],
            weight,
            v.column in categorical,
            (references or {}).get(v.column),
            truncated_powers,
        )
        for v in variables_of(terms)
    }
    choices: list[list[list[Part]]] = []
    earlier: set[frozenset[Variable]] = set()
    for term in terms:
        choices.append([_parts(codings[v], _is_contrasted(codings[v], term, earlier)) for v in term])
        earlier.add(frozenset(term))
    widths = [math.prod(map(len, parts)) for parts in choices]
    if sum(widths) + 1 > most:
        widest = terms[widths.index(max(widths))]
        blame = (
            f" {quoted(term_name(widest))} alone needs {max(widths):,}." if max(widths) > most / 10 else ""
        )
        message = f"This model has {sum(widths) + 1:,} coefficients; the limit is {most:,}.{blame}"
        raise InputError(message) if blame else TooWideError(message, sum(widths) + 1)
    # R lets the first variable of an interaction vary fastest.
    columns = (DesignColumn(parts[::-1]) for term in choices for parts in itertools.product(*term[::-1]))
    return Design(terms, codings, (DesignColumn(()), *columns))


def _is_contrasted(coding: Coding, term: Term, earlier: set[frozenset[Variable]]) -> bool:
    """R's rule: a factor drops its reference level when an earlier term covers the rest of its own."""
    if not has_dummies(coding):
        return False
    rest = frozenset(term) - {coding.variable}
    return not rest or rest in earlier or any(rest <= other for other in earlier)


def _parts(coding: Coding, contrasted: bool) -> list[Part]:
    variable = coding.variable
    if has_dummies(coding):
        # A lone level keeps its column, so that it is reported as aliased instead of vanishing.
        reference = coding.levels[0] if contrasted and len(coding.levels) > 1 else None
        levels = enumerate(coding.levels)
        return [Part(variable, at, level, reference, True) for at, level in levels if level != reference]
    if not isinstance(coding, Numeric) or coding.width == 1:
        return [Part(variable)]
    return [Part(variable, at, str(at + 1)) for at in range(coding.width)]
