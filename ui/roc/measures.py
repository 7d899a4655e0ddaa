"""The controls of the tabs of figures: every measure, and the main ones by subgroup."""

import streamlit as st

from core.evaluate.row_values import why_absent
from core.evaluate.subgroups import MOST_SUBGROUPS
from core.sections.measures import MEASURES
from core.sections.subgroups import SUBGROUPS
from core.table.columns import levels_of
from core.table.table import Table
from core.workspace.workspace import Workspace

from .. import results, sections, show
from ..widgets import scoped
from .scores import ModelScores, pick_model, pick_rows


def all_measures(workspace: Workspace, scored: ModelScores) -> None:
    answer = st.container()
    sections.draw(MEASURES, scored.subject(workspace, pick_model(scored)), answer=answer)
    show.link("cutoff", "Move the cutoff")


def by_subgroup(workspace: Workspace, scored: ModelScores) -> None:
    table = workspace.table
    roles = (workspace.outcome, *(workspace.split.columns if workspace.split else ()))
    profiles = results.profiles(table)
    columns = [
        name
        for name, profile in profiles.items()
        if 2 <= profile.distinct <= MOST_SUBGROUPS and name not in roles
    ]
    if not columns:
        show.answer(
            f"Subgroups need a column with 2 to {MOST_SUBGROUPS} different values, such as site or sex."
        )
        show.link("data", "Cut a column into bands on the Data page")
        return
    answer = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        # Columns of levels come first, and among those the ones with the fewest.
        columns.sort(key=lambda name: (table.kind(name) != "categorical", profiles[name].distinct))
        column = st.selectbox(
            "Subgroups of",
            columns,
            format_func=table.naming.column,
            key=scoped("subgroup column"),
            help=show.help_for("subgroup"),
            persist_state="session",
            width=220,
        )
        name = pick_model(scored)
        view = st.segmented_control(
            "Show",
            ["performance", "fairness"],
            default="performance",
            required=True,
            format_func=str.capitalize,
            key=scoped("subgroup view"),
            label_visibility="collapsed",
            persist_state="session",
            size="small",
        )
        versus = _pick_reference(table, column) if view == "fairness" else ""
        lacking = {rows: why_absent(one, column) for rows, one in scored.scores[name].items()}
        rows = pick_rows(
            {key: one for key, one in scored.scores[name].items() if not lacking[key]}, "subgroup rows"
        )
    chosen = {"rows": rows, "subgroup": column, "versus": versus, "subgroup_view": view}
    sections.draw(SUBGROUPS, scored.subject(workspace, name).selecting(**chosen), answer=answer)
    for why in filter(None, lacking.values()):
        show.note(f"The second file has no subgroups. {why}")


def _pick_reference(table: Table, column: str) -> str:
    return st.selectbox(
        "Compared with",
        ["", *levels_of(table.column(column))],
        format_func=lambda level: table.naming.level(column, level) if level else "The largest",
        key=scoped(f"subgroup reference {column}"),
        help=show.help_for("versus"),
        persist_state="session",
        width=180,
    )
