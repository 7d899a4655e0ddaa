"""An expression's value in every row of a frame.

Numbers are floats, with NaN for missing. A constant is an array of one, which broadcasts.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats, Ints
from ...errors import InputError
from ...jobs import checkpoint
from ...table.columns import as_categorical, as_numbers, coded_column, sorted_levels
from ...table.subset import ORDERINGS, Condition
from .tree import (
    ACROSS,
    COMPARISONS,
    Call,
    Column,
    Expression,
    Number,
    Text,
    keeps_infinity,
    may_be_infinite,
    type_of,
)

LONGEST_TEXT = 1_000
TRUTHS = ("FALSE", "TRUE")


class _Texts(NamedTuple):
    codes: Ints  # -1 is missing
    levels: pd.Index  # each once


class _Truths(NamedTuple):
    """R's three-valued logic: a row that is neither is missing."""

    true: Flags
    false: Flags

    @classmethod
    def where_known(cls, holds: Flags, known: Flags) -> "_Truths":
        return cls(holds & known, ~holds & known)

    @property
    def missing(self) -> Flags:
        return ~(self.true | self.false)


def evaluate(node: Expression, frame: pd.DataFrame) -> pd.Series:
    """A column: numbers, or levels. An undefined or infinite result is missing, at any stage."""
    rows = _Rows(frame)
    if type_of(node) == "number":
        return pd.Series(rows.finite(node), frame.index, copy=False)
    codes, levels = rows.texts(node)
    if type_of(node) == "text":
        used = np.bincount(codes + 1, minlength=len(levels) + 1)[1:] > 0
        order = pd.Index(sorted_levels(levels[used].tolist()), dtype=str)
        codes, levels = np.append(order.get_indexer(levels), -1)[codes], order
    return coded_column(codes, levels, frame.index)


def numbers_of(node: Expression, frame: pd.DataFrame) -> Floats:
    return _Rows(frame).finite(node)


def constant(node: Expression) -> float | None:
    """The value of a number or logical without columns; None if it is missing."""
    (value,) = _NO_ROWS.finite(node).tolist()
    return None if np.isnan(value) else float(value)


def constant_text(node: Expression) -> str | None:
    (code,), levels = _NO_ROWS.texts(node)
    return None if code < 0 else str(levels[code])


def _rounded(values: Floats, digits: Floats) -> Floats:
    """As R does: to the nearer candidate as it is stored, and on a tie to the even one."""
    if digits[0] == 0:
        return np.rint(values)
    unit = 10.0 ** float(digits[0])
    low = np.floor(values * unit)
    down, up = low / unit, np.ceil(values * unit) / unit
    nearer = (values - down < up - values) | ((values - down == up - values) & (low % 2 == 0))
    return np.where(np.abs(values) < 1e15 / unit, np.where(nearer, down, up), values)


def _with_gaps(values: Floats, missing: Flags) -> Floats:
    """Changes `values`, which must be the caller's own."""
    values[np.flatnonzero(missing)] = np.nan
    return values


def _chosen(test: _Truths, yes: Floats, no: Floats) -> Floats:
    # Between two constants, a lookup is several times as quick as a choice.
    constants = len(yes) == len(no) == 1
    found = np.append(no, yes).take(test.true.view(np.uint8)) if constants else np.where(test.true, yes, no)
    return _with_gaps(found, test.missing)


_OF_NUMBERS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda x, power: np.asarray(x ** (power[0] if len(power) == 1 else power)),
    "%/%": lambda x, divisor: np.floor(x / divisor),
    "%%": lambda x, divisor: np.asarray(x - np.floor(x / divisor) * divisor),
    "negate": np.negative,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "round": _rounded,
    "floor": np.floor,
    "ceiling": np.ceil,
    "scaled": lambda x, mean, divisor: np.asarray((x - mean) / divisor),
    "TRUE": lambda: np.ones(1),
    "FALSE": lambda: np.zeros(1),
    "NA": lambda: np.full(1, np.nan),
}
_RELATIONS: dict[str, Callable[..., Flags]] = {"==": np.equal, "!=": np.not_equal, **ORDERINGS}


