"""From typed text to a tree, by precedence climbing. Every refusal says where in the text it lies."""

import math
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import cast

import pandas as pd

from ...errors import InputError, listed, quoted, unknown_column
from . import checking
from .checking import FUNCTIONS, excerpt
from .notation import CONSTANTS, PLAIN_NAME, PRECEDENCE, name_code
from .tree import COMPARISONS, Call, Expression, Number, Operation, Text, columns_in

MOST_CHARACTERS = 5_000
MOST_DEPTH = 40  # on Windows, pydantic cannot save a tree much deeper

_TOKEN = re.compile(
    r"""\s*(?:`(?P<quoted>(?:[^`\\]|\\.)*)`|"(?P<double>(?:[^"\\]|\\.)*)"|'(?P<single>(?:[^'\\]|\\.)*)'"""
    rf"|“(?P<curly>[^”]*)”|(?P<name>{PLAIN_NAME.pattern})"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|(?P<symbol>%in%|%/%|%%|[<>!=]=|<-|<>|&&|\|\||\*\*|\S)|(?P<end>\Z))",
    re.DOTALL,
)
_TEXTS = ("double", "single", "curly")
# What a word processor makes of an operator, and R's other spelling of a power.
_SAME = {"−": "-", "–": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "**": "^"}
_MEANT = {
    "=": "To compare, write ==.",
    "<-": "For “below a negative number”, put a space after the <.",
    "<>": "For “is not”, write !=.",
    "&&": "For “and”, write &.",
    "and": "For “and”, write &.",
    "||": "For “or”, write |.",
    "or": "For “or”, write |.",
    "in": "For “is one of”, write %in% c(…).",
    ",": "A decimal mark is a point, and thousands have no mark.",
    ";": "Values are parted by commas.",
}


class ExpressionError(InputError):
    """`start` and `end` mark the fault in the text that was parsed."""

    def __init__(self, reason: str, start: int, end: int) -> None:
        super().__init__(f"At position {start + 1}: {reason}")
        self.reason, self.start, self.end = reason, start, end


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    start: int
    end: int


