"""The tabs of the Explore page."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeVar

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.charts import explore as charts
from core.explain.data import explore_sheets as sheets
from core.explain.sheet import Sheet
from core.explore.correlations import MOST_COLUMNS, correlations
from core.explore.rates import Groups, groups_of
from core.explore.summary import MissingPattern, missing_patterns
from core.explore.view import View, view_of
from core.jobs import Progress
from core.sections.baseline import BASELINE
from core.table.naming import Naming
from core.workspace.predictors import fair_predictors
from core.workspace.workspace import Workspace

from .. import sections, show
from ..results import profiles
from ..rewording import worded
from ..runtime.background import required
from ..runtime.cache import Topic
from ..widgets import scoped

Result = TypeVar("Result")

_MOST_SUMMARISED = 200

_VIEW: Topic[View] = Topic()
_GROUPS: Topic[Groups] = Topic()
_SPREAD: Topic[tuple[go.Figure, go.Figure]] = Topic()
_SUMMARY: Topic[list[Sheet]] = Topic()
_CORRELATIONS: Topic[pd.DataFrame] = Topic()
_MISSING: Topic[tuple[str, list[MissingPattern]]] = Topic()


def _computed(work: Callable[[Progress], Result], topic: Topic[Result], *inputs: Hashable) -> Result:
    return required(topic.key(*inputs), work, "Summarising")


def _view(workspace: Workspace) -> View:
    """Draws the switch between training rows and all rows, where there is a split."""
    table, outcome, split = workspace.table, workspace.outcome, workspace.split
    if outcome is None:
        show.dead_end("This view needs an outcome.", "data", "Choose or make one on the Data page")
    reason = "Choosing predictors with the test rows in sight makes the test results too good."
    if split and st.toggle(
        "Include test rows", key=scoped("explore all"), help=reason, persist_state="session"
    ):
        split = None
    design = workspace.design.in_force
    chosen = (
        table,
        outcome,
        workspace.event,
        design.weighting_of(table, outcome),
        split,
        design.group,
        design.strata,
    )
    return _computed(lambda _: view_of(*chosen), _VIEW, *chosen)


def _predictors(workspace: Workspace) -> list[str]:
    roles = workspace.active.spec.roles if workspace.active else ()
    return [name for name in fair_predictors(workspace, profiles(workspace.table)) if name not in roles]


def _some_columns(
    naming: Naming, label: str, offered: list[str], usual: list[str], most: int
) -> tuple[str, ...]:
    with st.popover("Columns"):
        key = scoped(f"{label} {hash((*offered, *usual))}")
        chosen = st.multiselect(
            label,
            offered,
            usual[:most],
            max_selections=most,
            format_func=naming.column,
            key=key,
            width=480,
            wrap=True,
            persist_state="session",
        )
    if len(usual) > most:
        show.note(f"Up to {most} of {len(offered):,} columns are shown at a time.")
    return tuple(chosen)


def by_outcome(workspace: Workspace) -> None:
    table, found = workspace.table, profiles(workspace.table)
    others = (
        name
        for name, profile in found.items()
        if name != workspace.outcome and profile.distinct and profile.kind != "date"
    )
    names = list(dict.fromkeys([*_predictors(workspace), *others]))
    if not names:
        show.answer("There is no other column to set against the outcome.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Column",
            names,
            format_func=table.naming.full,
            key=scoped("explored"),
            width=340,
            persist_state="session",
        )
        numeric = table.kind(name) == "numeric" and found[name].distinct > 2
        bins = (
            st.number_input(
                "Bins",
                2,
                30,
                10 if len(table) >= 300 else 5,
                key=scoped("bins"),
                width=130,
                persist_state="session",
            )
            if numeric
            else 10
        )
        view, event = _view(workspace), 1
        if len(classes := view.class_names) > 2:
            event = st.selectbox(
                "Rate of", range(len(classes)), len(classes) - 1, classes.__getitem__, width=220
            )
    groups = _computed(lambda _: groups_of(view, name, bins), _GROUPS, view, name, bins)
    groups = sheets.labelled_groups(groups, table.naming, name)
    show.answer(sheets.rate_verdict(view, name, groups, event))
    if numeric:
        _number_charts(view, name, groups, event)
    else:
        show.chart(charts.rate_chart(view, name, groups, event), "Event rate by level", _rows(view))
    show.sheet(worded(sheets.rate_sheet(view, name, groups, event)))


def _rows(view: View) -> str:
    return f"{view.table.name}: {view.rows}."


def _number_charts(view: View, name: str, groups: Groups, event: int) -> None:
    box, density = _computed(
        lambda _: (charts.box_chart(view, name), charts.density_chart(view, name)), _SPREAD, view, name
    )
    rate, logit = st.columns(2, gap="medium")
    with rate:
        show.chart(charts.rate_chart(view, name, groups, event), "Event rate by bin", _rows(view))
        show.note(f"From {view.rows}, with 95% intervals. Dotted: the overall rate.")
    with logit:
        show.chart(charts.logit_chart(view, name, groups, event), "Empirical logit", _rows(view))
        show.note("A logistic model takes these points to lie on a line. A clear bend calls for a curve.")
    for place, figure, title in zip(
        st.columns(2, gap="medium"), (box, density), ("Box plots", "Densities"), strict=True
    ):
        with place:
            show.chart(figure, f"{title} by outcome", _rows(view))


def summary(workspace: Workspace) -> None:
    table = workspace.table
    names = tuple(table.columns)
    if len(names) > _MOST_SUMMARISED:
        names = _some_columns(
            workspace.table.naming, "Columns to summarise", table.columns, table.columns, _MOST_SUMMARISED
        )
    for sheet in _computed(partial(sheets.summary_sheets, table, names), _SUMMARY, table, names):
        show.sheet(sheet)


def correlated(workspace: Workspace) -> None:
    found = profiles(workspace.table)
    offered = [
        p.name
        for p in found.values()
        if p.name != workspace.outcome and (p.kind == "numeric" or p.two_levels)
    ]
    with st.container(horizontal=True, vertical_alignment="center"):
        usual = [name for name in _predictors(workspace) if name in offered]
        names = _some_columns(workspace.table.naming, "Columns to correlate", offered, usual, MOST_COLUMNS)
        view = _view(workspace)
    matrix = _computed(partial(correlations, view, names), _CORRELATIONS, view, names)

    if len(matrix) < 2:
        show.answer("Correlations need two columns that hold numbers or have two levels.")
        return
    show.answer(sheets.correlation_verdict(matrix, len(view.cases.classes) == 2))
    show.chart(charts.correlation_chart(matrix), "Correlations", _rows(view))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        show.note(f"From {view.rows}. {show.help_for('correlation')}")
        show.download(
            "CSV",
            lambda: matrix.reset_index(names="", allow_duplicates=True),
            "Correlations",
            type="tertiary",
        )


def missing(workspace: Workspace) -> None:
    table = workspace.table
    verdict, patterns = _computed(
        lambda _: (sheets.missing_verdict(table), missing_patterns(table)), _MISSING, table
    )
    show.answer(verdict)
    if any(pattern.columns for pattern in patterns):
        guide = "Each line is a set of rows, and a coloured cell is a column that they lack."
        rows = f"{table.name}: all {len(table):,} rows. {guide}"
        show.chart(charts.missing_chart(patterns, table.naming), "Which cells are missing together", rows)
        show.note(guide)
        show.sheet(sheets.missing_sheet(table, patterns))


def baseline(workspace: Workspace) -> None:
    table = workspace.table
    offered = [name for name in table.columns if name != workspace.outcome and table.kind(name) != "date"]
    with st.container(horizontal=True, vertical_alignment="center"):
        names = _some_columns(
            workspace.table.naming, "Columns to describe", offered, _predictors(workspace), MOST_COLUMNS
        )
        medians = st.toggle(
            "Medians and quartiles",
            key=scoped("medians"),
            help="Better than means for skewed numbers.",
            persist_state="session",
        )
        view = _view(workspace)
    sections.draw(BASELINE, sections.subject_of(workspace, {}, explored=view, columns=names, medians=medians))
