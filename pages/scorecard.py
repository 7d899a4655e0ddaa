"""Scorecard: how do I score by hand, in points?"""

import streamlit as st

from core.explain.model.scorecard import ranking_verdict
from core.predict.scorecard import why_no_scorecard
from ui import needs, results, sections, show
from ui.scorecard import views
from ui.shell import enter_page

enter_page()
workspace, model = needs.model("Scorecard")
st.title("Scorecard", anchor=False)
needs.probabilities(workspace, [model], "This model has no points to give")
with st.container():  # progress bars come and go in here, and the tabs keep their place
    assessment = results.assessed_all(workspace, [model])[model.name]
    scoring = assessment.model.scoring
    if why := scoring.why_no_single_score:
        show.dead_end(f"Points need a yes/no model. {why}", "model", "Choose one on the Model page")
    if is_card := not why_no_scorecard(scoring):
        with st.sidebar:
            assessment = results.validated(model.name, assessment)
    subject = sections.subject_of(workspace, {model.name: assessment})
    if is_card:
        show.answer(ranking_verdict(assessment.model, subject.scores[subject.rows]))
    else:
        views.offer(workspace, model, scoring.why_no_points)
if model.spec.binned:
    st.empty()  # drawn over a plain model's tabs, these would at times open on its first one, and blank
tabs = {"Bins": views.bins} if model.spec.binned else {}
if is_card:
    tabs |= {"Points": views.points, "Score to risk": views.score_to_risk}
if model.spec.terms:
    tabs |= {"Risk score": views.risk_score, "Nomogram": views.nomogram}
    show.lazy_tabs(f"scorecard tabs {len(tabs)}", tabs, model, subject)
