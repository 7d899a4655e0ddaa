"""What each operator and function takes. A node is only made here, so every tree makes sense."""

from collections.abc import Mapping, Sequence
from typing import cast

import pandas as pd

from ...errors import InputError, listed, quoted
from ...table.columns import kind_of, level_name, used_levels
from ...table.subset import Condition, Relation
from .notation import name_code, text_code, written
from .tree import (
    ACROSS,
    COMPARISONS,
    MISSING,
    Call,
    Column,
    Expression,
    Number,
    Operation,
    Text,
    columns_in,
    type_of,
)

MOST_PASTED = 20
MOST_DIGITS = 10

_OF_ONE_NUMBER = ("log", "log2", "log10", "exp", "sqrt", "abs", "floor", "ceiling", "scale", "center")
FUNCTIONS = ("ifelse", "is.na", *_OF_ONE_NUMBER, "round", *ACROSS, "paste", "paste0", "I")
# Those that can be given by name, in their order.
ARGUMENT_NAMES = {"ifelse": ("test", "yes", "no"), "round": ("x", "digits"), "log": ("x", "base")}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_TRUTHS = ({"TRUE", "FALSE"}, {"True", "False"}, {"true", "false"})
_LONGEST_QUOTED = 60


def excerpt(text: str) -> str:
    return quoted(text if len(text) <= _LONGEST_QUOTED else f"{text[: _LONGEST_QUOTED - 1]}…")


def column(name: str, frame: pd.DataFrame) -> Expression:
    kind = kind_of(frame[name])
    for truths in _TRUTHS if kind == "categorical" else ():
        if frame[name].cat.categories.isin(truths).any() and truths.issuperset(used_levels(frame[name])):
            return Call("flag", (Condition(name, "=", (max(truths),)),))
    return Column(name, kind)


def operator(symbol: str, operands: tuple[Expression, ...], frame: pd.DataFrame) -> Expression:
    match symbol, operands:
        case "negate", (Number(value),):
            return Number(-value + 0.0)
        case _, (left, right) if symbol in COMPARISONS:
            return _comparison(symbol, left, right, frame)
        case "%%" | "%/%", (_, divisor) if not (_is_whole(divisor) and divisor != Number(0)):
            # With a fraction, no two languages round alike.
            raise InputError(f"{symbol} needs a whole number after it, as in x {symbol} 10.")
    _require_numbers("-" if symbol == "negate" else symbol, operands, frame)
    return Call(cast(Operation, symbol), operands)


def among(subject: Expression, values: Sequence[Expression], frame: pd.DataFrame) -> Expression:
    if MISSING in values:
        raise InputError("c() cannot hold NA. Test for a missing cell with is.na().")
    if not values or not all(isinstance(value, Number | Text) for value in values):
        raise InputError('%in% needs numbers or quoted texts after it, as in c(1, 2) or c("a", "b").')
    if condition := _condition(subject, "=", values, frame):
        return Call("%in%", (condition,))
    for value in values:
        _require_alike(subject, value)
    return Call("%in%", (subject, *values))


def function(
    name: str, given: Sequence[Expression], named: Mapping[str, Expression], frame: pd.DataFrame
) -> Expression:
    if name in ("paste", "paste0"):
        return _paste(name, given, named)
    if name in ACROSS:
        _refuse_names(name, {key: one for key, one in named.items() if (key, one) != ("na.rm", Call("TRUE"))})
        if len(given) < 2:
            raise InputError(
                f"{name}() works across a row, so it needs two or more values, as in {name}(a, b)."
                + " To take off a column's own mean, use center()." * (name == "mean")
            )
        _require_numbers(f"{name}()", given, frame)
        return Call(cast(Operation, name), tuple(given))
    arguments = _in_order(name, given, named)
    if name == "ifelse":
        return _choice(arguments, frame)
    if name not in ("is.na", "I"):
        _require_numbers(f"{name}()", arguments, frame)
    match name, arguments:
        case "I", (inner,):
            return inner
        case "round", (values, *digits) if len(digits) <= 1:
            places = digits[0] if digits else Number(0.0)
            if not _is_whole(places, MOST_DIGITS):
                raise InputError(f"round() takes a whole number of digits, up to {MOST_DIGITS}.")
            return Call("round", (values, places))
        case "log", (values, Number(2 | 10 as base)):
            return Call("log2" if base == 2 else "log10", (values,))
        case "log", (values, base):
            return Call("/", (Call("log", (values,)), Call("log", (base,))))
        case "scale" | "center", (values,) if not columns_in(values):
            raise InputError(f"{name}() needs a column.")
        case _, (_,):
            return Call(cast(Operation, name), arguments)
    raise InputError(f"{name}() takes one value, as in {name}(x), and has {len(arguments)}.")


