"""Diagnose: can I trust it?"""

import streamlit as st

from core.diagnose.diagnosis import diagnose
from core.errors import InputError, quoted
from core.explain.diagnosis import diagnosis_basis, diagnosis_verdict, findings
from ui import needs, results, show
from ui.diagnose import checks
from ui.remedies import latest_remedy
from ui.runtime import background
from ui.shell import enter_page

enter_page()
workspace, saved = needs.model("Diagnose")
st.title("Diagnose", anchor=False)
latest_remedy(workspace, saved)

try:
    assessment = results.assessed(workspace, saved)
except InputError as refusal:
    checks.not_fitted(workspace, saved, refusal)

diagnosis = background.required(
    ("diagnosis", assessment),
    lambda progress: diagnose(assessment, progress),
    f"Checking {quoted(saved.name)}",
)
with st.container(gap=None):
    show.answer(diagnosis_verdict(diagnosis))
    show.note(f"{quoted(saved.name)}: {saved.formula}. {diagnosis_basis(diagnosis.model)}")
with st.container(key="verdicts", gap="xsmall"):
    for at, finding in enumerate(findings(diagnosis)):
        checks.verdict_line(finding, assessment, saved, first=at == 0)
