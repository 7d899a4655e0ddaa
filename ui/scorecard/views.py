"""The Scorecard page's tabs and their controls."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.errors import InputError, quoted
from core.explain.model.scorecard import card_sheet, card_verdict, items_sheet, totals_sheet
from core.explain.rows_shown import fitted_rows
from core.model.points import MOST_RISK_POINTS, PointScale
from core.model.scoring_model import ScoringModel
from core.model.spec import Spec
from core.predict.scorecard import (
    USUAL_RISK_POINTS,
    points_at,
    risk_at,
    scorecard,
    total_risks,
    why_no_scorecard,
)
from core.sections.scorecard import NOMOGRAM, RISK_SCORE, SCORE_BANDS, SCORECARD
from core.sections.subject import Subject
from core.web.bins import SCRIPTS, STYLES, bins_data, told_bins
from core.workspace.scorecards import add_scorecard, why_not_made
from core.workspace.workspace import SavedModel, Workspace

from .. import rewording, sections, show
from ..live import live_picture
from ..model.editing import edit_spec, spec_of, spec_widget
from ..runtime import state
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import bound, button, scoped

_EDITOR: Topic[dict[str, object]] = Topic()


def offer(workspace: Workspace, model: SavedModel, why_no_points: str) -> None:
    """For a model that is no scorecard. `why_no_points` counts only where a new method would not mend it."""
    if why := (why_no_points if model.spec.groups else why_not_made(workspace, model.spec)):
        show.answer(f"{quoted(model.name)} cannot become a scorecard. {why}")
        show.link("model", "Change it on the Model page")
        return
    show.answer(
        "A scorecard puts each predictor in a few bins, and gives each bin points to add up by hand. "
        f"It will be a new model, to compare with {quoted(model.name)}."
    )
    make = partial(add_scorecard, model_id=model.id)
    button("Make a scorecard", state.change, make, type="primary", depends_on=spec_of(model))


def bins(model: SavedModel, subject: Subject) -> None:
    fitted, last = subject.model, scoped("bins last edited")
    key = _EDITOR.latest(fitted.table, fitted)
    if (
        data := when_ready(key, lambda _: bins_data(fitted), "Counting the bins", quick_on=fitted.table)
    ) is None:
        return

    def heard(message: dict[str, Any]) -> None:
        st.session_state[last] = {"chosen": message["column"]}
        try:
            told_bins(fitted.table, model.spec, message)
        except InputError as refusal:  # told beside the box, since the top of the page may be out of sight
            st.session_state[last] |= {
                "refusal": f"{fitted.naming.in_quotes(str(refusal))} The bins are unchanged.",
                "of": model.spec,
            }
            state.count_refusal()
        else:
            edit_spec(model, lambda spec: told_bins(fitted.table, spec, message))

    told = st.session_state.get(last, {})
    refusal = told["refusal"] if told.get("of") == model.spec else ""
    shown = {**data, "chosen": told.get("chosen"), "refusal": refusal}
    live_picture("bins", SCRIPTS, STYLES, shown, heard, fitted_rows(subject.assessments))
    rewording.notices(
        one for one in fitted.notices if one.code in ("empty_bins", "bins_unused", "separation")
    )


def stored(model: ScoringModel) -> None:
    """What a project without data has of its points."""
    if not why_no_scorecard(model):
        card = scorecard(model)
        show.answer(card_verdict(card, model))
        show.sheet(card_sheet(card, model))
    if model.risk_score:
        show.sheet(items_sheet(model.risk_score.items, model))
        show.sheet(totals_sheet(total_risks(model, model.risk_score), model))


def points(model: SavedModel, subject: Subject) -> None:
    sections.draw(SCORECARD, subject, {"scale": partial(_scale, model)})


def _scale(model: SavedModel) -> None:
    def rescaled(name: str, spec: Spec, value: float) -> Spec:
        return replace(spec, points=replace(spec.points or PointScale(), **{name: value}))

    scale = model.spec.points or PointScale()
    boxes = {
        "points": ("Target score", -1e6, 10.0),
        "odds": ("Its odds against, to 1", 1e-6, 1.0),
        "doubling": ("Points to double the odds", 0.01, 5.0),
    }
    with st.container(horizontal=True):
        for name, (label, least, step) in boxes.items():
            limits: dict[str, Any] = {
                "min_value": least,
                "max_value": 1e6,
                "step": step,
                "format": "%g",
                "width": 190,
            }
            spec_widget(
                st.number_input, label, model, float(getattr(scale, name)), partial(rescaled, name), **limits
            )


def score_to_risk(model: SavedModel, subject: Subject) -> None:
    scale = model.spec.points or PointScale()
    bound(
        st.number_input,
        "Cutoff in points",
        round(float(points_at(scale, subject.cutoff)), 1),
        lambda value: state.change(lambda now: replace(now, cutoff=float(risk_at(scale, value)))),
        key="cutoff in points",
        step=1.0,
        format="%.1f",
        width=190,
        help="Cases with this many points or fewer are flagged. It is the one cutoff that every page uses.",
    )
    sections.draw(SCORE_BANDS, subject)


def risk_score(model: SavedModel, subject: Subject) -> None:
    RISK_SCORE.checked_inputs(subject)
    tried, kept = scoped(f"risk points of {model.id}"), model.spec.risk_points
    most = kept or st.session_state.get(tried, USUAL_RISK_POINTS)

    def resize(value: int) -> None:
        st.session_state[tried] = value
        edit_spec(model, lambda spec: replace(spec, risk_points=value) if spec.risk_points else spec)

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        label = "Most points for a predictor"
        bound(
            st.number_input,
            label,
            most,
            resize,
            key=tried,
            width=210,
            min_value=1,
            max_value=MOST_RISK_POINTS,
        )
        _keep(model, most)
    sections.draw(RISK_SCORE, subject.selecting(risk_points=most))


def nomogram(model: SavedModel, subject: Subject) -> None:
    with st.container(key="nomogram"):
        drawn = sections.draw(NOMOGRAM, subject)
    if drawn:
        _keep(model, USUAL_RISK_POINTS)


def _keep(model: SavedModel, most: int) -> None:
    spec_widget(
        st.toggle,
        "Keep with the model",
        model,
        model.spec.risk_points is not None,
        lambda spec, on: replace(
            spec, risk_points=st.session_state.get(scoped(f"risk points of {model.id}"), most) if on else None
        ),
        help="The report then has the risk score and the nomogram. Scored files and code add up the score.",
    )
