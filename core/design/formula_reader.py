"""A formula's tokens, read one at a time, and the errors for those that are out of place."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import InputError, quoted, unknown_column
from ..prepare.expressions.notation import PLAIN_NAME, backticked

MOST_ORDER = 20

_TOKEN = re.compile(
    rf"`(?P<quoted>(?:[^`\\]|\\.)*)`|(?P<name>{PLAIN_NAME.pattern})"
    r"""|(?P<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”)"""
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<symbol>\S)",
    re.DOTALL,
)


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    start: int


class FormulaReader:
    def __init__(self, text: str, columns: Iterable[str]) -> None:
        self.text = text
        self.columns = dict.fromkeys(columns)
        self.tokens = [
            _Token(str(found.lastgroup), found[str(found.lastgroup)], found.start())
            for found in _TOKEN.finditer(text)
        ] + [_Token("end", "", len(text))]
        self.at = 0

    def at_call(self) -> bool:
        following = self.tokens[min(self.at + 1, len(self.tokens) - 1)]
        return self.token.kind == "name" and (following.kind, following.text) == ("symbol", "(")

    def column(self) -> str:
        token = self.token
        if token.kind not in ("name", "quoted"):
            raise self.unexpected("a column's name")
        name = re.sub(r"\\([`\\])", r"\1", token.text) if token.kind == "quoted" else token.text
        if name not in self.columns:
            name = unicodedata.normalize("NFC", name)
        if name not in self.columns:
            raise self.unquoted_name() or unknown_column(name, self.columns)
        self.at += 1
        return name

    def number(self) -> float:
        if self.token.kind != "number" or math.isinf(float(self.token.text)):
            raise self.unexpected("a number")
        self.at += 1
        return float(self.tokens[self.at - 1].text)

    def whole_number(self, what: str) -> int:
        value = self.number()
        if not (value.is_integer() and 1 <= value <= MOST_ORDER):
            raise InputError(f"{what} must be a whole number from 1 to {MOST_ORDER}, not {value:g}.")
        return int(value)

    @property
    def token(self) -> _Token:
        return self.tokens[self.at]

    def accept(self, symbol: str) -> bool:
        found = self.token.kind == "symbol" and self.token.text == symbol
        self.at += found
        return found

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected(quoted(symbol))

    def unexpected(self, wanted: str) -> InputError:
        token = self.token
        if token.kind == "end":
            return InputError(f"The formula ends where {wanted} should follow.")
        if token.text == "`":
            return InputError(f"The backtick at position {token.start + 1} is never closed.")
        previous = self.tokens[max(self.at - 1, 0)]
        return (
            self.unquoted_name()
            or self.unquoted_name(previous)
            or InputError(
                f"The formula has {quoted(token.text)} at position {token.start + 1}, where "
                f"{wanted} should be."
            )
        )

    def unquoted_name(self, token: _Token | None = None) -> InputError | None:
        """The error for a column such as `BMI (kg)` typed without its backticks, if one starts here."""
        token = token or self.token
        typed = [c for c in self.columns if len(c) > len(token.text) and self.text.startswith(c, token.start)]
        if not typed:
            return None
        return InputError(f"Put this column's name between backticks: {backticked(max(typed, key=len))}.")
