"""Which rows a model uses."""

import re
from dataclasses import replace
from typing import Literal

import streamlit as st

from core.errors import InputError, quoted
from core.model.specifying import with_subset
from core.table.subset import Condition, Subset, parse_subset
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..data.forms import Fields
from ..results import profiles
from ..runtime import state
from ..widgets import button, scoped
from .editing import exists, spec_widget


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
        format_func=workspace.table.naming.with_name,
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
