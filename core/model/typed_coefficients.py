"""Editing a published model, whose coefficients are typed and not estimated."""

from dataclasses import replace

from ..design.matrix import DesignColumn
from ..errors import InputError, quoted
from ..table.columns import is_number
from ..table.split import Split
from ..table.table import Table
from .fitting import build_problem, divide
from .rules import refuse_impossible
from .spec import Spec


def coefficient_columns(table: Table, spec: Spec, split: Split | None) -> tuple[DesignColumn, ...]:
    """What the model needs a coefficient for, the intercept first."""
    return build_problem(table, spec, divide(table, spec, split)[0]).problem.design.columns


def with_coefficient(spec: Spec, name: str, typed: str) -> Spec:
    """`name` is a design column's. Nothing typed means 0; a paper's typeset minus sign is understood."""
    text = typed.strip().replace("−", "-").replace("–", "-").replace(" ", "") or "0"
    if not is_number(text):
        raise InputError(f"{quoted(typed)} is not a number. Type a coefficient such as -0.25, with a point.")
    edited = replace(spec, coefficients=tuple((dict(spec.coefficients) | {name: float(text)}).items()))
    refuse_impossible(edited)
    return edited
