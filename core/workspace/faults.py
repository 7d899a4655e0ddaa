"""Why a table does not suit a model or a split, as far as can be told without fitting."""

from ..design.terms import PartName, columns_of
from ..errors import InputError, quoted, unknown_column
from ..model.editing import factor_columns
from ..model.fitting import divide
from ..model.made_columns import with_made_columns
from ..model.spec import Spec
from ..prepare.expressions.tree import nodes
from ..prepare.fills import FillLevel
from ..prepare.replay import source_columns
from ..table.cases import Cases
from ..table.columns import levels_of
from ..table.references import references
from ..table.split import Split
from ..table.subset import Condition
from ..table.table import Table


def split_fault(table: Table, split: Split | None) -> str:
    """Why the split cannot divide this table; empty if it can."""
    try:
        if split and split.columns:
            split.divide(table, Cases.of_every_row(table))
    except InputError as error:
        return str(error)
    return ""


def absent_column(table: Table, spec: Spec) -> str:
    """A sentence on the first column that the model needs and the table lacks; empty if none."""
    searched = columns_of(spec.search.scope) if spec.search else ()
    needed = source_columns(
        spec.made, (spec.outcome, *spec.predictors, *spec.roles, *searched, *references(spec.subset))
    )
    return next((str(unknown_column(name, table.columns)) for name in needed if name not in table.frame), "")


def model_fault(table: Table, spec: Spec) -> str:
    """Why the table does not suit the model; empty if it does."""
    if fault := absent_column(table, spec):
        return fault
    try:
        for node in (node for step in spec.made_in_use for node in nodes(step.expression)):
            if isinstance(node, Condition) and table.kind(node.column) == "categorical":
                node.check(table.column(node.column))
        table = with_made_columns(table, spec)
    except InputError as error:
        return str(error)
    for variable in (variable for term in spec.terms for variable in term):
        if variable.transform not in ("", "factor", "woe") and table.kind(variable.column) == "categorical":
            return f"{variable.name} needs numbers, but {quoted(variable.column)} is categorical."
    for name, level in spec.references:
        if name in spec.predictors and _is_factor(table, spec, name) and level not in _levels(table, name):
            return f"Its reference level {quoted(level)} is not in {quoted(name)}."
    try:
        divide(table, spec, None)
    except InputError as error:
        return str(error)
    return _coefficient_fault(table, spec)


def _coefficient_fault(table: Table, spec: Spec) -> str:
    """What would make a hand-entered coefficient count for nothing."""
    terms, typed = set(map(frozenset, spec.terms)), references(spec)
    in_use = (key for key, value in spec.coefficients if value and {part.variable for part in key} in terms)
    for part in dict.fromkeys(part for key in in_use for part in key):
        name = part.column
        if _is_of_other_kind(table, spec, part):
            kind = "numbers" if part.level is None else "categories"
            return f"Its coefficients were entered for {quoted(name)} as {kind}."
        levels = set() if part.level is None else _levels(table, name)
        # A level that has gone does no harm, unless another has come that lacks a coefficient.
        if part.level and part.level not in levels and not levels.issubset(typed[name]):
            return f"It has a coefficient for {quoted(part.level)}, which is not in {quoted(name)}."
    return ""


def cannot_occur(table: Table, spec: Spec, part: PartName) -> bool:
    """Whether the table has this column, and it is of another kind or lacks the level."""
    if part.column not in table.frame:
        return False
    if _is_of_other_kind(table, spec, part):
        return True
    return part.level is not None and part.level not in _levels(table, part.column)


def _is_of_other_kind(table: Table, spec: Spec, part: PartName) -> bool:
    is_factor = part.variable.transform == "factor" or table.kind(part.column) == "categorical"
    return (is_factor or part.column in spec.categorical) != (part.level is not None)


def _is_factor(table: Table, spec: Spec, name: str) -> bool:
    return table.kind(name) == "categorical" or name in factor_columns(spec)


def _levels(table: Table, name: str) -> set[str]:
    filled = (step.name for step in table.steps if isinstance(step, FillLevel) and step.output == name)
    return {*levels_of(table.column(name)), *filled}
