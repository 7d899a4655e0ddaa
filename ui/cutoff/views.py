"""The tabs below the explorer. Each takes the workspace, the leading model and everyone's scores."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.charts.cutoffs import decision_curve_plot, gains_plot
from core.errors import InputError, quoted
from core.evaluate.assessment import ROW_SETS
from core.evaluate.mistakes import misclassified
from core.evaluate.scores import Scores
from core.explain.cutoffs import (
    benefit_verdict,
    decile_sheet,
    gains_verdict,
    mistakes_frame,
    mistakes_verdict,
)
from core.explain.evaluation_sheets import measures_sheet
from core.explain.names import event_name
from core.explain.numbers import percent
from core.explain.prevalence import prevalence_exceptions
from core.explain.scored_on import models_note, prevalence_text, rows_name
from core.explain.verdicts import most_honest
from core.workspace.workspace import SavedModel, Workspace

from .. import results, show
from ..downloads import download_all
from ..results import ByModel
from ..rows import MOST_ROWS, first_rows
from ..runtime import state
from ..runtime.background import required
from ..runtime.latest import keep_only
from ..widgets import bound, button, scoped


def gains(workspace: Workspace, lead: SavedModel, scores: ByModel) -> None:
    answer, shown = _on_chosen_rows(lead, scores)
    with answer:
        show.answer(gains_verdict(lead.name, shown[lead.name], event_name(lead.spec)))
    colours, (left, right) = results.colours(workspace), st.columns(2, gap="medium")
    with left:
        show.chart(gains_plot("gains", shown, colours, workspace.cutoff), "Gains")
    with right:
        show.chart(gains_plot("lift", shown, colours, workspace.cutoff), "Lift")
    show.sheet(decile_sheet(shown[lead.name]))


def decision_curve(workspace: Workspace, lead: SavedModel, scores: ByModel) -> None:
    answer, shown = _on_chosen_rows(lead, scores)
    with answer:
        show.answer(benefit_verdict(lead.name, shown[lead.name], workspace.cutoff))
    show.chart(decision_curve_plot(shown, results.colours(workspace), workspace.cutoff), "Decision curve")
    weighting = models_note({name: [one] for name, one in shown.items()})
    show.note(f"Net benefit: {show.help_for('net_benefit')} {weighting}")


def mistakes(workspace: Workspace, lead: SavedModel, scores: ByModel) -> None:
    answer, shown = _on_chosen_rows(lead, scores)
    one, table, cutoff = shown[lead.name], workspace.table, workspace.cutoff
    keep_only(key := ("mistakes", table, one, cutoff))
    wrong = required(key, lambda _: misclassified(one, table, cutoff), "Finding the mistakes")
    with answer:
        show.answer(mistakes_verdict(lead.name, wrong, one, cutoff))
    if len(wrong):
        frame = table.frame[list(dict.fromkeys([lead.spec.outcome, *lead.spec.predictors, *table.columns]))]
        first = mistakes_frame(wrong.head(MOST_ROWS), frame)
        first_rows(first, len(wrong), "Misclassified rows", first.columns.difference(frame.columns))
        with st.container(horizontal=True, vertical_alignment="center"):
            show.note("The surest mistakes come first. They are worth checking for errors in the data.")
            whole, cells = partial(mistakes_frame, wrong, frame), len(wrong) * len(first.columns)
            download_all("Download all", whole, "Misclassified rows", cells, key)


def measures(workspace: Workspace, lead: SavedModel, scores: ByModel) -> None:
    sheet = measures_sheet(scores[lead.name], workspace.cutoff)
    show.sheet(replace(sheet, title=f"All measures of {quoted(lead.name)}"))


def prevalence(workspace: Workspace, lead: SavedModel, scores: ByModel) -> None:
    train = scores[lead.name]["train"]
    non_events, events = train.cases.class_totals
    spec, real = lead.spec, workspace.prevalence_of(lead.spec)
    found = f"{percent(events / (events + non_events))} of the {rows_name(train)} have {event_name(spec)}."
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


def _on_chosen_rows(lead: SavedModel, scores: ByModel) -> tuple[DeltaGenerator, dict[str, Scores]]:
    """A place for the answer, beside the choice of rows, and each model's scores on them."""
    sets = scores[lead.name]
    offered = [rows for rows, one in sets.items() if one.cases.class_totals.all()]
    if not offered:
        raise InputError("The rows that these models share do not hold both outcomes.")
    answer, choice = st.columns([3, 1], vertical_alignment="center")
    rows = most_honest(sets)
    if len(offered) > 1:
        rows = choice.container(horizontal_alignment="right").segmented_control(
            "Rows",
            offered,
            default=rows,
            required=True,
            format_func=ROW_SETS.__getitem__,
            key=scoped(f"cutoff rows {offered}"),
            label_visibility="collapsed",
            size="small",
        )
    return answer, {name: sets[rows] for name, sets in scores.items()}
