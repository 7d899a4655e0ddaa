"""How an expression is written: names, texts, precedence, and a tree as R would print it."""

import re

from ...table.columns import is_number, level_name
from ...table.subset import Condition
from .tree import COMPARISONS, Call, Column, Expression, Number, Text

PLAIN_NAME = re.compile(r"(?:[^\W\d]|\.(?=[^\W\d]|\.))[\w.]*")
CONSTANTS = ("TRUE", "FALSE", "NA")

# R's order, from loosest to tightest.
PRECEDENCE = {
    **{"|": 1, "&": 2, "!": 3},
    **dict.fromkeys(COMPARISONS, 4),
    **{"+": 5, "-": 5, "*": 6, "/": 6, "%in%": 7, "%%": 7, "%/%": 7, "negate": 8, "^": 9},
}
_ATOM = 10


def backticked(name: str) -> str:
    """A column's name as a formula must spell it."""
    return name if PLAIN_NAME.fullmatch(name) else _enclosed(name, "`")


def name_code(name: str) -> str:
    """A column's name as an expression must spell it."""
    return _enclosed(name, "`") if name in CONSTANTS else backticked(name)


def text_code(text: str) -> str:
    return _enclosed(text, '"')


def value_code(level: str) -> str:
    """A level is in quotation marks unless it is a number as R would print one."""
    return level if is_number(level) and level_name(float(level)) == level else text_code(level)


def _enclosed(text: str, mark: str) -> str:
    return mark + text.replace("\\", "\\\\").replace(mark, f"\\{mark}") + mark


def written(node: Expression, tight: bool = False) -> str:
    """With only the brackets that it needs. `tight` has no spaces around /, as in R's names of terms."""
    return _Writing(tight).of(node)[0]


def term_code(node: Expression) -> str:
    """As a formula spells it, and as R names its term."""
    text = written(node, tight=True)
    is_function = isinstance(node, Call) and node.operation not in (*PRECEDENCE, "flag")
    return text if is_function else f"I({text})"


class _Writing:
    def __init__(self, tight: bool) -> None:
        self.tight = tight

    def of(self, node: Expression) -> tuple[str, int]:
        """The text, and how tightly it holds together."""
        match node:
            case Column(name):
                return name_code(name), _ATOM
            case Number(value):
                return level_name(value), PRECEDENCE["negate"] if value < 0 else _ATOM
            case Text(text):
                return text_code(text), _ATOM
            case Condition(column, relation, values):
                symbol = "==" if relation == "=" else relation
                return f"{name_code(column)} {symbol} {value_code(values[0])}", PRECEDENCE[symbol]
        return self.call(node)

    def within(self, node: Expression, least: int) -> str:
        text, holds = self.of(node)
        return text if holds >= least else f"({text})"

    def each(self, arguments: tuple[Expression, ...]) -> str:
        return ", ".join(self.of(one)[0] for one in arguments)

    def call(self, node: Call) -> tuple[str, int]:
        operation, own = node.operation, PRECEDENCE.get(node.operation, _ATOM)
        match operation, node.arguments:
            case "flag", (Condition(column, _, ("TRUE",)),):
                return name_code(column), own
            case "flag", (condition,):
                return self.of(condition)
            case "%in%", (Condition(column, _, values),):
                return f"{name_code(column)} %in% c({', '.join(map(value_code, values))})", own
            case "%in%", (subject, *values):
                return f"{self.within(subject, own)} %in% c({self.each(tuple(values))})", own
            case "scaled", (values, Number(mean), Number(divisor)):
                less = Call("+" if mean < 0 else "-", (values, Number(abs(float(f"{mean:.10g}")))))
                return self.of(less if divisor == 1 else Call("/", (less, Number(float(f"{divisor:.10g}")))))
            case "paste", (Text(separator), *parts):
                ending = "" if separator == " " else f", sep = {text_code(separator)}"
                return f"paste({self.each(tuple(parts))}{ending})", own
            case "round", (values, Number(0)):
                return f"round({self.of(values)[0]})", own
            case "!" | "negate", (operand,):
                return f"{'!' if operation == '!' else '-'}{self.within(operand, own)}", own
            case _, (left, right) if operation in PRECEDENCE:
                space = "" if operation == "^" or (self.tight and operation in ("/", "%%", "%/%")) else " "
                first = self.within(left, own + (operation == "^" or operation in COMPARISONS))
                return f"{first}{space}{operation}{space}{self.within(right, own + (operation != '^'))}", own
        return f"{operation}({self.each(node.arguments)})" if node.arguments else operation, own
