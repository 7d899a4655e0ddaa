"""R's formula notation, parsed and never evaluated.

formulaic and patsy run Python found in a formula, so this small grammar is the product's own.
From loosest to tightest the operators are: + and -, then *, then :, then ^.
"""

import math
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from ..errors import InputError, quoted, unknown_column
from .groups import GroupTerm, second_grouping
from .terms import PLAIN_NAME, Term, Transform, Variable, arranged, backticked

MOST_CHARACTERS = 10_000
MOST_BRACKETS = 50
MOST_TERMS = 5_000
MOST_ORDER = 20

_TOKEN = re.compile(
    rf"`(?P<quoted>(?:[^`\\]|\\.)*)`|(?P<name>{PLAIN_NAME.pattern})"
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)|(?P<symbol>\S)",
    re.DOTALL,
)
_FUNCTIONS = "log(x), sqrt(x), factor(x), I(x^2), poly(x, 2) and ns(x, 3)"

# Terms in order of appearance. The empty set is the intercept.
_Terms = dict[frozenset[Variable], None]


@dataclass(frozen=True)
class _Token:
    kind: str
    text: str
    start: int


@dataclass(frozen=True)
class Formula:
    outcome: str
    terms: tuple[Term, ...]
    groups: GroupTerm | None = None


def parse_formula(text: str, columns: Sequence[str], reserved: Collection[str] = ()) -> Formula:
    """`.` stands for every column but the outcome, the one that groups the rows, and `reserved`."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(f"The formula has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}.")
    found = _Parser(text, columns, reserved).formula()
    # A dot can come before the term that names the groups.
    return _Parser(text, columns, (*reserved, found.groups.column)).formula() if found.groups else found


class _Parser:
    def __init__(self, text: str, columns: Sequence[str], reserved: Collection[str]) -> None:
        self.text, self.reserved = text, reserved
        self.columns = dict.fromkeys(columns)
        self.tokens = [
            _Token(str(found.lastgroup), found[str(found.lastgroup)], found.start())
            for found in _TOKEN.finditer(text)
        ] + [_Token("end", "", len(text))]
        self.at = self.depth = 0
        self.outcome = ""
        self.groups: GroupTerm | None = None
        self.mentioned: dict[Variable, None] = {}

    def formula(self) -> Formula:
        if not any(token.kind == "symbol" and token.text == "~" for token in self.tokens[1:]):
            raise InputError("A formula needs the outcome, then ~, then the predictors: y ~ x1 + x2.")
        self.outcome = self.column()
        self.expect("~")
        terms = [tuple(term) for term in self.sum() if term]
        if self.token.text == "|":
            raise InputError("A random intercept goes between brackets: y ~ x + (1 | group).")
        if self.token.kind != "end":
            raise self.unexpected("+ or another operator")
        if any(variable.column == self.outcome for term in terms for variable in term):
            raise InputError(f"{quoted(self.outcome)} is the outcome, so it cannot also be a predictor.")
        return Formula(self.outcome, arranged(terms, self.mentioned), self.groups)

    def sum(self) -> _Terms:
        terms: _Terms = {}
        adding = not self.accept("-")
        self.accept("+")
        while True:
            part = self.group_term() if adding and not self.depth and self.at_groups() else self.product()
            if adding:
                terms = _limited(terms | part)
            elif frozenset() in part:
                raise _no_intercept()
            else:
                terms = {term: None for term in terms if term not in part}
            adding = self.accept("+")
            if not adding and not self.accept("-"):
                return terms

    def product(self) -> _Terms:
        terms = self.interaction()
        while self.accept("*"):
            right = self.interaction()
            terms = _limited([*terms, *right, *_limited(_crossed(terms, right))])
        return terms

    def interaction(self) -> _Terms:
        terms = self.power()
        while self.accept(":"):
            terms = _limited(_crossed(terms, self.power()))
        return terms

    def power(self) -> _Terms:
        terms = base = self.atom()
        if self.accept("^"):
            for _ in range(self.whole_number("The power after ^") - 1):
                terms = _limited(_crossed(base, terms))
        return terms

    def at_groups(self) -> bool:
        """Whether `strata(`, or a bracket with a bar in it, starts here."""
        if self.token.kind == "name":
            return (self.token.text, self.tokens[self.at + 1].text) == ("strata", "(")
        depth = 0
        for at in range(self.at, len(self.tokens)):
            symbol = self.tokens[at].text if self.tokens[at].kind == "symbol" else ""
            depth += (symbol == "(") - (symbol == ")")
            if depth < 1 or (depth, symbol) == (1, "|"):
                return depth == 1
        return False

    def group_term(self) -> _Terms:
        """It has no coefficient, and so adds no term."""
        if self.accept("("):
            start = self.token.start
            while not self.accept("|"):
                self.at += 1
            varying = self.text[start : self.tokens[self.at - 1].start].strip()
            self.accept("|")
            found = GroupTerm("random_intercept", self.column())
            if varying != "1":
                raise InputError(
                    f"Random slopes, as for {quoted(varying)}, cannot be fitted. Each group can have its "
                    f"own intercept: {found.code}."
                    if varying
                    else f"A random intercept has a 1 before the bar: {found.code}."
                )
        else:
            if error := self.unquoted_name():
                raise error
            self.at += 2
            found = GroupTerm("matched", self.column())
        if any(map(self.accept, ",/:+*")):
            raise second_grouping(found, GroupTerm(found.kind, self.column()))
        self.expect(")")
        if any(map(self.accept, ":*^")):
            raise _groups_not_alone()
        if self.groups not in (None, found):
            raise second_grouping(self.groups or found, found)
        self.groups = found
        return {}

    def atom(self) -> _Terms:
        if self.at_groups():
            raise self.unquoted_name() or _groups_not_alone()
        if self.accept("("):
            self.depth += 1
            if self.depth > MOST_BRACKETS:
                raise InputError(f"The formula's brackets are more than {MOST_BRACKETS} deep.")
            terms = self.sum()
            self.expect(")")
            self.depth -= 1
            return terms
        if self.accept("."):
            others = (c for c in self.columns if c != self.outcome and c not in self.reserved)
            return self.main_effects(map(Variable, others))
        if self.token.kind == "number" and self.token.text in ("0", "1") and not self.unquoted_name():
            if self.number() == 0:
                raise _no_intercept()
            return {frozenset(): None}
        calls = self.token.kind == "name" and self.tokens[self.at + 1].text == "("
        return self.main_effects([self.call() if calls else Variable(self.column())])

    def main_effects(self, variables: Iterable[Variable]) -> _Terms:
        found = dict.fromkeys(variables)
        self.mentioned |= found
        return {frozenset([variable]): None for variable in found}

    def call(self) -> Variable:
        function = self.token.text
        if function not in ("log", "sqrt", "factor", "I", "poly", "ns"):
            raise self.unquoted_name() or InputError(
                f"{quoted(function)} is not a function that a formula can use. It knows {_FUNCTIONS}."
            )
        self.at += 2
        column, order = self.column(), 1.0
        if function == "I":
            self.expect("^")
            order = -self.number() if self.accept("-") else self.number()
        elif function in ("poly", "ns"):
            self.expect(",")
            if self.token.text == ("degree" if function == "poly" else "df"):
                self.at += 1
                self.expect("=")
            order = self.whole_number(f"The number in {function}()")
        self.expect(")")
        return Variable(column, cast(Transform, "power" if function == "I" else function), order)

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


def _crossed(left: _Terms, right: _Terms) -> Iterator[frozenset[Variable]]:
    if len(left) * len(right) > 20 * MOST_TERMS:
        raise _too_many_terms()
    return (first | second for first in left for second in right)


def _limited(terms: Iterable[frozenset[Variable]]) -> _Terms:
    distinct = dict.fromkeys(terms)
    if len(distinct) > MOST_TERMS:
        raise _too_many_terms()
    return distinct


def _too_many_terms() -> InputError:
    return InputError(
        "The formula expands to thousands of terms; a model can have 1,000 coefficients at most."
    )


def _groups_not_alone() -> InputError:
    return InputError(
        "strata(set) and (1 | group) stand alone after a +. They cannot be in an interaction or in "
        "further brackets, or be taken away."
    )


def _no_intercept() -> InputError:
    return InputError("Every model has an intercept: take the “- 1” or “0” out of the formula.")
