"""The controls of the tabs of figures: every measure, and the main ones by subgroup."""

import streamlit as st

from core.evaluate.subgroups import MOST_SUBGROUPS
from core.sections.measures import MEASURES
from core.sections.subgroups import SUBGROUPS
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
            width=260,
        )
        name = pick_model(scored)
        own = {rows: one for rows, one in scored.scores[name].items() if rows != "external"}
        rows = pick_rows(own, "subgroup rows")
    subject = scored.subject(workspace, name).selecting(rows=rows, subgroup=column)
    sections.draw(SUBGROUPS, subject, answer=answer)
