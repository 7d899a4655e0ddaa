"""Typed cases, scored by several models side by side."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from core.charts.prediction import prediction_plot
from core.errors import counted, named, quoted
from core.evaluate.assessment import Assessment
from core.evaluate.decision import MOST_CASES, TypedCase, TypedValue
from core.explain.evaluate.predictions import case_sentence, prediction_sheet
from core.explain.model.class_sheets import class_prediction_sheet
from core.explain.names import event_words
from core.model.scoring_model import ScoringModel
from core.predict.contributions import Breakdown
from core.predict.groups import group_inputs
from core.predict.inputs import Input, cases_frame, merged, with_computed_columns
from core.predict.prediction import classify, prediction_notices
from core.predict.training_summary import TrainingSummary
from core.web.what_if import SCRIPTS, STYLES, what_if_data
from core.workspace.workspace import Workspace

from .. import results, rewording, show
from ..live import live_picture
from ..runtime import state
from ..runtime.background import required
from ..runtime.cache import Topic
from ..widgets import bound, button, scoped

_SUMMARY: Topic[TrainingSummary] = Topic()


def view(
    workspace: Workspace, models: Mapping[str, ScoringModel], training: Callable[[str], TrainingSummary]
) -> None:
    """`training` gives the summary of a model's training rows, by the model's name."""
    name, lead = next(iter(models.items()))
    alike = {name: model for name, model in models.items() if _predicts(model) == _predicts(lead)}
    cases, cutoff, colours = workspace.decision.cases, workspace.cutoff, results.colours(workspace)
    summaries = {name: training(name) for name in alike}
    inputs = merged(found for summary in summaries.values() for found in summary.inputs)
    inputs += merged(group_inputs(alike.values(), inputs))
    breakdowns = {
        name: Breakdown.of(model, summaries[name])
        for name, model in alike.items()
        if model.method.single_score
    }
    frame = cases_frame(inputs, cases)
    scored = {
        name: classify(model, with_computed_columns(model, frame), cutoff) for name, model in alike.items()
    }

    at = _case_picker(cases)

    show.answer(rewording.worded(case_sentence(name, lead, scored[name], at)))
    _calculator(workspace, breakdowns, inputs, at)
    rewording.notices(found for name in alike for found in prediction_notices(alike[name], scored[name]))
    if not lead.method.single_score:
        show.sheet(rewording.worded(class_prediction_sheet(scored, lead, colours)))
    else:
        if len(cases) > 1:
            plot = prediction_plot(scored, colours, event_words(lead), cutoff)
            show.chart(plot, "Predicted probabilities", _typed_in(workspace, len(cases)))
        confidences = {name: model.spec.confidence for name, model in alike.items()}
        show.sheet(rewording.worded(prediction_sheet(scored, lead, cutoff, colours, confidences)))
    if others := [name for name in models if name not in alike]:
        show.note(f"Left out, for predicting other classes: {named(others)}.")


def _predicts(model: ScoringModel) -> tuple[bool, frozenset[str]]:
    return model.method.single_score, frozenset(model.classes)


def summarised(name: str, assessment: Assessment) -> TrainingSummary:
    return required(
        _SUMMARY.key(assessment),
        lambda _: TrainingSummary.of(assessment.model),
        f"Finding the typical case of {quoted(name)}",
    )


def _typed_in(workspace: Workspace, cases: int) -> str:
    return f"{counted(cases, 'case')} typed in, and no rows of {workspace.table.name}."


def _calculator(
    workspace: Workspace, breakdowns: Mapping[str, Breakdown], inputs: list[Input], at: int
) -> None:
    case, colours = workspace.decision.cases[at], results.colours(workspace)
    data = what_if_data(breakdowns, inputs, colours, workspace.cutoff, case, workspace.table.naming)
    live_picture("what_if", SCRIPTS, STYLES, {**data, "case": at}, _keep_values, _typed_in(workspace, 1))


def _keep_values(message: dict[str, Any]) -> None:
    at, values = message["case"], dict(message["values"])
    cases = st.session_state["workspace"].decision.cases
    if at < len(cases):
        # Values typed for models that are now hidden stay.
        merged_values = {typed.column: typed.value for typed in cases[at]} | values
        _set_case(at, tuple(TypedValue(*pair) for pair in merged_values.items()))


def _set_case(at: int, case: TypedCase | None) -> None:
    state.change(lambda now: replace(now, decision=now.decision.with_case(at, case)))


def _count(workspace: Workspace) -> int:
    """Cases go by their place, which adding or removing one changes."""
    return len(workspace.decision.cases)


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
        button("Add a case", add, icon=":material/add:", depends_on=_count, disabled=full, size="small")
        if len(cases) > 1:
            button("Remove", _set_case, at, None, icon=":material/delete:", depends_on=_count, size="small")
    return at
