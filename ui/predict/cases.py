"""Typed cases, scored by several models side by side."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.charts.prediction import prediction_plot
from core.errors import named, quoted
from core.evaluate.assessment import Assessment
from core.evaluate.decision import MOST_CASES, TypedCase, TypedValue
from core.explain.class_sheets import class_prediction_sheet
from core.explain.names import event_name
from core.explain.predictions import case_sentence, prediction_sheet
from core.jobs import Progress
from core.model.fitted import Model
from core.predict.contributions import Breakdown
from core.predict.inputs import Input, cases_frame, inputs_of, merged
from core.predict.prediction import classify, prediction_notices
from core.web.what_if import SCRIPTS, STYLES, what_if_data
from core.workspace.workspace import Workspace

from .. import results, show
from ..live import live_picture
from ..runtime import state
from ..runtime.background import required
from ..widgets import bound, scoped


def view(workspace: Workspace, assessments: Mapping[str, Assessment]) -> None:
    name, lead = next((name, one.model) for name, one in assessments.items())
    alike = {name: one for name, one in assessments.items() if _predicts(one.model) == _predicts(lead)}
    cases, cutoff, colours = workspace.decision.cases, workspace.cutoff, results.colours(workspace)
    typical = {
        name: required(
            ("typical case", one), partial(_typical, one.model), f"Finding the typical case of {quoted(name)}"
        )
        for name, one in alike.items()
    }
    inputs = merged(found for own, _ in typical.values() for found in own)
    breakdowns = {name: breakdown for name, (_, breakdown) in typical.items() if breakdown}
    frame = cases_frame(inputs, cases)
    scored = {name: classify(one.model, frame, cutoff) for name, one in alike.items()}

    at = _case_picker(cases)

    show.answer(case_sentence(name, lead, scored[name], at))
    _calculator(workspace, breakdowns, inputs, at)
    show.notices(found for name in alike for found in prediction_notices(alike[name].model, scored[name]))
    if not lead.method.single_score:
        show.sheet(class_prediction_sheet(scored, lead, colours))
    else:
        if len(cases) > 1:
            plot = prediction_plot(scored, colours, event_name(lead.spec), cutoff)
            show.chart(plot, "Predicted probabilities")
        confidences = {name: one.model.spec.confidence for name, one in alike.items()}
        show.sheet(prediction_sheet(scored, lead, cutoff, colours, confidences))
    if others := [name for name in assessments if name not in alike]:
        show.note(f"Left out, for predicting other classes: {named(others)}.")


def _predicts(model: Model) -> tuple[bool, frozenset[str]]:
    return model.method.single_score, frozenset(model.cases.classes)


def _typical(model: Model, progress: Progress) -> tuple[list[Input], Breakdown | None]:
    inputs = inputs_of(model)
    progress(0.8)
    return inputs, Breakdown.of(model) if model.method.single_score else None


def _calculator(
    workspace: Workspace, breakdowns: Mapping[str, Breakdown], inputs: list[Input], at: int
) -> None:
    case, colours = workspace.decision.cases[at], results.colours(workspace)
    data = what_if_data(breakdowns, inputs, colours, workspace.cutoff, case, workspace.table.labels)
    live_picture("what_if", SCRIPTS, STYLES, {**data, "case": at}, _keep_values)


def _keep_values(message: dict[str, Any]) -> None:
    at, values = message["case"], dict(message["values"])
    cases = st.session_state["workspace"].decision.cases
    if at < len(cases):
        # Values typed for models that are now hidden stay.
        merged_values = {typed.column: typed.value for typed in cases[at]} | values
        _set_case(at, tuple(TypedValue(*pair) for pair in merged_values.items()))


def _set_case(at: int, case: TypedCase | None) -> None:
    state.change(lambda now: replace(now, decision=now.decision.with_case(at, case)))


def _case_picker(cases: tuple[TypedCase, ...]) -> int:
    key = scoped("case in hand")
    at: int = min(st.session_state.get(key, 0), len(cases) - 1)

    def add() -> None:
        latest = st.session_state["workspace"].decision.cases
        st.session_state[key] = len(latest)
        _set_case(len(latest), latest[at])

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
        full = len(cases) >= MOST_CASES
        st.button("Add a case", icon=":material/add:", on_click=add, disabled=full, size="small")
        if len(cases) > 1:
            st.button("Remove", icon=":material/delete:", on_click=_set_case, args=(at, None), size="small")
    return at
