"""A model's variables as code: factors, transforms, and the columns of curves and of the design."""

from collections.abc import Iterable

from ...design.coding import Factor, Numeric
from ...design.matrix import DesignColumn
from ...design.terms import Variable
from ...errors import InputError, quoted
from ...table.columns import is_number
from .syntax import minus, number
from .writer import Writer


def has_curve(variable: Variable) -> bool:
    return variable.transform in ("poly", "ns")


def refuse_long_numbers(writer: Writer, column: str, levels: Iterable[str]) -> None:
    """The languages spell a number alike only up to 15 digits."""
    if writer.spelled_numbers and writer.holds[writer.name(column)] == "categorical":
        for level in filter(is_number, levels):
            if level == number(float(level)) != f"{float(level):.15g}":
                raise InputError(
                    f"The level {level} of {quoted(column)} has more digits than code can match. Rename it."
                )


def level_source(writer: Writer, coding: Factor) -> str:
    """The name of the column that holds a factor's levels, as text or numbers."""
    name = writer.name(coding.variable.column)
    refuse_long_numbers(writer, coding.variable.column, coding.levels)
    return writer.as_text(name, writer.fresh(f"{name}_text")) if writer.holds[name] == "date" else name


def number_source(writer: Writer, variable: Variable) -> str:
    name = writer.name(variable.column)
    return name if writer.holds[name] == "numeric" else writer.made(f"{name}_days", writer.as_numbers(name))


def undefined(variable: Variable, x: str, equals: str) -> str:
    """The test for values that the transform does not exist for; empty if there are none."""
    if variable.transform == "power" and variable.order == round(variable.order):
        return equals.format(x=x, value=0) if variable.order < 0 else ""
    if variable.transform == "log" or (variable.transform == "power" and variable.order < 0):
        return f"{x} <= 0"
    return f"{x} < 0" if variable.transform in ("sqrt", "power") else ""


def transformed(writer: Writer, variable: Variable, x: str) -> str:
    syntax = writer.syntax
    forms = {"log": syntax.log, "sqrt": syntax.sqrt, "power": syntax.power}
    return forms.get(variable.transform, "{x}").format(
        x=x, order=repr(float(variable.order)).removesuffix(".0")
    )


def numeric_columns(writer: Writer, coding: Numeric, name: str) -> list[str]:
    """The names of the variable's design columns, made here unless it has no transform."""
    variable = coding.variable
    if variable.transform == "ns":
        return _spline(writer, coding, name)
    if variable.transform == "poly":
        return _polynomial(writer, coding, name)
    if not variable.transform:
        return [name]
    stem = f"{name}_{variable.order:g}" if variable.transform == "power" else f"{variable.transform}_{name}"
    return [writer.made(stem, transformed(writer, variable, writer.ref(name)))]


def _spline(writer: Writer, coding: Numeric, name: str) -> list[str]:
    syntax, span = writer.syntax, coding.high - coding.low
    writer.say(
        f"{coding.variable.name}: a natural cubic spline with the training rows' knots. It is the curve "
        "of R's splines::ns, in the basis of truncated powers."
    )
    unit = writer.made(f"{name}_ns1", f"({writer.ref(name)} {minus(coding.low)}) / {number(span)}")

    def cube(knot: float) -> str:
        beyond = syntax.positive_part.format(x=f"{writer.ref(unit)} - {number(knot)}")
        return syntax.power.format(x=beyond, order=3)

    def bend(knot: float) -> str:
        return f"({cube(knot)} - {cube(1)}) / {number(1 - knot)}"

    *knots, last = [0.0, *((knot - coding.low) / span for knot in coding.knots)]
    if not knots:
        return [unit]
    tail = writer.ref(writer.made(f"{name}_tail", bend(last)))
    return [unit, *(writer.made(f"{name}_ns{at}", f"{bend(k)} - {tail}") for at, k in enumerate(knots, 2))]


def _polynomial(writer: Writer, coding: Numeric, name: str) -> list[str]:
    writer.say(f"{coding.variable.name}: powers that are orthogonal on the training rows, as R's poly makes.")
    lengths = [norm**0.5 for norm in coding.norms]
    names: list[str] = []
    powers = [number(1 / lengths[0])]
    for degree, centre in enumerate(coding.centres):
        values = f"({writer.ref(name)} {minus(centre)}) * {powers[-1]}"
        if degree:
            values += f" - {number(lengths[degree] / lengths[degree - 1])} * {powers[-2]}"
        values = f"({values}) * {number(lengths[degree] / lengths[degree + 1])}"
        names.append(writer.made(f"{name}_poly{degree + 1}", values))
        powers.append(writer.ref(names[-1]))
    return names


def factors_of(writer: Writer, column: DesignColumn, held: dict[Variable, list[str]]) -> list[str]:
    """The expressions whose product is the design column. `held` names each variable's columns."""
    found = []
    for part in column.parts:
        names = held[part.variable]
        if part.is_level:
            level = writer.literals(names[0], [part.suffix])[0]
            found.append(writer.syntax.indicator.format(x=writer.ref(names[0]), value=level))
        else:
            found.append(writer.ref(names[part.index]))
    return found


def weighted_sum(intercept: float, products: Iterable[tuple[float, str]]) -> list[str]:
    """The pieces of a linear predictor, each but the first with its sign."""
    return [number(intercept), *(f"{minus(-slope)} * {product}" for slope, product in products)]
