"""A computed column as code. This walks the tree; each language's own file spells the operations."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import InputError, quoted
from ...prepare.expressions.evaluation import constant, constant_text
from ...prepare.expressions.tree import (
    COMPARISONS,
    Call,
    Column,
    Expression,
    Number,
    Text,
    columns_in,
    keeps_infinity,
    may_be_infinite,
    type_of,
)
from ...table.subset import Condition
from .writer import Writer

WHOLE = 10


class Snippet(NamedTuple):
    text: str
    holds: int = WHOLE  # how tightly, in the terms of `PRECEDENCE`

    def within(self, least: int = WHOLE) -> str:
        return self.text if self.holds >= least else f"({self.text})"


class Spelling(ABC):
    """What has no column is worked out here, so every operation that is spelled has a column in it."""

    no_number: str
    no_text: str

    def __init__(self, writer: Writer) -> None:
        self.writer = writer

    def write(self, into: str, node: Expression) -> None:
        if type_of(node) == "number":
            self.writer.assign(into, self.finite(node).text)
        else:
            self.writer.assign(into, self.texts(node).text, "categorical")

    def finite(self, node: Expression) -> Snippet:
        code = self.numbers(node)
        return self.defined(code) if may_be_infinite(node) and columns_in(node) else code

    def numbers(self, node: Expression) -> Snippet:
        if not columns_in(node):
            value = constant(node)
            return (
                Snippet(self.no_number)
                if value is None
                else Snippet(self.literal(value), WHOLE * (value >= 0))
            )
        if isinstance(node, Column):
            return self.column(self.writer.name(node.name))
        if isinstance(node, Condition):
            return self._condition(node)
        assert isinstance(node, Call)
        return self._call(node)

    def _call(self, node: Call) -> Snippet:
        operation, arguments = node.operation, node.arguments
        match operation, arguments:
            case "flag", (condition,):
                return self.numbers(condition)
            case "%in%", (Condition(column, _, levels),):
                return self.counted(self.writer.among(self.writer.name(column), levels))
            case "%in%", (subject, *values):
                listing = self.writer.syntax.vector(self._values(one).text for one in values)
                return self.counted(
                    self.writer.syntax.among.format(x=self._values(subject).within(), values=listing)
                )
            case "%/%", _:
                return self.numbers(Call("floor", (Call("/", arguments),)))
            case "%%", (x, divisor):
                return self.remainder(self.finite(x), self.numbers(divisor))
            case "scaled", (x, Number(mean), divisor):
                less = Call("+" if mean < 0 else "-", (x, Number(abs(mean))))
                return self.numbers(less if divisor == Number(1) else Call("/", (less, divisor)))
        if operation in COMPARISONS:
            return self.compared(operation, *map(self._values, arguments))
        codes = [
            self.numbers(one) if keeps_infinity(operation, at) else self._values(one)
            for at, one in enumerate(arguments)
        ]
        return self.operation(node, codes)

    def _values(self, node: Expression) -> Snippet:
        return self.texts(node) if type_of(node) == "text" else self.finite(node)

    def _condition(self, condition: Condition) -> Snippet:
        name = self.writer.name(condition.column)
        if not (literals := self.writer.literals(name, condition.values)):
            raise InputError(
                f"Code cannot ask whether {quoted(condition.describe())}. Change the column's kind."
            )
        symbol = "==" if condition.relation == "=" else condition.relation
        return self.compared(symbol, Snippet(self.writer.ref(name)), Snippet(literals[0]))

    def texts(self, node: Expression) -> Snippet:
        writer = self.writer
        if not columns_in(node):
            text = constant_text(node)
            return Snippet(self.no_text if text is None else writer.syntax.text(text))
        match node:
            case Column(column, "categorical" | "date"):
                name = writer.name(column)
                is_text = writer.holds[name] == "categorical"
                return Snippet(
                    writer.ref(name if is_text else writer.as_text(name, writer.fresh(f"{name}_text")))
                )
            case Call("paste", (Text(separator), *parts)):
                return self.pasted(writer.syntax.text(separator), [self.texts(part) for part in parts])
            case Call("ifelse", (test, yes, no)) if type_of(node) == "text":
                return self.chosen_text(self.finite(test), self.texts(yes), self.texts(no))
        return (self.truth_as_text if type_of(node) == "logical" else self.number_as_text)(self.finite(node))

    @abstractmethod
    def literal(self, value: float) -> str: ...

    @abstractmethod
    def column(self, name: str) -> Snippet:
        """As floating-point numbers."""

    @abstractmethod
    def defined(self, x: Snippet) -> Snippet:
        """Missing where it is not finite."""

    @abstractmethod
    def counted(self, test: str) -> Snippet:
        """The language's own test, as a logical that is never missing."""

    @abstractmethod
    def compared(self, symbol: str, left: Snippet, right: Snippet) -> Snippet: ...

    @abstractmethod
    def remainder(self, x: Snippet, divisor: Snippet) -> Snippet: ...

    @abstractmethod
    def operation(self, node: Call, arguments: Sequence[Snippet]) -> Snippet: ...

    @abstractmethod
    def pasted(self, separator: str, parts: Sequence[Snippet]) -> Snippet: ...

    @abstractmethod
    def chosen_text(self, test: Snippet, yes: Snippet, no: Snippet) -> Snippet: ...

    @abstractmethod
    def truth_as_text(self, x: Snippet) -> Snippet: ...

    @abstractmethod
    def number_as_text(self, x: Snippet) -> Snippet: ...
