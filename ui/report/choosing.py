"""The report's controls. What they choose is kept in the workspace."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.evaluate.subgroups import MOST_SUBGROUPS
from core.explore.view import MOST_EXPOSURE_LEVELS
from core.export.report.build import offered_sections, outlines_of
from core.export.report.choices import (
    chosen_columns,
    chosen_models,
    chosen_sections,
    chosen_style,
    comparable_models,
)
from core.export.report.outline import Style
from core.export.report.styles import ASSOCIATION, PREDICTION, STYLES
from core.sections.subject import Selection
from core.table.columns import levels_of
from core.workspace.report_choices import MOST_TITLE_CHARACTERS, ReportChoices
from core.workspace.workspace import SavedModel, Workspace

from .. import results, show
from ..runtime import state
from ..widgets import bound


def _change(edit: Callable[[ReportChoices], ReportChoices]) -> None:
    state.change(lambda now: replace(now, report=edit(now.report)))


def _setting(name: str) -> Callable[[Any], None]:
    return lambda value: _change(lambda choices: replace(choices, **{name: value}))


def purpose(workspace: Workspace) -> Style:
    style, labels = chosen_style(workspace.report), {name: one.label for name, one in STYLES.items()}
    look: dict[str, Any] = {"options": list(labels), "format_func": labels.get}
    bound(st.radio, "Purpose", style.name, _setting("style"), key="report purpose", **look)
    show.note(style.summary)
    return style


def title(workspace: Workspace) -> None:
    look: dict[str, Any] = {"placeholder": "Optional", "max_chars": MOST_TITLE_CHARACTERS}
    bound(st.text_input, "Title", workspace.report.title, _setting("title"), key="report title", **look)


def compared(workspace: Workspace, style: Style) -> list[SavedModel]:
    ids, chosen = (
        {one.name: one.id for one in comparable_models(workspace, style)},
        chosen_models(workspace, style),
    )
    if ids:
        bound(
            st.multiselect,
            "Compare with",
            [one.name for one in chosen],
            lambda names: _setting("compared")(tuple(sorted(ids[name] for name in names if name in ids))),
            key="report compared",
            options=list(ids),
            placeholder="No other model",
            wrap=True,
        )
    return chosen


def columns(workspace: Workspace, style: Style, main: SavedModel) -> Selection:
    selection = chosen_columns(workspace.report, style, workspace.table.columns)
    if style is ASSOCIATION:
        names = _with_few_values(workspace, MOST_EXPOSURE_LEVELS, main)
        _column(workspace, "Table 1 by", "exposure", selection.exposure, names, "The outcome")
    elif style is PREDICTION:
        names = _with_few_values(workspace, MOST_SUBGROUPS, main)
        _column(workspace, "Subgroups", "subgroup", selection.subgroup, names, "None")
        if selection.subgroup in names:
            _versus(workspace, selection)
    return selection


def _versus(workspace: Workspace, selection: Selection) -> None:
    naming, levels = workspace.table.naming, levels_of(workspace.table.column(selection.subgroup))
    bound(
        st.selectbox,
        "Compared with",
        selection.versus if selection.versus in levels else "",
        lambda level: _setting("versus")(level or None),
        key=f"report versus {selection.subgroup}",
        options=["", *levels],
        format_func=lambda level: naming.level(selection.subgroup, level) if level else "The largest",
        help=show.help_for("versus"),
    )


def _with_few_values(workspace: Workspace, most: int, main: SavedModel) -> list[str]:
    found = results.profiles(workspace.table)
    return [name for name, one in found.items() if 1 < one.distinct <= most and name != main.spec.outcome]


def _column(workspace: Workspace, label: str, field: str, chosen: str, names: list[str], none: str) -> None:
    naming = workspace.table.naming
    bound(
        st.selectbox,
        label,
        chosen,
        lambda name: _change(lambda now: now.with_column(field, name or None)),
        key=f"report {field}",
        options=list(dict.fromkeys(["", *names, chosen])),
        format_func=lambda name: naming.column(name) or none,
    )


def sections(workspace: Workspace, style: Style, model_count: int) -> tuple[str, ...]:
    """The comparison is not among them: "Compare with" decides it."""
    points = workspace.active is not None and workspace.active.spec.has_points
    chosen = chosen_sections(workspace.report, style, model_count, points=points)
    offered, outlines = offered_sections(1, style, points=points), outlines_of(style)
    bound(
        st.pills,
        "Sections",
        [key for key in chosen if key in offered],
        lambda keys: _change(
            lambda now: now.with_sections(style.name, tuple(k for k in offered if k in keys))
        ),
        key=f"report sections {style.name}",
        options=offered,
        selection_mode="multi",
        format_func=lambda key: outlines[key].title,
        label_visibility="collapsed",
        wrap=True,
    )
    return chosen
