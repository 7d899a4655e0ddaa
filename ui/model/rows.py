"""Which rows a model uses, and what each counts for."""

import re
from dataclasses import replace
from typing import Literal

import streamlit as st

from core.errors import InputError, quoted
from core.model.methods import method_named
from core.model.spec import Spec
from core.model.specifying import with_subset, with_weighting
from core.table.cases import Weighting
from core.table.sample_design import WeightKind
from core.table.subset import Condition, Subset, parse_subset
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..data.forms import Fields
from ..results import profiles
from ..runtime import state
from ..widgets import bound, button, scoped
from .editing import edit_spec, exists, spec_widget
from .options import column_box

_KINDS: dict[WeightKind, tuple[str, str]] = {
    "frequency": ("Frequencies", "A row stands for that many identical rows"),
    "sampling": ("Sampling weights", "From a survey: a row is one respondent"),
    "trials": ("Trials", "The outcome counts events out of that many"),
}


def weight_kinds(spec: Spec) -> list[WeightKind]:
    """Trials also turn a model of several classes into a logistic model of counts."""
    method, own = method_named(spec.method), spec.weighting and spec.weighting.kind
    offered = {*method.accepts, own, *([] if method.single_score else ["trials"])}
    return [kind for kind in _KINDS if kind in offered]


def weight_pickers(workspace: Workspace, model: SavedModel) -> None:
    """A column waits, unused, until the user has said which kind it is."""
    weighting, waiting = model.spec.weighting, scoped(f"weight column of {model.id}")
    column = weighting.column if weighting else st.session_state.get(waiting)

    def weigh(name: str | None, kind: WeightKind | None) -> None:
        chosen = Weighting(kind, name) if name and kind else None
        st.session_state[waiting] = None if chosen else name
        edit_spec(model, lambda spec: with_weighting(workspace.table, spec, chosen, workspace.event))

    numeric = [p.name for p in profiles(workspace.table).values() if p.kind == "numeric"]
    offered = [name for name in dict.fromkeys([*numeric, column]) if name not in (None, model.spec.outcome)]
    bound(
        column_box,
        "Column of weights or trials",
        column,
        lambda name: weigh(name, None),
        key=f"weights of {model.id}",
        options=offered,
        placeholder="None: every row counts once",
    )
    if column is None:
        return
    bound(
        st.radio,
        "Which kind is it?",
        weighting.kind if weighting else None,
        lambda kind: weigh(column, kind),
        key=f"weight kind of {model.id}",
        options=(kinds := weight_kinds(model.spec)),
        index=None,
        format_func=lambda kind: _KINDS[kind][0],
        captions=[_KINDS[kind][1] for kind in kinds],
    )
    if weighting is None:
        show.note(
            "The kinds give very different standard errors, so the column is not used until you choose."
        )


def subset_pickers(workspace: Workspace, model: SavedModel) -> None:
    subset = model.spec.subset
    if subset.conditions:
        spec_widget(
            st.multiselect,
            "Only rows where",
            model,
            list(subset.conditions),
            lambda spec, kept: with_subset(
                workspace.table, spec, replace(spec.subset, conditions=tuple(kept))
            ),
            options=subset.conditions,
            format_func=Condition.describe,
            select_all=False,
            wrap=True,
        )
    _condition_form(workspace, model)
    spec_widget(
        st.text_input,
        "Leave out row numbers",
        model,
        ", ".join(str(row + 1) for row in subset.excluded),
        lambda spec, typed: with_subset(
            workspace.table, spec, Subset(spec.subset.conditions, _row_ids(workspace, typed))
        ),
        placeholder="Such as 12, 57",
        autocomplete="off",
    )


def _row_ids(workspace: Workspace, typed: str) -> tuple[int, ...]:
    numbers = re.findall(r"[^\s,;]+", typed)
    if not all(number.isdecimal() and len(number) < 13 for number in numbers):
        raise InputError(f"{quoted(typed)} is not a list of row numbers. Write it like this: 12, 57")
    return parse_subset(workspace.table, (), map(int, numbers)).excluded


def _condition_form(workspace: Workspace, model: SavedModel) -> None:
    found, name = profiles(workspace.table), scoped(f"subset column of {model.id}")
    added = st.session_state.get(f"{name} added", 0)
    key = f"{name} {added}"  # a new key empties the form
    # An outcome needs two values left.
    offered = [p.name for p in found.values() if p.distinct > (2 if p.name == model.spec.outcome else 1)]
    column = st.selectbox(
        "Add a condition on",
        offered,
        index=None,
        key=key,
        placeholder="A column",
        help=show.help_for("subset"),
    )
    if column is None:
        return
    condition = Fields(workspace.table, found[column], f"{key} {column}").condition("Keep rows where it")

    def apply(as_copy: bool) -> None:
        def edit(now: Workspace) -> Workspace:
            condition.holds(now.table)  # refuses a value that the column cannot have
            st.session_state[f"{name} added"] = added + 1
            latest = now.model(model.id)
            conditions = tuple(dict.fromkeys([*latest.spec.subset.conditions, condition]))
            narrowed = with_subset(now.table, latest.spec, replace(latest.spec.subset, conditions=conditions))
            if as_copy:
                return now.add_model(narrowed, f"{latest.name}, {condition.describe()}", latest.typed)
            return now.edit_model(model.id, narrowed)

        state.change(edit)

    with st.container(horizontal=True, gap="xsmall"):
        for label, as_copy in (("In a new model", True), ("In this one", False)):
            kind: Literal["primary", "secondary"] = "primary" if as_copy else "secondary"
            button(
                label,
                apply,
                as_copy,
                type=kind,
                size="small",
                disabled=not condition.values,
                key=f"{key} {label}",
                depends_on=exists(model),
            )