def parse_expression(text: str, frame: pd.DataFrame, start: int = 0) -> Expression:
    """The text from `start` on. `frame` says what each column holds."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The expression has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}.")
    parser = Parser(text, frame, start)
    node = parser.expression()
    if parser.token.kind != "end":
        raise parser.unexpected("an operator, such as +,")
    if not columns_in(node):
        raise InputError("The expression uses no column, so it would be the same in every row.")
    return node


class Parser:
    """Reads no further than it is asked to, so that a formula can hand it a part."""

    def __init__(self, text: str, frame: pd.DataFrame, start: int = 0) -> None:
        self.text, self.frame = text, frame
        self.previous = _Token("end", "", start, start)
        self.token = self._token_at(start)
        self.nesting = 0
        self.depths: dict[int, tuple[Expression, int]] = {}  # by id, with the node, so that no id is reused

    def _token_at(self, place: int) -> _Token:
        found = cast(re.Match[str], _TOKEN.match(self.text, place))
        kind = str(found.lastgroup)
        text, marks = found[kind], kind in ("quoted", *_TEXTS)
        text = re.sub(r"""\\([`"'\\])""", r"\1", text) if marks else _SAME.get(text, text)
        return _Token(kind, text, found.start(kind) - marks, found.end())

    def advance(self) -> _Token:
        self.previous, self.token = self.token, self._token_at(self.token.end)
        return self.previous

    def accept(self, symbol: str) -> bool:
        if found := (self.token.kind, self.token.text) == ("symbol", symbol):
            self.advance()
        return found

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected(quoted(symbol))

    def expression(self, least: int = 0) -> Expression:
        """As far as its operators hold at least that tightly."""
        self.nesting += 1
        start = self.token.start
        if self.nesting > 2 * MOST_DEPTH + 2:  # an operand in brackets counts twice
            raise self._too_deep(start)
        node, compared = self.operand(), False
        while self.token.kind == "symbol" and self.token.text != "!":
            symbol, own = self.token.text, PRECEDENCE.get(self.token.text, -1)
            if own < least:
                break
            if compared and symbol in COMPARISONS:
                raise self._fault("Comparisons cannot be chained. Join them with &, as in x > 1 & x < 5.")
            compared = symbol in COMPARISONS
            self.advance()
            if symbol == "%in%":
                values = self._values()
                with self._placed(start):
                    node = checking.among(node, values, self.frame)
            else:
                right = self.expression(own + (symbol != "^"))
                with self._placed(start):
                    node = checking.operator(symbol, (node, right), self.frame)
            self._measure(node, start)
        self.nesting -= 1
        return node

    def operand(self) -> Expression:
        token = self.token
        if self.accept("("):
            node = self.expression()
            self.expect(")")
            return node
        if token.kind == "symbol" and token.text in ("-", "+", "!"):
            symbol = "!" if self.advance().text == "!" else "negate"
            node = self.expression(PRECEDENCE[symbol])
            with self._placed(token.start):
                signed = checking.operator(symbol, (node,), self.frame)
            return node if token.text == "+" else self._measure(signed, token.start)
        if token.kind == "number":
            if math.isinf(float(token.text)):
                raise self._fault("This number is too large.")
            return Number(float(self.advance().text))
        if token.kind in _TEXTS:
            return Text(unicodedata.normalize("NFC", self.advance().text))
        if token.kind == "name" and self._token_at(token.end).text == "(":
            return self._measure(self._call(), token.start)
        if token.kind == "name" and token.text in CONSTANTS:
            return Call(cast(Operation, self.advance().text))
        return self._column()

    def _column(self) -> Expression:
        if self.token.kind not in ("name", "quoted"):
            raise self.unexpected("a column, a number or a function")
        name = (
            self.token.text
            if self.token.text in self.frame
            else unicodedata.normalize("NFC", self.token.text)
        )
        if name not in self.frame:
            reason = str(unknown_column(name[:100], self.frame.columns))
            if self.previous.text in ("==", "!=") and self.token.kind == "name":
                reason = f"There is no column named {excerpt(name)}. A level goes in quotation marks."
            raise self._unquoted_name(self.token) or self._fault(reason)
        self.advance()
        return checking.column(name, self.frame)

    def _call(self) -> Expression:
        first = self.token
        if first.text not in FUNCTIONS:
            close = get_close_matches(first.text[:100].lower(), FUNCTIONS, n=1, cutoff=0.7)
            known = [name for name in FUNCTIONS if name not in ("I", "paste0")]
            hint = f"Did you mean {close[0]}()?" if close else f"It knows {listed(known, len(known))}."
            reason = f"{excerpt(first.text)} is not a function that an expression can use. {hint}"
            raise self._unquoted_name(first) or self._fault(reason)
        self.advance()
        given, named = self.arguments()
        with self._placed(first.start):
            return checking.function(first.text, given, named, self.frame)

    def arguments(self) -> tuple[list[Expression], dict[str, Expression]]:
        """In brackets: those without a name, and those with one."""
        given: list[Expression] = []
        named: dict[str, Expression] = {}
        self.expect("(")
        while not self.accept(")"):
            if (given or named) and not self.accept(","):
                raise self.unexpected("“,” or “)”")
            if self.token.kind == "name" and self._token_at(self.token.end).text == "=":
                if self.token.text in named:
                    raise self._fault(f"{excerpt(self.token.text)} is given twice. To compare, write ==.")
                name, _ = self.advance().text, self.advance()
                named[name] = self.expression()
            else:
                given.append(self.expression())
        return given, named

    def _values(self) -> list[Expression]:
        if (self.token.kind, self.token.text) != ("name", "c"):
            return [self.expression(PRECEDENCE["%in%"] + 1)]
        self.advance()
        given, named = self.arguments()
        return [*given, *named.values()]

    def _measure(self, node: Expression, start: int) -> Expression:
        if self._depth(node) > MOST_DEPTH:
            raise self._too_deep(start)
        return node

    def _depth(self, node: Expression) -> int:
        if not isinstance(node, Call):
            return 0
        if id(node) not in self.depths:
            self.depths[id(node)] = node, 1 + max(map(self._depth, node.arguments), default=0)
        return self.depths[id(node)][1]

    def _too_deep(self, start: int) -> ExpressionError:
        reason = (
            f"The expression is more than {MOST_DEPTH} operations deep. Make it in several steps, or use "
            "sum() for a long sum."
        )
        return ExpressionError(reason, start, self.token.end)

    @contextmanager
    def _placed(self, start: int) -> Iterator[None]:
        """Points a refusal at all that was read since `start`."""
        try:
            yield
        except InputError as error:
            raise ExpressionError(str(error), start, self.previous.end) from None

    def _fault(self, reason: str) -> ExpressionError:
        return ExpressionError(reason, self.token.start, self.token.end)

    def unexpected(self, wanted: str) -> ExpressionError:
        token = self.token
        if token.kind == "end":
            return self._fault(f"The expression ends where {wanted} should follow.")
        if token.kind == "symbol" and token.text in "`\"'“":
            return self._fault(
                f"This {'backtick' if token.text == '`' else 'quotation mark'} is never closed."
            )
        meant = _MEANT.get(token.text.lower(), "")
        if token.text == "," and self.previous.kind != "number":
            meant = ""
        return (
            self._unquoted_name(token)
            or self._unquoted_name(self.previous)
            or self._fault(f"Found {excerpt(token.text)} where {wanted} should be. {meant}".strip())
        )

    def _unquoted_name(self, token: _Token) -> ExpressionError | None:
        """The error for a column such as `BMI (kg)` typed without its backticks, if one starts here."""
        typed = (name for name in self.frame.columns if self.text.startswith(name, token.start))
        if len(name := max(typed, key=len, default="")) <= len(token.text) or name_code(name) == name:
            return None
        reason = f"Put this column's name between backticks: {name_code(name)}."
        return ExpressionError(reason, token.start, token.start + len(name))
