"""Predict: what about this new case?"""

import streamlit as st

from core.charts.prediction import prediction_plot
from core.errors import quoted
from core.evaluate.prediction import classify, prediction_notices
from core.explain.evaluation_sheets import prediction_sheet
from core.explain.names import event_name
from core.explain.numbers import interval_name, percent
from ui import needs, results, show
from ui.cases import typed_cases
from ui.shell import enter_page
from ui.widgets import title_with_models

enter_page()
workspace, _ = needs.model("Predict")
assessments = results.assessed_all(workspace, title_with_models("Predict", workspace))
answer = st.empty()
with st.container(border=True):
    cases, at = typed_cases(workspace, assessments)

scored = {name: classify(one.model, cases, workspace.cutoff) for name, one in assessments.items()}
name = next(iter(scored))
model, case, colours = assessments[name].model, scored[name].iloc[at], results.colours(workspace)
with answer:
    show.answer(
        f"Case {at + 1} cannot be scored: {case['reason']}."
        if case["reason"]
        else f"{quoted(name)} gives case {at + 1} a {percent(case['probability'])} probability of "
        f"{event_name(model.spec)} "
        f"({interval_name(model.spec.confidence)} {percent(case['ci_low'])} to {percent(case['ci_high'])}), "
        f"so it predicts {model.spec.outcome} = {case['class']}."
    )
show.notices(notice for one in scored.values() for notice in prediction_notices(one))
show.chart(
    prediction_plot(scored, colours, event_name(model.spec), workspace.cutoff), "Predicted probabilities"
)
show.sheet(prediction_sheet(scored, model, workspace.cutoff, colours))
