"""Editing a published model, whose coefficients are typed and not estimated."""

from contextlib import suppress
from dataclasses import replace

from ..design.matrix import DesignColumn
from ..errors import InputError, quoted
from ..table.columns import is_number
from ..table.split import Split
from ..table.table import Table
from .editing import with_reference
from .fitting import build_problem, divide
from .rules import refuse_impossible
from .spec import Spec


def coefficient_columns(table: Table, spec: Spec, split: Split | None) -> tuple[DesignColumn, ...]:
    """What the model needs a coefficient for, the intercept first."""
    return build_problem(table, spec, divide(table, spec, split)[0]).problem.design.columns


def with_coefficient(spec: Spec, column: DesignColumn, typed: str) -> Spec:
    """Nothing typed means 0; a paper's typeset minus sign is understood."""
    text = typed.strip().replace("−", "-").replace("–", "-").replace(" ", "") or "0"
    if not is_number(text):
        raise InputError(f"{quoted(typed)} is not a number. Type a coefficient such as -0.25, with a point.")
    others = (pair for pair in spec.coefficients if set(pair[0]) != set(column.key))
    edited = replace(spec, coefficients=(*others, (column.key, float(text))))
    # The number means "against this level", whichever level may come first later.
    for part in column.parts:
        if part.reference is not None:
            edited = with_reference(edited, part.variable.column, part.reference)
    refuse_impossible(edited)
    return edited


def with_references_fixed(table: Table, spec: Spec, split: Split | None) -> Spec:
    """Names the reference levels that the coefficients were typed against, so that no step can move them."""
    typed = {part.column for key, _ in spec.coefficients for part in key if part.level is not None}
    if not (unnamed := typed.intersection(spec.predictors).difference(dict(spec.references))):
        return spec
    with suppress(InputError):
        for part in (part for column in coefficient_columns(table, spec, split) for part in column.parts):
            if part.reference is not None and part.variable.column in unnamed:
                spec = with_reference(spec, part.variable.column, part.reference)
    return spec
