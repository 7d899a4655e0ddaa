"""The tabs of figures: every measure, and the main ones by subgroup."""

import streamlit as st

from core.charts.subgroups import subgroup_plot
from core.evaluate.subgroups import MOST_SUBGROUPS, subgroups
from core.explain.evaluation_sheets import measures_sheet
from core.explain.validation_sheets import subgroup_sheet, subgroup_verdict
from core.explain.verdicts import accuracy_verdict
from core.workspace.workspace import Workspace

from .. import results, show
from ..runtime.background import required
from ..runtime.latest import keep_only
from ..widgets import scoped
from .scores import ModelScores, pick_model, pick_rows


def all_measures(workspace: Workspace, scored: ModelScores) -> None:
    answer = st.container()
    scores = scored.scores[pick_model(scored)]
    with answer:
        show.answer(accuracy_verdict(scores, workspace.cutoff))
    show.sheet(measures_sheet(scores, workspace.cutoff))
    show.link("cutoff", "Move the cutoff")


def by_subgroup(workspace: Workspace, scored: ModelScores) -> None:
    table, cutoff = workspace.table, workspace.cutoff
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
            key=scoped("subgroup column"),
            help=show.help_for("subgroup"),
            persist_state="session",
            width=260,
        )
        name = pick_model(scored)
        own = {rows: one for rows, one in scored.scores[name].items() if rows != "external"}
        rows = pick_rows(own, "subgroup rows")
    whole = own[rows]
    if not whole.size:
        show.answer("There are no such rows to divide.")
        return
    subject = scored.fitted[name], rows, column
    keep_only(divided := ("subgroups", subject, whole))
    groups = required(divided, lambda _: subgroups(whole, table, column), "Dividing the rows")
    keep_only(key := ("subgroup sheet", subject, whole, cutoff))
    sheet = required(key, lambda _: subgroup_sheet(groups, whole, column, cutoff), "Scoring the subgroups")
    with answer:
        show.answer(subgroup_verdict(name, groups, column))
    show.chart(subgroup_plot(groups, whole, results.colours(workspace)[name]), "AUC by subgroup")
    show.sheet(sheet)
