"""Carrying a column's or a level's new name through all that a workspace says about it, and back."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from ..design.terms import PartName
from ..model.spec import Spec
from ..prepare.expressions.notation import term_code
from ..prepare.expressions.tree import nodes
from ..prepare.levels import MergeLevels
from ..table.references import references, relevelled, renamed
from ..table.subset import Condition
from .workspace import SavedModel, Workspace


def with_column_name(workspace: Workspace, old: str, new: str) -> Workspace:
    """Every mention of the column, except in the steps, under its new name."""
    return _retyped(workspace, _apart_from_steps(workspace, lambda bare: renamed(bare, old, new)))


def with_merged_levels(workspace: Workspace, step: MergeLevels, members: Collection[str]) -> Workspace:
    """`members` are the levels that become one.

    A subset, an expression or typed coefficients that tell them apart keep the old names, and so wait.
    """
    if step.name not in members:
        # A coefficient for a level that has gone must not pass to the one that takes its name.
        models = (_without_coefficients(model, step.column, step.name) for model in workspace.all_models)
        workspace = replace(workspace, all_models=tuple(models))
    specs = {model.id: model.spec for model in (*workspace.all_models, *workspace.waiting)}

    def followed(model: SavedModel) -> SavedModel:
        old, spec = specs[model.id], model.spec
        conditions = (
            after if _treats_alike(before, step.column, members) else before
            for before, after in zip(old.subset.conditions, spec.subset.conditions, strict=True)
        )
        spec = replace(spec, subset=replace(spec.subset, conditions=tuple(conditions)))
        if not all(_treats_alike(one, step.column, members) for one in _conditions_in_formula(old)):
            spec = replace(spec, made=old.made)
        if _have_one_coefficient(old, step.column, members):
            return replace(model, spec=replace(spec, coefficients=tuple(dict(spec.coefficients).items())))
        return replace(model, spec=replace(spec, coefficients=old.coefficients, references=old.references))

    changed = _apart_from_steps(workspace, lambda bare: relevelled(bare, step.column, step.level_for))
    return _retyped(workspace, with_each_model(changed, followed))


def with_parted_level(workspace: Workspace, column: str, name: str, members: Sequence[str]) -> Workspace:
    """The merged level `name` is gone. What can name all of its members does, and the rest the first."""

    def parted(model: SavedModel) -> SavedModel:
        spec = model.spec
        conditions = tuple(
            replace(one, values=tuple(new for old in one.values for new in levels_for(one.column, old)))
            for one in spec.subset.conditions
        )
        coefficients = tuple(
            (parts, value) for key, value in spec.coefficients for parts in product(*map(parts_for, key))
        )
        subset = replace(spec.subset, conditions=conditions)
        return replace(model, spec=replace(spec, subset=subset, coefficients=coefficients))

    def levels_for(owner: str, level: str) -> Sequence[str]:
        return members if (owner, level) == (column, name) else [level]

    def parts_for(part: PartName) -> list[PartName]:
        return (
            [replace(part, level=one) for one in levels_for(part.column, part.level)]
            if part.level
            else [part]
        )

    def waiting_for_it(model: SavedModel) -> SavedModel:
        """An expression that named the merged level would mean something else with one member."""
        return replace(model, spec=replace(model.spec, made=made[model.id])) if len(members) > 1 else model

    made = {model.id: model.spec.made for model in (*workspace.all_models, *workspace.waiting)}
    changed = _apart_from_steps(
        with_each_model(workspace, parted),
        lambda bare: relevelled(bare, column, lambda level: levels_for(column, level)[0]),
    )
    return _retyped(workspace, with_each_model(changed, waiting_for_it))


def with_each_model(workspace: Workspace, change: Callable[[SavedModel], SavedModel]) -> Workspace:
    """`change` applied to every model, the waiting ones too."""
    models, waiting = (tuple(map(change, group)) for group in (workspace.all_models, workspace.waiting))
    return replace(workspace, all_models=models, waiting=waiting)


def _apart_from_steps(workspace: Workspace, change: Callable[[Workspace], Workspace]) -> Workspace:
    """Steps, and what they overwrote, keep the names that held at their place in the list."""
    return replace(
        change(replace(workspace, steps=(), waiting_steps=(), overwritten=())),
        steps=workspace.steps,
        waiting_steps=workspace.waiting_steps,
        overwritten=workspace.overwritten,
    )


def _retyped(before: Workspace, workspace: Workspace) -> Workspace:
    """A formula's own columns are named as their expressions now read, and a formula as typed gives way."""
    for step in {step for m in (*workspace.all_models, *workspace.waiting) for step in m.spec.made}:
        if step.into != (name := term_code(step.expression)):
            workspace = _apart_from_steps(workspace, partial(renamed, old=step.into, new=name))
    return with_each_model(workspace, lambda m: replace(m, typed="") if _is_retyped(m, before) else m)


def _conditions_in_formula(spec: Spec) -> list[Condition]:
    return [node for step in spec.made for node in nodes(step.expression) if isinstance(node, Condition)]


def _is_retyped(model: SavedModel, before: Workspace) -> bool:
    earlier = next(one for one in (*before.all_models, *before.waiting) if one.id == model.id)
    return earlier.spec.formula != model.spec.formula


def _without_coefficients(model: SavedModel, column: str, level: str) -> SavedModel:
    kept = tuple(pair for pair in model.spec.coefficients if level not in references(pair[0]).get(column, ()))
    return replace(model, spec=replace(model.spec, coefficients=kept))


def _treats_alike(condition: Condition, column: str, members: Collection[str]) -> bool:
    return condition.column != column or len({level in condition.values for level in members}) < 2


def _have_one_coefficient(spec: Spec, column: str, members: Collection[str]) -> bool:
    for key, value in spec.coefficients:
        if set(references(key).get(column, ())) & set(members):
            for level in members:
                other = tuple(replace(part, level=level) if part.column == column else part for part in key)
                if (spec.coefficient(other) or 0.0) != value:
                    return False
    return True
