"""Variables and terms: the parts of a model formula."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Literal

from ..prepare.expressions.notation import backticked as backticked
from ..table.naming import NO_LABELS, Naming
from ..table.references import ColumnName, Level

Transform = Literal["", "log", "sqrt", "factor", "power", "poly", "ns", "woe"]


@dataclass(frozen=True)
class Variable:
    """A column, perhaps transformed. `order` is the power, the degree or the spline's df."""

    column: ColumnName
    transform: Transform = ""
    order: float = 1

    def around(self, name: str) -> str:
        match self.transform:
            case "":
                return name
            case "power":
                return f"I({name}^{self.order:.15g})"
            case "poly" | "ns":
                return f"{self.transform}({name}, {self.order:g})"
            case _:
                return f"{self.transform}({name})"

    @property
    def name(self) -> str:
        """As R prints it, less the backticks."""
        return self.around(self.column)

    @property
    def code(self) -> str:
        """As it is typed in a formula."""
        return self.around(backticked(self.column))


# A main effect is one variable; an interaction is several.
Term = tuple[Variable, ...]


@dataclass(frozen=True)
class PartName:
    """A variable, with one of its levels or, from 1, one piece of its curve."""

    variable: Variable
    level: Level | None = None
    piece: int = 0

    @property
    def column(self) -> str:
        return self.variable.column


# What a coefficient multiplies. The intercept has no parts.
CoefficientName = tuple[PartName, ...]


def term_name(term: Term) -> str:
    return ":".join(variable.name for variable in term)


def term_label(term: Term, naming: Naming = NO_LABELS) -> str:
    """As pages show it."""
    return " × ".join(v.column if v.transform == "factor" else v.name for v in naming.applied(term))


def variables_of(terms: Iterable[Term]) -> tuple[Variable, ...]:
    return tuple(dict.fromkeys(variable for term in terms for variable in term))


def columns_of(terms: Iterable[Term]) -> tuple[str, ...]:
    """The table's columns that the terms use, each once, in order of first use."""
    return tuple(dict.fromkeys(variable.column for term in terms for variable in term))


def arranged(terms: Iterable[Term], first: Iterable[Variable] = ()) -> tuple[Term, ...]:
    """In R's order, without repeats: main effects first, and variables by first mention."""
    by_degree = sorted(terms, key=lambda term: len(set(term)))
    place = {v: at for at, v in enumerate(dict.fromkeys([*first, *variables_of(by_degree)]))}
    return tuple(dict.fromkeys(tuple(sorted(set(term), key=place.__getitem__)) for term in by_degree))


def formula_text(outcome: str, terms: Iterable[Term], made: Collection[str] = ()) -> str:
    """`made` are the columns whose names are the expressions that make them."""
    codes = ((v.name if v.column in made else v.code for v in term) for term in terms)
    right = " + ".join(map(":".join, codes))
    return f"{backticked(outcome)} ~ {right or '1'}"
