"""The controls in the tabs below the explorer."""

from functools import partial
from typing import Any

import streamlit as st

from core.errors import InputError
from core.explain.names import event_words
from core.explain.numbers import percent
from core.explain.prevalence import prevalence_exceptions
from core.explain.scored_on import prevalence_text, rows_name, set_name
from core.sections.decision_curve import DECISION_CURVE
from core.sections.gains import GAINS
from core.sections.mistakes import MISTAKES
from core.sections.section import Section
from core.sections.subject import Subject
from core.workspace.workspace import SavedModel

from .. import sections, show
from ..runtime import state
from ..widgets import bound, button, scoped


def tabs(subject: Subject, lead: SavedModel) -> None:
    views = {one.title: partial(_on_chosen_rows, one, subject) for one in (GAINS, DECISION_CURVE, MISTAKES)}
    sections.tabs("cutoff", subject, views | {"Real prevalence": partial(_prevalence, subject, lead)})


def _prevalence(subject: Subject, lead: SavedModel) -> None:
    workspace, train = subject.workspace, subject.scores["train"]
    non_events, events = train.cases.class_totals
    spec, real = lead.spec, workspace.prevalence_of(lead.spec)
    event = event_words(subject.model)
    found = f"{percent(events / (events + non_events))} of the {rows_name(train)} have {event}."
    show.answer(
        f"{found} If you sampled by outcome, as in a case-control study or a balanced sample, enter how "
        "common it really is."
        if real is None
        else f"{found} Its real prevalence is {prevalence_text(real)}."
    )

    def set_to(share: float | None, everywhere: bool = False) -> None:
        state.change(lambda now: now.with_prevalence(spec, share, everywhere=everywhere))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        bound(
            partial(st.number_input, value=None),  # with no default, the box can be cleared
            "Real prevalence (%)",
            None if real is None else float(f"{100 * real:.12g}"),
            lambda typed: set_to(None if typed is None else float(f"{typed / 100:.12g}")),
            key="real prevalence",
            format="%g",
            placeholder="As in the data",
            help=show.help_for("real_prevalence"),
            width=220,
        )
        if any(model.own_prevalence for model in workspace.models):
            button("Use for every model", set_to, real, True)
    show.note(
        "This shifts each model's intercept, new ones too, so predictions and exported code follow. "
        "Predictive values, costs, rules and calibration are reweighted. Probabilities move, so choose the "
        f"cutoff again. Clear the box to undo it. {prevalence_exceptions(workspace, workspace.models)}"
    )


def _on_chosen_rows(section: Section[Any], subject: Subject) -> None:
    offered = [rows for rows, one in subject.scores.items() if one.cases.class_totals.all()]
    if not offered:
        raise InputError("The rows that these models share do not hold both outcomes.")
    answer, choice = st.columns([3, 1], vertical_alignment="center")
    rows = subject.rows
    if len(offered) > 1:
        rows = choice.container(horizontal_alignment="right").segmented_control(
            "Rows",
            offered,
            default=rows,
            required=True,
            format_func=lambda one: set_name(subject.scores[one]),
            key=scoped(f"cutoff rows {offered}"),
            label_visibility="collapsed",
            size="small",
        )
    sections.draw(section, subject.selecting(rows=rows), answer=answer)
