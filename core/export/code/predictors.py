"""A model's variables as code: factors, transforms, and the columns of curves and of the design."""

from collections.abc import Iterable

import numpy as np

from ...arrays import Floats
from ...design.coding import Factor, Numeric
from ...design.matrix import DesignColumn
from ...design.splines import to_truncated_powers
from ...design.terms import Variable
from ...errors import InputError, quoted
from ...table.columns import is_number
from .programs import PythonScript, RScript
from .syntax import call, minus, number
from .writer import Writer

_PYTHON_SPLINE = '''
def natural_spline(x, knots, low, high):
    """The B-splines' combinations with no curvature at the ends, and straight beyond them."""
    splines = BSpline([low] * 4 + knots + [high] * 4, np.eye(len(knots) + 4)[:, 1:], 3)
    natural = np.linalg.qr(splines([low, high], nu=2).T, "complete")[0][:, 2:]
    inside = x.clip(low, high)
    return (splines(inside) + (x - inside)[:, None] * splines(inside, nu=1)) @ natural
'''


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
    basis = "on truncated powers" if coding.truncated_powers else "as R's ns makes it"
    writer.say(f"{coding.variable.name}: a natural cubic spline {basis}, with the training rows' knots.")
    x, knots = writer.ref(name), writer.syntax.vector(map(number, coding.knots))
    ends, places = (number(coding.low), number(coding.high)), range(coding.width)
    if isinstance(writer, RScript):
        boundary = f"Boundary.knots = {writer.syntax.vector(ends)}"
        writer.let("basis", call("splines::ns", x, f"knots = {knots}", boundary))
        if coding.truncated_powers:
            writer.let("basis", f"basis %*% {call('rbind', *_to_truncated_powers(writer, coding))}")
        columns = [f"basis[, {at + 1}]" for at in places]
    elif isinstance(writer, PythonScript):
        writer.imports.add("from scipy.interpolate import BSpline")
        writer.define(_PYTHON_SPLINE)
        writer.let("basis", call("natural_spline", f"{x}.to_numpy(float)", knots, *ends))
        if coding.truncated_powers:
            writer.let(
                "basis", f"basis @ np.array({writer.syntax.vector(_to_truncated_powers(writer, coding))})"
            )
        columns = [f"basis[:, {at}]" for at in places]
    else:
        unit = writer.made(f"{name}_unit", f"({x} {minus(coding.low)}) / {number(coding.high - coding.low)}")
        spline = coding.spline
        columns = [_piecewise(writer.ref(unit), spline.starts, cubics) for cubics in spline.cubics]
    return [writer.made(f"{name}_ns{at}", values) for at, values in enumerate(columns, 1)]


def _to_truncated_powers(writer: Writer, coding: Numeric) -> list[str]:
    """The rows of the matrix."""
    change = to_truncated_powers(coding.low, coding.high, coding.knots)
    return [writer.syntax.vector(map(number, row)) for row in change]


def _piecewise(x: str, starts: Floats, cubics: Floats) -> str:
    """One column of a spline, in SQL."""
    pieces = []
    for start, cubic in zip(starts, cubics, strict=True):
        distance = f"({x} {minus(start)})"
        highest, *rest = np.trim_zeros(cubic, "b")[::-1] if cubic.any() else [0]
        total = number(highest)
        for multiple in rest:
            total = f"({total} * {distance}\n      {minus(-multiple)})"
        pieces.append(total)
    cases = (f"WHEN {x} < {number(end)} THEN {piece}" for end, piece in zip(starts[1:], pieces, strict=False))
    return "CASE " + "\n    ".join(cases) + f"\n    ELSE {pieces[-1]} END"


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
