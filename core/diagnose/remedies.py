"""The remedies that more than one check offers."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from ..design.terms import Term, Variable
from ..errors import listed, quoted
from ..model.editing import with_predictors, with_terms
from ..model.fitted import Model
from ..model.methods import method_named
from ..model.rules import why_impossible
from ..model.spec import Spec
from ..prepare.computed import Compute
from ..prepare.expressions.notation import term_code
from ..prepare.levels import MergeLevels
from ..table.step import LearntStep
from ..table.table import Table
from ..workspace.remedies import Refit


def refit_without_column(spec: Spec, column: str) -> Refit:
    kept = [name for name in spec.predictors if name != column]
    return Refit(f"Refit without {quoted(column)}", f"no {column}", with_predictors(spec, kept))


def without_rows(spec: Spec, row_ids: tuple[int, ...]) -> Refit:
    """The remedy of fitting the model again with these rows excluded."""
    rows = f"row {row_ids[0] + 1}" if len(row_ids) == 1 else f"{len(row_ids)} rows"
    return Refit(
        f"Refit without {rows}", f"without {rows}", replace(spec, subset=spec.subset.without(row_ids))
    )


def by_method(model: Model, name: str) -> tuple[Refit, ...]:
    """Nothing where the method is already in use or does not go with the model's options."""
    spec = replace(model.spec, method=name, penalty=None)
    if model.method.name == name or not model.method.single_score or why_impossible(spec):
        return ()
    label = method_named(name).label
    return (Refit(f"Refit as a {label} model", label, spec),)


def with_variables(spec: Spec, changed: dict[Variable, Variable]) -> Spec:
    """The model with each key of `changed` replaced by its value, in every term."""
    terms: list[Term] = [tuple(changed.get(variable, variable) for variable in term) for term in spec.terms]
    return with_terms(spec, terms)


def with_stand_in(spec: Spec, column: str, stand_in: str) -> Spec:
    """The same model with another column in the place of `column`."""
    renamed = {v: replace(v, column=stand_in) for term in spec.terms for v in term if v.column == column}
    moved = replace(
        spec,
        categorical=tuple(stand_in if name == column else name for name in spec.categorical),
        references=tuple((stand_in if name == column else name, level) for name, level in spec.references),
    )
    return with_variables(moved, renamed)


def pooling_step(table: Table, column: str, pooled: Sequence[str], levels: Collection[str]) -> MergeLevels:
    """Merges the `pooled` among a column's `levels`, in a new column."""
    level = listed(pooled, most=4, last="or")
    level += " (pooled)" * (level in levels)
    return MergeLevels(column, tuple(pooled), level, unused_name(table, f"{column}_pooled"))


def with_pooled(spec: Spec, step: MergeLevels) -> Spec:
    """The model on the step's merged column, with its reference level carried over."""
    spec = with_stand_in(spec, step.column, step.output)
    references = ((c, step.level_for(old) if c == step.output else old) for c, old in spec.references)
    return replace(spec, references=tuple(references))


def is_learnt(table: Table, column: str) -> bool:
    """Such a column is made inside each fit, or by the model's formula, so no fixed step can build on it."""
    return any(
        isinstance(step, LearntStep) or (isinstance(step, Compute) and term_code(step.expression) == column)
        for step in table.steps
        if step.output == column
    )


def unused_name(table: Table, name: str) -> str:
    """`name`, or else the first of `name_2`, `name_3`… that is not a column."""
    numbered = (f"{name}_{number}" for number in range(2, len(table.columns) + 3))
    return next(found for found in (name, *numbered) if found not in table.columns)