def _is_whole(node: Expression, largest: float = 2**53) -> bool:
    return isinstance(node, Number) and node.value.is_integer() and abs(node.value) <= largest


def _in_order(
    name: str, given: Sequence[Expression], named: Mapping[str, Expression]
) -> tuple[Expression, ...]:
    order = ARGUMENT_NAMES.get(name, ("x",))
    _refuse_names(name, {key: one for key, one in named.items() if key not in order})
    rest, found = list(given), []
    for at, key in enumerate(order):
        if key in named or rest:
            found.append(named[key] if key in named else rest.pop(0))
        elif any(later in named for later in order[at:]):
            raise InputError(f"{name}() lacks its {quoted(key)}.")
    return (*found, *rest)


def _refuse_names(name: str, unknown: Mapping[str, Expression]) -> None:
    if unknown:
        raise InputError(
            f"{name}() does not take {excerpt(f'{next(iter(unknown))} =')}. To compare, write ==."
        )


def _paste(name: str, parts: Sequence[Expression], named: Mapping[str, Expression]) -> Expression:
    _refuse_names(name, {key: one for key, one in named.items() if (name, key) != ("paste", "sep")})
    separator = named.get("sep", Text(" " if name == "paste" else ""))
    if not isinstance(separator, Text):
        raise InputError('sep needs a text in quotation marks, as in sep = "-".')
    if not 1 <= len(parts) <= MOST_PASTED:
        raise InputError(f"{name}() takes from 1 to {MOST_PASTED} values.")
    return Call("paste", (separator, *parts))


def _choice(arguments: tuple[Expression, ...], frame: pd.DataFrame) -> Expression:
    if len(arguments) != 3:
        raise InputError("ifelse() takes a condition and two results, as in ifelse(age > 60, 1, 0).")
    test, *results = arguments
    _require_numbers("ifelse()", [test], frame)
    if not columns_in(test):
        raise InputError("The condition of ifelse() needs a column.")
    if Text("") in results:
        raise InputError("A level cannot be empty. For a missing cell, write NA.")
    if len({type_of(one) == "text" for one in results if one != MISSING}) > 1:
        raise InputError("The results of ifelse() must both be numbers, or both be text.")
    return Call("ifelse", arguments)


def _comparison(symbol: str, left: Expression, right: Expression, frame: pd.DataFrame) -> Expression:
    if MISSING in (left, right):
        raise InputError("A comparison with NA is always missing. Test for a missing cell with is.na().")
    for subject, value, way in ((left, right, symbol), (right, left, _MIRRORED.get(symbol, symbol))):
        if isinstance(value, Number | Text):
            relation = cast(Relation, "=" if way == "==" else way)
            if condition := _condition(subject, relation, [value], frame):
                return condition
    if symbol in _MIRRORED:
        _require_numbers(symbol, (left, right), frame)
    _require_alike(left, right)
    return Call(cast(Operation, symbol), (left, right))


def _condition(
    subject: Expression, relation: Relation, values: Sequence[Expression], frame: pd.DataFrame
) -> Condition | None:
    """None unless a column itself is compared."""
    is_flag = isinstance(subject, Call) and subject.operation == "flag" and isinstance(values[0], Text)
    if not (isinstance(subject, Column) or is_flag):
        return None
    levels = (one.text if isinstance(one, Text) else level_name(cast(Number, one).value) for one in values)
    condition = Condition(columns_in(subject)[0], relation, tuple(dict.fromkeys(levels)))
    condition.check(frame[condition.column])
    return condition


def _require_alike(left: Expression, right: Expression) -> None:
    if (type_of(left) == "text") != (type_of(right) == "text"):
        both = listed(excerpt(written(one)) for one in (left, right))
        raise InputError(f"{both} cannot be compared, since only one of them is text.")


def _require_numbers(what: str, operands: Sequence[Expression], frame: pd.DataFrame) -> None:
    """As in R, TRUE is 1, and any number but 0 is TRUE."""
    text = next((one for one in operands if type_of(one) == "text"), None)
    if text is None:
        return
    wanted = "a condition" if what in ("&", "|", "!", "ifelse()") else "numbers"
    if isinstance(text, Column):
        example = (
            f"{name_code(text.name)} == {text_code(next(iter(used_levels(frame[text.name])), 'a')[:30])}"
        )
        raise InputError(
            f"{what} needs {wanted}, but {quoted(text.name)} holds categories. Compare it with a level, "
            f"as in {example}, or change its kind."
        )
    hint = " A column's name goes between backticks." * (isinstance(text, Text) and text.text in frame)
    raise InputError(f"{what} needs {wanted}, but {excerpt(written(text))} is text.{hint}")
