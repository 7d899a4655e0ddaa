"""R's formula notation, parsed and never evaluated.

formulaic and patsy run Python found in a formula, so this small grammar is the product's own.
From loosest to tightest the operators are: + and -, then *, then :, then ^.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import cast

import pandas as pd

from ..errors import InputError, quoted
from ..prepare.computed import Compute
from ..prepare.expressions.checking import FUNCTIONS
from ..prepare.expressions.notation import term_code
from ..prepare.expressions.parsing import Parser
from ..prepare.expressions.tree import Call, Column, Expression, columns_in, type_of
from .expansion import Expansion, TermSet, too_many_terms
from .formula_reader import FormulaReader
from .groups import GroupTerm, second_grouping
from .matrix import MOST_COEFFICIENTS
from .terms import Term, Transform, Variable, arranged, columns_of

MOST_CHARACTERS = 10_000
MOST_BRACKETS = 50

_FUNCTIONS = (
    "log(x), sqrt(x), scale(x), factor(x), poly(x, 2), ns(x, 3), woe(x) and any expression inside I()"
)


@dataclass(frozen=True)
class Formula:
    outcome: str
    terms: tuple[Term, ...]
    groups: GroupTerm | None = None
    made: tuple[Compute, ...] = ()  # a column for each expression in it, named as that is written
    trials: str | None = None  # the column that cbind() gives


def parse_formula(
    text: str, columns: pd.DataFrame | Sequence[str], reserved: Collection[str] = ()
) -> Formula:
    """`.` stands for every column but the outcome, the one that groups the rows, and `reserved`.

    An expression needs to know what its columns hold. Names alone are taken to hold numbers.
    """
    if len(text) > MOST_CHARACTERS:
        raise InputError(
            f"The formula has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}. "
            "A dot stands for every column, so y ~ . - x is all of them but x."
        )
    frame = columns if isinstance(columns, pd.DataFrame) else pd.DataFrame(columns=list(columns), dtype=float)
    found = _Parser(text, frame, reserved).formula()
    # A dot can come before the term that names the groups.
    return _Parser(text, frame, (*reserved, found.groups.column)).formula() if found.groups else found


class _Parser(FormulaReader):
    def __init__(self, text: str, frame: pd.DataFrame, reserved: Collection[str]) -> None:
        super().__init__(text, frame.columns)
        self.frame, self.reserved = frame, reserved
        self.depth = 0
        self.outcome = ""
        self.groups: GroupTerm | None = None
        self.mentioned: dict[Variable, None] = {}
        self.made: dict[str, Compute] = {}
        self.trials: str | None = None
        self.expansion = Expansion(any((t.kind, t.text) == ("symbol", "-") for t in self.tokens))

    def formula(self) -> Formula:
        if not any(token.kind == "symbol" and token.text == "~" for token in self.tokens[1:]):
            raise InputError("A formula needs the outcome, then ~, then the predictors: y ~ x1 + x2.")
        self.outcome = self.counts() if self.at_call() and self.token.text == "cbind" else self.column()
        self.expect("~")
        terms = [tuple(term) for term in self.sum() if term]
        if self.token.text == "|":
            raise InputError("A random intercept goes between brackets: y ~ x + (1 | group).")
        if self.token.kind != "end":
            raise self.unexpected("+ or another operator")
        # With main effects alone, the design can say more: which factor has too many levels, say.
        if len(terms) >= MOST_COEFFICIENTS and any(len(term) > 1 for term in terms):
            raise too_many_terms(f"{len(terms):,}")
        predictors = set(columns_of(terms))
        read = (name for step in self.made.values() if step.into in predictors for name in step.inputs)
        if self.outcome in (*predictors, *read):
            raise InputError(f"{quoted(self.outcome)} is the outcome, so it cannot also be a predictor.")
        made = tuple(step for name, step in self.made.items() if name in predictors or name == self.trials)
        return Formula(self.outcome, arranged(terms, self.mentioned), self.groups, made, self.trials)

    def sum(self) -> TermSet:
        terms: TermSet = {}
        adding = not self.accept("-")
        self.accept("+")
        while True:
            part = self.group_term() if adding and not self.depth and self.at_groups() else self.product()
            self.expansion.spend(len(part))
            if adding:
                terms |= part
            elif frozenset() in part:
                raise _no_intercept()
            else:
                for term in part:
                    terms.pop(term, None)
            adding = self.accept("+")
            if not adding and not self.accept("-"):
                return terms

    def product(self) -> TermSet:
        terms = self.interaction()
        while self.accept("*"):
            right = self.interaction()
            terms = terms | right | self.expansion.crossed(terms, right)
        return terms

    def interaction(self) -> TermSet:
        terms = self.power()
        while self.accept(":"):
            terms = self.expansion.crossed(terms, self.power())
        return terms

    def power(self) -> TermSet:
        base = self.atom()
        if not self.accept("^"):
            return base
        return self.expansion.power(base, self.whole_number("The power after ^"))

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

    def group_term(self) -> TermSet:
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

    def atom(self) -> TermSet:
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
        return self.main_effects([self.call() if self.at_call() else Variable(self.column())])

    def main_effects(self, variables: Iterable[Variable]) -> TermSet:
        found = dict.fromkeys(variables)
        self.expansion.spend(len(found))
        self.mentioned |= found
        return {frozenset([variable]): None for variable in found}

    def call(self) -> Variable:
        function = self.token.text
        if error := self.unquoted_name():
            raise error
        if function in FUNCTIONS and not self.at_transform():
            return Variable(self.computed())
        if function not in ("log", "sqrt", "factor", "I", "poly", "ns", "woe"):
            raise InputError(
                f"{quoted(function)} is not a function that a formula can use. It knows {_FUNCTIONS}."
            )
        self.at += 2
        column, order = self.computed() if self.at_call() else self.column(), 1.0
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

    def at_transform(self) -> bool:
        """Whether log(x), sqrt(x) or I(x^2) starts here. Those need no column of their own."""
        ahead = self.tokens[self.at + 2 : self.at + 7]
        shape = " ".join(token.text if token.kind == "symbol" else token.kind for token in ahead)
        power = r" \^ (- )?number" * (self.token.text == "I")
        return self.token.text in ("log", "sqrt", "I") and bool(re.match(rf"(name|quoted){power} \)", shape))

    def computed(self) -> str:
        """The name of the column that the call here makes."""
        start, parser = self.token.start, Parser(self.text, self.frame, self.token.start)
        expression = parser.operand()
        self.resume_after(parser)
        if not columns_in(expression):
            raise InputError(f"{quoted(self.text[start : parser.previous.end])} uses no column.")
        return self.make(expression)

    def make(self, expression: Expression) -> str:
        name = term_code(expression)
        self.made[name] = Compute(name, expression)
        return name

    def resume_after(self, parser: Parser) -> None:
        while self.token.start < parser.previous.end:
            self.at += 1

    def counts(self) -> str:
        """`cbind(events, failures)`, as R spells trials. Gives the column of events."""
        parser = Parser(self.text, self.frame, self.tokens[self.at + 1].start)
        given, by_name = parser.arguments()
        self.resume_after(parser)
        match [*given, *by_name.values()]:
            case [Column(events, "numeric") as first, failures] if type_of(failures) == "number":
                self.reserved = (*self.reserved, *columns_in(failures))
                match failures:
                    case Call("-", (Column(total, "numeric"), subtracted)) if subtracted == first:
                        self.trials = total
                    case _:
                        self.trials = self.make(Call("+", (first, failures)))
                return events
        raise InputError(
            "cbind() takes a column that counts the events, and then the count of the others, as in "
            "cbind(ill, well) or cbind(ill, total - ill)."
        )


def _groups_not_alone() -> InputError:
    return InputError(
        "strata(set) and (1 | group) stand alone after a +. They cannot be in an interaction or in "
        "further brackets, or be taken away."
    )


def _no_intercept() -> InputError:
    return InputError("Every model has an intercept: take the “- 1” or “0” out of the formula.")
