"""The grid of variables. Cells are edited freely, and one click makes all of the changes."""

from collections.abc import Hashable, Mapping
from dataclasses import asdict, fields, replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError, counted
from core.explain.data.table_sheets import column_summaries
from core.workspace.undo import Deletion
from core.workspace.variables import KIND_CHOICES, GridRow, losses, variables, with_variables
from core.workspace.workspace import Workspace

from .. import show
from ..results import profiles
from ..rows import some_columns
from ..runtime import pending, state
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import button, scoped

_MOST_SHOWN = 1_000

_SUMMARIES: Topic[dict[str, str]] = Topic()
_FIELDS = [one.name for one in fields(GridRow)]

# By column: what has been typed in its cells, and is not applied yet.
Draft = dict[str, dict[str, str]]


def view(workspace: Workspace) -> None:
    table, found = workspace.table, profiles(workspace.table)
    summaries = when_ready(
        _SUMMARIES.key(table),
        lambda _: column_summaries(table, found),
        "Summarising the columns",
        quick_on=table,
    )
    if summaries is None:
        return
    every = variables(workspace)
    rows = every[some_columns(len(every), _MOST_SHOWN, "variables")]
    # A grid that was out of sight has forgotten its edits, so it starts from the draft.
    key = scoped(f"variables {hash(tuple(rows))} {st.session_state.get(scoped('drafts dropped'), 0)}")
    if key not in st.session_state:
        st.session_state[scoped("variables start")] = _drafted(rows, _draft())
    start: list[GridRow] = st.session_state[scoped("variables start")]
    frame = pd.DataFrame(
        [{**asdict(one), "values": summaries[old.name]} for old, one in zip(rows, start, strict=True)]
    )
    typed = st.data_editor(
        frame,
        key=key,
        hide_index=True,
        disabled=["values"],
        column_config=_columns(),
        height=min(458, 38 + 35 * len(rows)),
        placeholder="",
        alt="The columns, with their names, labels, kinds and missing codes",
    )
    hidden = {one.name for one in every} - {one.name for one in rows}
    draft = {name: cells for name, cells in _draft().items() if name in hidden} | _changes(rows, typed)
    st.session_state[scoped("variables draft")] = draft
    with st.container(horizontal=True, vertical_alignment="center", key="variables-actions"):
        # Always there: the click that ends the typing in the first cell must find it.
        button("Apply changes", _ask, type="primary" if draft else "secondary", disabled=pending.under_way())
        if draft:
            button("Discard", _drop_draft, type="tertiary")
            show.note(f"{counted(len(draft), 'column')} changed, and not applied yet.")
        else:
            show.note("Type in a cell, or paste many. Results show labels, and formulas use names.")
    # Acted on here, where the draft includes whatever was typed just before the click.
    if st.session_state.pop(scoped("variables asked"), False) and draft:
        pending.changing(partial(_applied, draft), _keep, "Changing the columns")
        st.rerun()


def _columns() -> dict[str, Any]:
    text = st.column_config.TextColumn
    return {
        "name": text("Name", width=130, help="Used in formulas, scored files and code."),
        "label": text(
            "Label", width=190, help="Shown in results. A unit may follow a comma, as in: weight, kg"
        ),
        "kind": st.column_config.SelectboxColumn("Kind", width=100, options=KIND_CHOICES, required=True),
        "levels": text("Level labels", width=160, help="Such as: 1 = male; 2 = female"),
        "missing": text("Missing codes", width=125, help="Values that mean missing, such as: 99; -1"),
        "values": text("Values", width=280),
    }


def _draft() -> Draft:
    found: Draft = st.session_state.get(scoped("variables draft"), {})
    return found


def _drafted(rows: list[GridRow], draft: Draft) -> list[GridRow]:
    return [replace(one, **draft.get(one.name, {})) for one in rows]


def _changes(rows: list[GridRow], typed: pd.DataFrame) -> Draft:
    cells: list[Mapping[Hashable, str]] = typed[_FIELDS].fillna("").to_dict("records")  # type: ignore[assignment]
    changed = (
        (one.name, {field: now[field] for field in _FIELDS if now[field] != getattr(one, field)})
        for one, now in zip(rows, cells, strict=True)
    )
    return {name: own for name, own in changed if own}


def _ask() -> None:
    st.session_state[scoped("variables asked")] = True


def _drop_draft() -> None:
    st.session_state.pop(scoped("variables draft"), None)
    st.session_state[scoped("drafts dropped")] = st.session_state.get(scoped("drafts dropped"), 0) + 1


def _applied(draft: Draft, now: Workspace) -> Deletion:
    rows = variables(now)
    edited = {old.name: new for old, new in zip(rows, _drafted(rows, draft), strict=True) if old != new}
    try:
        after = with_variables(now, edited)
    except InputError as error:
        raise InputError(f"Nothing was changed. {error}") from error
    after.table.naming  # noqa: B018 - made here, off the page's thread
    return Deletion(
        now, after, None, f"Changed {counted(len(edited), 'column')}. {losses(now, after)}".strip()
    )


def _keep(change: Deletion) -> None:
    earlier = list(state.deletions())
    pending.replace_workspace(change.after)
    _drop_draft()
    if change.after != change.before:
        st.session_state["deletions"] = [*earlier, change]
