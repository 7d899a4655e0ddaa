"""Typing new cases."""

from collections.abc import Mapping
from datetime import date

import pandas as pd
import streamlit as st

from core.design.coding import Coding, Factor, Numeric
from core.evaluate.assessment import Assessment
from core.evaluate.response import codings_by_column, typical_values
from core.explain.numbers import plain
from core.table.table import standard_frame
from core.workspace import Workspace

from . import show
from .memory import remembered
from .widgets import bound, scoped

Case = dict[str, float | str | None]

_MOST_CASES = 12


def typed_cases(workspace: Workspace, assessments: Mapping[str, Assessment]) -> tuple[pd.DataFrame, int]:
    """The cases, and which is being edited. Whatever has not been typed is typical of the training rows."""
    codings: dict[str, Coding] = {}
    typical: Case = {}
    for assessment in assessments.values():
        for name, value in _typical(assessment).items():
            coding = codings_by_column(assessment.model)[name]
            if name not in codings or (isinstance(coding, Factor) and isinstance(codings[name], Numeric)):
                codings[name], typical[name] = coding, value
    cases: list[Case] = st.session_state.setdefault(scoped("cases"), [{}])
    at = _case_picker(cases)
    with st.grid(min_column_width=170):
        for name, coding in codings.items():
            _value_box(workspace, coding, cases[at], typical[name], f"case {at} {name}")
    return standard_frame(pd.DataFrame([typical | case for case in cases], columns=list(codings))), at


def _typical(assessment: Assessment) -> dict[str, float | str]:
    return remembered(("typical", assessment), lambda: typical_values(assessment.model))


def _case_picker(cases: list[Case]) -> int:
    key = scoped("case in hand")
    at: int = min(st.session_state.get(key, 0), len(cases) - 1)

    def add() -> None:
        st.session_state[key] = len(cases)
        cases.append(dict(cases[at]))

    with st.container(horizontal=True, vertical_alignment="center"):
        bound(
            st.segmented_control,
            "Case",
            at,
            lambda new: st.session_state.update({key: new}),
            key="case",
            options=range(len(cases)),
            format_func=lambda case: f"Case {case + 1}",
            required=True,
            label_visibility="collapsed",
            size="small",
        )
        st.button(
            "Add a case",
            icon=":material/add:",
            on_click=add,
            disabled=len(cases) >= _MOST_CASES,
            size="small",
        )
        if len(cases) > 1:
            st.button(
                "Remove", icon=":material/delete:", on_click=cases.__delitem__, args=(at,), size="small"
            )
    return at


def _value_box(
    workspace: Workspace, coding: Coding, case: Case, typical: float | str | None, key: str
) -> None:
    name = coding.variable.column
    label, value = show.code(name), case.get(name, typical)
    meaning = f"{show.code(workspace.table.labels[name])}. " if name in workspace.table.labels else ""

    def keep(new: float | str | date | None) -> None:
        case[name] = (new - date(1970, 1, 1)).days if isinstance(new, date) else new

    if isinstance(coding, Factor):
        if value not in coding.levels:
            value = case[name] = typical
        bound(
            st.selectbox, label, value, keep, key=f"{key} level", options=coding.levels, help=meaning or None
        )
    elif coding.is_date:
        day = pd.Timestamp(float(value or 0), unit="D").date()
        bound(
            st.date_input,
            label,
            day,
            keep,
            key=f"{key} date",
            min_value=date(1700, 1, 1),
            max_value=date(2200, 1, 1),
        )
    else:
        spread = f"{meaning}The training rows run from {plain(coding.low)} to {plain(coding.high)}."
        step = 10.0 ** int(f"{(coding.high - coding.low) / 10 or 1:e}".split("e")[1])
        bound(
            st.number_input,
            label,
            None if value is None else float(value),
            keep,
            key=key,
            format="%g",
            step=step,
            help=spread,
        )
