"""The sidebar's summary: the data set, the outcome and its event, the active model and the cutoff."""

from dataclasses import replace
from html import escape
from typing import Any

import streamlit as st

from core.explain.data.outcome import described_level
from core.explain.numbers import cutoff_text
from core.explain.scored_on import prevalence_text
from core.model.methods import method_named
from core.web.markup import helped
from core.workspace.workspace import Workspace

from .runtime import state
from .widgets import bound


def summary(workspace: Workspace) -> None:
    outcome = "not chosen" if workspace.outcome is None else workspace.outcome
    event = workspace.event and described_level(workspace.table, outcome, workspace.event)
    rows_text = f"{len(workspace.table):,}" + (", split" if workspace.split else "")
    real = workspace.prevalence
    has_cutoff = workspace.active is None or method_named(workspace.active.spec.method).has_probability
    facts = {
        "Data": workspace.table.name,
        "Rows": rows_text if workspace.has_data else "not included",
        "Outcome": workspace.table.naming.column(outcome),
        **({} if event is None else {helped("Event", "event"): event}),
        **({} if real is None else {helped("Prevalence", "real_prevalence"): prevalence_text(real)}),
        **({helped("Cutoff", "cutoff"): cutoff_text(workspace.cutoff)} if has_cutoff else {}),
    }
    rows = "".join(
        f'<dt>{name}</dt><dd title="{escape(value)}">{escape(value)}</dd>' for name, value in facts.items()
    )
    st.html(f'<dl class="ll-facts">{rows}</dl>')
    if workspace.active:
        active_model_picker(workspace, "Active model", "sidebar model")


def active_model_picker(workspace: Workspace, label: str, key: str, **options: Any) -> None:
    ids = {model.name: model.id for model in workspace.models}
    bound(
        st.selectbox,
        label,
        workspace.active.name if workspace.active else "",
        lambda name: state.change(lambda now: replace(now, active_id=ids[name])),
        key=key,
        options=list(ids),
        **options,
    )
