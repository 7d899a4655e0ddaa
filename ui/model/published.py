"""Typing in the coefficients of a published model."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from core.design.matrix import DesignColumn
from core.design.terms import Variable
from core.errors import InputError
from core.explain.names import coefficient_label
from core.model.methods import method_named
from core.model.methods.published import PUBLISHED
from core.model.spec import Spec
from core.model.typed_coefficients import coefficient_columns, with_coefficient
from core.table.columns import level_name
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..runtime import inbox, state
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import button
from .editing import spec_widget

_COLUMNS: Topic[Sequence[DesignColumn]] = Topic()


def coefficient_boxes(workspace: Workspace, model: SavedModel) -> None:
    if not method_named(model.spec.method).given:
        return
    table, split, blank = workspace.table, workspace.split, replace(model.spec, coefficients=())
    try:
        columns = when_ready(
            _COLUMNS.key(table, blank, split),
            lambda _: coefficient_columns(table, blank, split),
            "Listing the terms",
            quick_on=table,
        )
    except InputError:
        return  # the page says why, where the results would be
    show.note(
        "Type each coefficient in log-odds, for this file's units. For an odds ratio, type its natural log."
    )
    for column in columns or ():
        _box(model, column)


def _box(model: SavedModel, column: DesignColumn) -> None:
    given = model.spec.coefficient(column.key)
    spec_widget(
        st.text_input,
        show.code(coefficient_label(column)),
        model,
        "" if given is None else level_name(given),
        lambda spec, typed: with_coefficient(spec, column, typed),
        key=f"coefficient {column.name}",
        placeholder="0",
    )


def entry_button() -> None:
    """Adds a model with the active one's predictors, and opens it for typing."""
    workspace = state.current()
    if workspace is None or workspace.outcome is None or workspace.event is None:
        return
    outcome, event = workspace.outcome, workspace.event

    def enter() -> None:
        columns = workspace.active.spec.predictors if workspace.active else ()
        made = workspace.active.spec.made if workspace.active else ()
        spec = Spec(outcome, event, tuple((Variable(c),) for c in columns), PUBLISHED.name, made=made)
        state.change(lambda now: now.add_model(spec, "Published model"))
        inbox.go_to("model")

    button("Enter a published model by hand", enter, help=PUBLISHED.summary)
