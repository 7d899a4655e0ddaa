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
    prevalence_note,
)
from core.explain.evaluation_sheets import measures_sheet
from core.explain.names import event_name
from core.explain.numbers import percent
from core.explain.verdicts import most_honest
from core.model.rules import refuse_impossible
from core.model.spec import Spec
from core.workspace.workspace import SavedModel, Workspace

from .. import results, show
from ..downloads import download_all
from ..model.editing import spec_widget
from ..results import ByModel
from ..rows import MOST_ROWS, first_rows
from ..runtime.background import required
from ..runtime.latest import keep_only
from ..widgets import scoped


def gains(workspace: Workspace, lead: SavedModel, scores: ByModel) -> None:
    answer, rows, shown = _on_chosen_rows(lead, scores)
    with answer:
        show.answer(gains_verdict(lead.name, shown[lead.name], rows, event_name(lead.spec)))
    colours, (left, right) = results.colours(workspace), st.columns(2, gap="medium")
    with left:
        show.chart(gains_plot("gains", shown, colours, workspace.cutoff), "Gains")
    with right:
        show.chart(gains_plot("lift", shown, colours, workspace.cutoff), "Lift")
    show.sheet(decile_sheet(shown[lead.name], rows))


def decision_curve(workspace: Workspace, lead: SavedModel, scores: ByModel) -> None:
    answer, rows, shown = _on_chosen_rows(lead, scores)
    with answer:
        show.answer(benefit_verdict(lead.name, shown[lead.name], rows, workspace.cutoff))
    show.chart(decision_curve_plot(shown, results.colours(workspace), workspace.cutoff), "Decision curve")
    show.note(f"Net benefit: {show.help_for('net_benefit')} {prevalence_note(shown[lead.name])}")


def mistakes(workspace: Workspace, lead: SavedModel, scores: ByModel) -> None:
    answer, rows, shown = _on_chosen_rows(lead, scores)
    one, table, cutoff = shown[lead.name], workspace.table, workspace.cutoff
    keep_only(key := ("mistakes", table, one, cutoff))
    wrong = required(key, lambda _: misclassified(one, table, cutoff), "Finding the mistakes")
    with answer:
        show.answer(mistakes_verdict(lead.name, wrong, rows, cutoff))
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
    non_events, events = scores[lead.name]["train"].cases.class_totals
    real = lead.spec.prevalence
    found = f"{percent(events / (events + non_events))} of the training rows have {event_name(lead.spec)}."
    show.answer(
        f"{found} If you sampled by outcome, as in a case-control study or a balanced sample, enter how "
        "common it really is."
        if real is None
        else f"{found} {quoted(lead.name)} is corrected to a real prevalence of {percent(real)}."
    )
    spec_widget(
        partial(st.number_input, value=None),  # with no default, the box can be cleared
        "Real prevalence (%)",
        lead,
        None if real is None else float(f"{100 * real:.12g}"),
        _with_prevalence,
        format="%g",
        placeholder="As in the data",
        help=show.help_for("real_prevalence"),
        width=220,
    )
    show.note(
        "This shifts the model's intercept, so its predictions and exported code follow. Predictive values, "
        "costs, rules and calibration are reweighted; the matrices keep the counts as observed. "
        "Probabilities move, so choose the cutoff again. Clear the box to undo it."
    )


def _with_prevalence(spec: Spec, percentage: float | None) -> Spec:
    if percentage is not None and not 0 < percentage < 100:
        raise InputError(f"The prevalence must lie between 0% and 100%, not {percentage:g}%.")
    changed = replace(spec, prevalence=None if percentage is None else percentage / 100)
    refuse_impossible(changed)
    return changed


def _on_chosen_rows(lead: SavedModel, scores: ByModel) -> tuple[DeltaGenerator, str, dict[str, Scores]]:
    """A place for the answer, beside the choice of rows; that choice; and each model's scores on them."""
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
    return answer, rows, {name: sets[rows] for name, sets in scores.items()}
