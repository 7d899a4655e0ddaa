"""Whether a scored file resembles the training rows, as a whole and period by period."""

from functools import partial
from typing import Any

import streamlit as st

from core.charts.drift import auc_plot, distribution_plot, period_plot, rate_plot
from core.evaluate.assessment import Assessment
from core.explain.evaluate.drift import (
    compared_rows,
    drift_sheet,
    in_order,
    period_sheet,
    shift_label,
    steady_sentence,
)
from core.jobs import Progress
from core.model.scoring_model import ScoringModel
from core.predict.batch import Batch
from core.predict.drift import NO_BASELINE, Drift
from core.predict.histograms import Baseline
from core.predict.periods import UNITS, Timeline, date_columns, timeline
from core.predict.stored_model import StoredModel
from core.table.reading import NewRows

from .. import rewording, show
from ..rewording import worded
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import bound, scoped

_DRIFT: Topic[tuple[Drift | None, list[str]]] = Topic()
_TIMELINE: Topic[Timeline | None] = Topic()


def view(model: ScoringModel, rows: NewRows, training: Assessment | StoredModel, colour: int) -> None:
    def work(progress: Progress) -> tuple[Drift | None, list[str]]:
        baseline = training.baseline if isinstance(training, StoredModel) else Baseline.of(training)
        if baseline is None:
            return None, []
        progress(0.3)
        drift = Drift(baseline, Batch.of(model, rows))
        progress(0.6)
        return drift, [] if drift.why_unjudged or not drift.shifts else date_columns(drift.batch)

    if not (found := when_ready(_DRIFT.latest(rows, model), work, "Comparing with the fitted rows")):
        return
    drift, dates = found
    if drift is None:
        show.note(NO_BASELINE)
    elif not drift.why_unjudged:
        rewording.notices(drift.notices)
        if not drift.drifted:
            show.note(steady_sentence(drift))
        label = "What has drifted" if drift.drifted else "Compare with the fitted rows"
        folder = st.expander(label, bool(drift.drifted), key=f"drift {id(drift)}", on_change="rerun")
        if folder.open:
            with folder:
                _details(drift, dates, colour)


def _details(drift: Drift, dates: list[str], colour: int) -> None:
    if dates:
        by_period = partial(_periods, dates)
        show.lazy_tabs("drift tabs", {"All rows": _whole, "By period": by_period}, drift, colour)
    else:
        _whole(drift, colour)


def _whole(drift: Drift, colour: int) -> None:
    model, shifts = drift.batch.model, in_order(drift)
    labels = [shift_label(model, one) for one in shifts]
    start = shifts.index(drift.drifted[0]) if drift.drifted else 0
    at = _chosen("Distribution of", range(len(shifts)), start, drift, format_func=labels.__getitem__)
    plot = distribution_plot(shifts[at], labels[at], model.naming, colour, "Fitted rows")
    show.chart(plot, "Fitted rows and new rows", compared_rows(drift))
    show.sheet(worded(drift_sheet(drift)))


def _periods(dates: list[str], drift: Drift, colour: int) -> None:
    model, controls = drift.batch.model, st.container(horizontal=True)
    with controls:
        column = (
            _chosen("Dates", dates, dates[0], drift, format_func=model.naming.column)
            if dates[1:]
            else dates[0]
        )
    key = _TIMELINE.key(drift, column, None)
    if not (found := when_ready(key, lambda _: timeline(drift, column), "Comparing the periods")):
        return
    with controls:
        unit = _chosen("Period", UNITS, found.unit, drift, format_func=str.capitalize)
    if unit != found.unit:
        key = _TIMELINE.key(drift, column, unit)
        if not (found := when_ready(key, lambda _: timeline(drift, column, unit), "Comparing the periods")):
            return
    plots = {"Drift": period_plot} | (
        {"AUC": auc_plot, "Event rate": rate_plot} if found.has_outcomes else {}
    )
    for place, (name, plot) in zip(st.columns(len(plots)), plots.items(), strict=True):
        with place:
            show.chart(plot(found, colour), f"{name} by {found.unit}", compared_rows(drift))
    show.sheet(worded(period_sheet(found, model)))


def _chosen(label: str, options: Any, start: Any, drift: Drift, **look: Any) -> Any:
    """A choice that lasts as long as this file and model."""
    name = scoped(f"drift {label}")
    about, value = st.session_state.get(name, (None, start))

    def choose(picked: object) -> None:
        st.session_state[name] = id(drift), picked

    value = value if about == id(drift) and value in options else start
    return bound(st.selectbox, label, value, choose, key=f"drift {label}", options=options, width=260, **look)
