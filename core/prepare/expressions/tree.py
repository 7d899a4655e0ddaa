"""An expression as a frozen value, which pandas, the exported code and the calculator all work from."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from ...table.columns import Kind, is_number, level_name
from ...table.references import ColumnName
from ...table.subset import Condition

Type = Literal["number", "logical", "text"]

Operation = Literal[
    "+", "-", "*", "/", "^", "%%", "%/%", "negate",
    "==", "!=", "<", "<=", ">", ">=", "&", "|", "!", "%in%", "is.na", "ifelse",
    "log", "log2", "log10", "exp", "sqrt", "abs", "round", "floor", "ceiling",
    "mean", "sum", "min", "max", "paste", "scale", "center",
    "TRUE", "FALSE", "NA",
    "flag",  # a column of TRUE and FALSE, as the condition that it is TRUE
    "scaled",  # what scale and center learn: the values, their mean and the divisor
]  # fmt: skip

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
ACROSS = ("mean", "sum", "min", "max")
_LOGICAL = {*COMPARISONS, "&", "|", "!", "%in%", "is.na", "TRUE", "FALSE", "NA", "flag"}
# An infinity that goes into one of these comes out as no number, so it need only be dropped later.
_KEEP_INFINITY = ("+", "-", "*", "negate")
# What each operation takes, if not one number. A letter is an argument: a number or logical (n), a text (t),
# either as written (N, T), a condition (c) or NA (?).
_SHAPES = {
    **dict.fromkeys(("+", "-", "*", "/", "^", "&", "|", "<", "<=", ">", ">="), "[nN?c]{2}"),
    **dict.fromkeys(("==", "!="), "[nN?c]{2}|[tT]{2}"),
    **dict.fromkeys(("%%", "%/%", "round"), "[nN?c]N"),
    **dict.fromkeys(ACROSS, "[nN?c]{2,}"),
    **dict.fromkeys(("TRUE", "FALSE", "NA"), ""),
    "%in%": "c|[nN?c]N+|[tT]T+",
    "is.na": r"[\w?]",
    "ifelse": "[nc]([nN?c]{2}|[tT?]{2})",
    "paste": r"T[\w?]+",
    "flag": "c",
    "scaled": "[nc]NN",
}


@dataclass(frozen=True)
class Column:
    name: ColumnName
    holds: Kind = "numeric"  # in the table. New rows may hold it as any kind.


@dataclass(frozen=True)
class Number:
    value: float


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Call:
    """An operator or a function. `paste` takes its separator first, and `round` its digits last.

    `%in%` takes either a condition alone, or what is looked up and then each value.
    """

    operation: Operation
    arguments: tuple["Expression", ...] = ()

    def __post_init__(self) -> None:
        """The parser makes no other, but a project file may have been damaged."""
        shape = "".join(map(_letter, self.arguments))
        if not re.fullmatch(_SHAPES.get(self.operation, "[nN?c]"), shape):
            raise ValueError(f"{self.operation} cannot take these arguments")


# A column compared with written values is the same `Condition` as in a filter, so its levels are declared.
Expression = Column | Number | Text | Condition | Call


def _letter(node: Expression) -> str:
    if isinstance(node, Condition):
        return "c" if node.values else "-"
    if isinstance(node, Number | Text):
        return "N" if isinstance(node, Number) else "T"
    return "?" if node == MISSING else "t" if type_of(node) == "text" else "n"


MISSING = Call("NA")


def type_of(node: Expression) -> Type:
    """A date is a number of days."""
    match node:
        case Column(holds="categorical") | Text() | Call("paste"):
            return "text"
        case Call("ifelse", (_, yes, no)):
            types = {type_of(yes), type_of(no)}
            return "text" if "text" in types else "number" if "number" in types else "logical"
        case Call(operation):
            return "logical" if operation in _LOGICAL else "number"
    return "logical" if isinstance(node, Condition) else "number"


def nodes(node: Expression) -> Iterator[Expression]:
    """The node and all below it, from left to right."""
    waiting = [node]
    while waiting:
        yield (one := waiting.pop())
        if isinstance(one, Call):
            waiting += reversed(one.arguments)


def columns_in(node: Expression) -> tuple[str, ...]:
    found = (one for one in nodes(node) if isinstance(one, Column | Condition))
    return tuple(dict.fromkeys(one.name if isinstance(one, Column) else one.column for one in found))


def uses(node: Expression, *operations: Operation) -> bool:
    return any(isinstance(one, Call) and one.operation in operations for one in nodes(node))


def rewritten(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """With `change` applied to every node, the innermost first."""
    if isinstance(node, Call):
        node = replace(node, arguments=tuple(rewritten(one, change) for one in node.arguments))
    return change(node)


def with_numbers(node: Expression, sizes: Mapping[float, float]) -> Expression:
    """With each written number whose size is a key given the other size."""

    def other(value: float) -> float:
        return math.copysign(sizes.get(abs(value), value), value)

    def level(text: str) -> str:
        return level_name(other(float(text))) if is_number(text) and abs(float(text)) in sizes else text

    def changed(one: Expression) -> Expression:
        if isinstance(one, Condition):
            return replace(one, values=tuple(map(level, one.values)))
        return Number(other(one.value)) if isinstance(one, Number) else one

    return rewritten(node, changed)


def keeps_infinity(operation: Operation, place: int) -> bool:
    """Whether an infinite argument in that place can only give an infinite or missing result."""
    return operation in _KEEP_INFINITY or (operation, place) == ("/", 0)


def may_be_infinite(node: Expression) -> bool:
    """Of a node whose own arguments are finite or missing."""
    bounded = ("ifelse", "abs", "floor", "ceiling", "min", "max")
    return isinstance(node, Call) and type_of(node) == "number" and node.operation not in bounded
