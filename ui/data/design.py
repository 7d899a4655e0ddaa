"""The one question about how the rows were collected, and the columns that its answer needs."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from core.explain.data.study_design import design_exceptions, design_sentence
from core.table.cases import Weighting
from core.table.profile import group_columns
from core.table.sample_design import WeightKind
from core.workspace.design_guess import first_design
from core.workspace.edits import with_design
from core.workspace.remedies import UseDesign
from core.workspace.study_design import DesignKind, StudyDesign
from core.workspace.workspace import Workspace

from .. import show
from ..remedies import remedy_button
from ..results import profiles
from ..runtime import state
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import bound, scoped

_KINDS: dict[DesignKind, str] = {
    "independent": "Independently",
    "grouped": "Several per person or site",
    "matched": "In matched sets",
    "survey": "By a survey",
    "counts": "As counts",
}
_COUNTS: dict[WeightKind, str] = {
    "frequency": "How many rows are like this one",
    "trials": "Trials: the outcome counts events",
}
_GROUPS: dict[DesignKind, tuple[str, str]] = {
    "grouped": ("Person or site", "Choose its column"),
    "matched": ("Matched set", "Choose its column"),
    "survey": ("Clusters (PSUs)", "None"),
    "counts": ("Person or site", "None"),
}
_WIDTH = 240

_SENTENCE: Topic[str] = Topic()


def _edit(change: Callable[[StudyDesign], StudyDesign]) -> None:
    state.change(lambda now: with_design(now, change(now.design)))


def design_picker(workspace: Workspace) -> None:
    bound(
        st.selectbox,
        "How were the rows collected?",
        workspace.design.kind,
        lambda kind: state.change(lambda now: with_design(now, first_design(now, profiles(now.table), kind))),
        key="design",
        options=list(_KINDS),
        format_func=_KINDS.get,
        help=show.help_for("study_design"),
    )


def design_details(workspace: Workspace) -> None:
    design = workspace.design
    if design.kind != "independent":
        with st.container(horizontal=True, vertical_alignment="bottom"):
            if design.kind == "survey":
                _survey_boxes(workspace)
            elif design.kind == "counts":
                _count_boxes(workspace)
            label, empty = _GROUPS[design.kind]
            _column_box(
                workspace,
                label,
                design.group,
                group_columns(profiles(workspace.table), len(workspace.table)),
                lambda name: _edit(lambda now: replace(now, group=name)),
                placeholder=empty,
                help=show.help_for("survey_clusters") if design.kind == "survey" else None,
            )
        table = workspace.table
        key = _SENTENCE.key(table, design)
        if said := when_ready(key, lambda _: design_sentence(table, design), "Counting", quick_on=table):
            show.note(said)
    if exceptions := design_exceptions(workspace, workspace.models):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note(exceptions)
            if not all(map(workspace.follows_design, workspace.models)):
                remedy_button(UseDesign("Use this answer for every model", design, everywhere=True))


def _column_box(
    workspace: Workspace,
    label: str,
    column: str | None,
    offered: list[str],
    choose: Callable[[str | None], None],
    **options: str | None,
) -> None:
    taken = (workspace.outcome, *workspace.design.columns)
    names = [name for name in offered if name == column or name not in taken]
    bound(
        st.selectbox,
        label,
        column,
        choose,
        key=f"design {label}",
        depends_on=lambda now: now.design.kind,
        options=list(dict.fromkeys([*names, *filter(None, [column])])),
        format_func=workspace.table.naming.with_name,
        index=None,
        width=_WIDTH,
        **options,
    )


def _weigh(column: str | None, kind: WeightKind | None) -> None:
    _edit(lambda now: replace(now, weighting=Weighting(kind, column) if column and kind else None))


def _survey_boxes(workspace: Workspace) -> None:
    design = workspace.design
    _column_box(
        workspace,
        "Sampling weights",
        design.weighting.column if design.weighting else None,
        [p.name for p in profiles(workspace.table).values() if p.kind == "numeric"],
        lambda name: _weigh(name, "sampling"),
        placeholder="Choose their column",
        help=show.help_for("sampling_weights"),
    )
    _column_box(
        workspace,
        "Strata",
        design.strata,
        group_columns(profiles(workspace.table), len(workspace.table)),
        lambda name: _edit(lambda now: replace(now, strata=name)),
        placeholder="None",
        help=show.help_for("strata"),
    )


def _count_boxes(workspace: Workspace) -> None:
    """The two kinds give very different results, so a column waits until the user has said which it is."""
    weighting, waiting = workspace.design.weighting, scoped("half-chosen counts")
    column, kind = (
        (weighting.column, weighting.kind) if weighting else st.session_state.get(waiting, (None, None))
    )

    def choose(name: str | None, meaning: WeightKind | None) -> None:
        _weigh(name, meaning)
        st.session_state[waiting] = (None, None) if name and meaning else (name, meaning)

    _column_box(
        workspace,
        "Column of counts",
        column,
        [p.name for p in profiles(workspace.table).values() if p.is_count],
        lambda name: choose(name, kind),
        placeholder="Choose it",
    )
    bound(
        st.selectbox,
        "What does it count?",
        kind,
        lambda meaning: choose(column, meaning),
        key="design counts",
        depends_on=lambda now: now.design.kind,
        options=list(_COUNTS),
        format_func=_COUNTS.get,
        index=None,
        placeholder="Choose one",
        width=310,
    )