class _Rows:
    def __init__(self, frame: pd.DataFrame) -> None:
        self.frame = frame

    def finite(self, node: Expression) -> Floats:
        values = self.numbers(node)
        return _with_gaps(values, np.isinf(values)) if may_be_infinite(node) else values

    def numbers(self, node: Expression) -> Floats:
        checkpoint()
        match node:
            case Column(name):
                return as_numbers(self.frame[name])
            case Number(value):
                return np.full(1, value, float)
            case Call("ifelse", (test, yes, no)):
                return _chosen(self.truths(test), self.finite(yes), self.finite(no))
            case Call(operation, arguments) if operation in ACROSS:
                with np.errstate(all="ignore"):
                    return _across(operation, map(self.finite, arguments))
            case Call(operation, arguments) if operation in _OF_NUMBERS:
                values = [
                    self.numbers(one) if keeps_infinity(operation, at) else self.finite(one)
                    for at, one in enumerate(arguments)
                ]
                with np.errstate(all="ignore"):
                    return _OF_NUMBERS[operation](*values)
        found = self.truths(node)
        return _with_gaps(found.true.astype(float), found.missing)

    def truths(self, node: Expression) -> _Truths:
        """Any number but 0 is true."""
        match node:
            case Condition():
                return _Truths.where_known(*node.answers(self.frame))
            case Call("flag", (condition,)):
                return self.truths(condition)
            case Call("!", (one,)):
                return _Truths(*reversed(self.truths(one)))
            case Call("&", (left, right)):
                first, second = self.truths(left), self.truths(right)
                return _Truths(first.true & second.true, first.false | second.false)
            case Call("|", (left, right)):
                first, second = self.truths(left), self.truths(right)
                return _Truths(first.true | second.true, first.false & second.false)
            case Call("%in%", arguments):
                return _Truths(holds := self._among(*arguments), ~holds)
            case Call("is.na", (one,)):
                holds = self.texts(one).codes < 0 if type_of(one) == "text" else np.isnan(self.finite(one))
                return _Truths(holds, ~holds)
            case Call(operation, (left, right)) if operation in COMPARISONS:
                return self._compared(_RELATIONS[operation], left, right)
            case Text() | Call("paste" | "scale" | "center"):
                raise ValueError("This is no logical, and no number that can be worked out.")
        values = self.finite(node)
        return _Truths.where_known(values != 0, ~np.isnan(values))

    def _compared(self, relation: Callable[..., Flags], left: Expression, right: Expression) -> _Truths:
        if type_of(left) == "text":
            ours, theirs, _ = _on_shared_levels(self.texts(left), self.texts(right))
            return _Truths.where_known(relation(ours, theirs), (ours >= 0) & (theirs >= 0))
        first, second = self.finite(left), self.finite(right)
        return _Truths.where_known(relation(first, second), ~(np.isnan(first) | np.isnan(second)))

    def _among(self, subject: Expression, *values: Expression) -> Flags:
        """As in R, a missing cell is among nothing."""
        if isinstance(subject, Condition) and not values:
            return subject.answers(self.frame)[0]
        if type_of(subject) != "text":
            return np.isin(self.finite(subject), [one.value for one in values if isinstance(one, Number)])
        codes, levels = self.texts(subject)
        return np.asarray(
            np.append(levels.isin([one.text for one in values if isinstance(one, Text)]), False)[codes]
        )

    def texts(self, node: Expression) -> _Texts:
        match node:
            case Text(text):
                return _Texts(np.zeros(1, np.intp), pd.Index([text], dtype=str))
            case Column(name, "categorical" | "date"):
                found = as_categorical(self.frame[name]).cat
                return _Texts(found.codes.to_numpy(np.intp), found.categories)
            case Call("paste", (Text(separator), first, *others)):
                joined = _spelled_out(self.texts(first))
                for part in others:
                    joined = _pasted(joined, _spelled_out(self.texts(part)), separator)
                return joined
            case Call("ifelse", (test, yes, no)) if type_of(node) == "text":
                holds = self.finite(test)
                first_codes, second_codes, levels = _on_shared_levels(self.texts(yes), self.texts(no))
                return _Texts(
                    np.where(np.isnan(holds), -1, np.where(holds != 0, first_codes, second_codes)), levels
                )
        values = self.finite(node)
        if type_of(node) == "logical":
            return _Texts(np.where(np.isnan(values), -1, values == 1), pd.Index(TRUTHS, dtype=str))
        codes, distinct = pd.factorize(values)
        return _distinct(codes, pd.Index([f"{value + 0.0:.15g}" for value in distinct.tolist()], dtype=str))


def _across(operation: str, columns: Iterable[Floats]) -> Floats:
    """Skips missing cells, and is missing where all are. Holds one column at a time."""
    total, count = np.full(1, np.nan if operation in ("min", "max") else 0.0), np.zeros(1, np.int16)
    for values in columns:
        if operation in ("min", "max"):
            total = (np.fmin if operation == "min" else np.fmax)(total, values)
        else:
            known = ~np.isnan(values)
            total, count = total + (values if known.all() else np.where(known, values, 0)), count + known
    if operation == "sum":
        return np.where(count > 0, total, np.nan)
    return total / count if operation == "mean" else total


def _distinct(codes: Ints, names: pd.Index) -> _Texts:
    places, levels = pd.factorize(names)
    return _Texts(codes if len(levels) == len(names) else np.append(places, -1)[codes], pd.Index(levels))


def _on_shared_levels(left: _Texts, right: _Texts) -> tuple[Ints, Ints, pd.Index]:
    levels = left.levels.append(right.levels).unique()
    return left.codes, np.append(levels.get_indexer(right.levels), -1)[right.codes], levels


def _spelled_out(texts: _Texts) -> _Texts:
    """As in R's paste, a missing cell is the text NA."""
    if not (missing := texts.codes < 0).any():
        return texts
    levels = texts.levels.append(pd.Index(["NA"], dtype=str))
    return _distinct(np.where(missing, len(texts.levels), texts.codes), levels)


def _pasted(left: _Texts, right: _Texts, separator: str) -> _Texts:
    """Each pair that occurs is joined once."""
    checkpoint()
    width = len(right.levels) or 1
    codes, pairs = pd.factorize(left.codes * width + right.codes)
    first, second = np.divmod(pairs, width)
    lengths = left.levels.str.len().to_numpy()[first] + right.levels.str.len().to_numpy()[second]
    if lengths.max(initial=0) + len(separator) > LONGEST_TEXT:
        raise InputError(f"paste() would make a text of more than {LONGEST_TEXT:,} characters.")
    return _distinct(codes, left.levels.take(first) + separator + right.levels.take(second))


_NO_ROWS = _Rows(pd.DataFrame())
