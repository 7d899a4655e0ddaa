"""An expression's value in every row of a frame.

Numbers and logicals are floats, with NaN for missing. A constant is an array of one, which broadcasts.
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


def _unless_missing(holds: Flags, missing: Flags) -> Floats:
    found = holds.astype(float)
    if missing.any():
        np.copyto(found, np.nan, where=missing)
    return found


def _both(left: Floats, right: Floats) -> Floats:
    possible = (left != 0) & (right != 0)
    return _unless_missing(possible, possible & (np.isnan(left) | np.isnan(right)))


def _either(left: Floats, right: Floats) -> Floats:
    holds = (np.abs(left) > 0) | (np.abs(right) > 0)
    return _unless_missing(holds, ~holds & (np.isnan(left) | np.isnan(right)))


def _chosen(test: Floats, yes: Floats, no: Floats) -> Floats:
    found = np.where(test != 0, yes, no)
    np.copyto(found, np.nan, where=np.isnan(test))
    return found


_OF_NUMBERS: dict[str, Callable[..., Floats]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": lambda x, power: np.asarray(x ** (power[0] if len(power) == 1 else power)),
    "%/%": lambda x, divisor: np.floor(x / divisor),
    "%%": lambda x, divisor: np.asarray(x - np.floor(x / divisor) * divisor),
    "negate": np.negative,
    "&": _both,
    "|": _either,
    "!": lambda x: _unless_missing(x == 0, np.isnan(x)),
    "ifelse": _chosen,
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
    "flag": lambda x: np.asarray(x),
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
        if may_be_infinite(node) and (infinite := np.isinf(values)).any():
            np.copyto(values, np.nan, where=infinite)
        return values

    def numbers(self, node: Expression) -> Floats:
        checkpoint()
        match node:
            case Column(name):
                return as_numbers(self.frame[name])
            case Number(value):
                return np.full(1, value, float)
            case Condition():
                holds, known = node.answers(self.frame)
                return _unless_missing(holds, ~known)
        assert isinstance(node, Call)
        with np.errstate(all="ignore"):
            return self._call(node)

    def _call(self, node: Call) -> Floats:
        operation, arguments = node.operation, node.arguments
        if operation in ACROSS:
            return _across(operation, map(self.finite, arguments))
        if operation == "%in%":
            return self._among(*arguments).astype(float)
        if operation == "is.na":
            (one,) = arguments
            missing = self.texts(one).codes < 0 if type_of(one) == "text" else np.isnan(self.finite(one))
            return missing.astype(float)
        if operation in COMPARISONS:
            if type_of(arguments[0]) == "text":
                left, right, _ = _on_shared_levels(*map(self.texts, arguments))
                return _unless_missing(_RELATIONS[operation](left, right), (left < 0) | (right < 0))
            first, second = map(self.finite, arguments)
            return _unless_missing(_RELATIONS[operation](first, second), np.isnan(first) | np.isnan(second))
        values = [
            self.numbers(one) if keeps_infinity(operation, at) else self.finite(one)
            for at, one in enumerate(arguments)
        ]
        return _OF_NUMBERS[operation](*values)

    def _among(self, subject: Expression, *values: Expression) -> Flags:
        """As in R, a missing cell is among nothing."""
        if isinstance(subject, Condition) and not values:
            return subject.answers(self.frame)[0]
        if type_of(subject) != "text":
            return np.isin(self.finite(subject), [one.value for one in values if isinstance(one, Number)])
        codes, levels = self.texts(subject)
        return np.append(levels.isin([one.text for one in values if isinstance(one, Text)]), False)[codes]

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
