"""Diagnose: can I trust it?"""

import streamlit as st

from core.errors import InputError
from core.explain.diagnose.diagnosis import findings
from core.sections.diagnostics import DIAGNOSTICS
from ui import needs, results, sections
from ui.diagnose import checks, planning
from ui.remedies import latest_remedy
from ui.shell import enter_page

enter_page()
needs.data("Diagnose", lambda: planning.calculator("No data yet? Plan a sample size"))
workspace, saved = needs.model("Diagnose")
st.title("Diagnose", anchor=False)
latest_remedy(workspace, saved)

try:
    assessment = results.assessed(workspace, saved)
except InputError as refusal:
    checks.not_fitted(workspace, saved, refusal)

subject = sections.subject_of(workspace, {saved.name: assessment})
if (found := sections.result_when_ready(DIAGNOSTICS, subject)) is None:
    st.stop()
(diagnosis,) = found


def verdict_lines() -> None:
    with st.container(key="verdicts", gap="xsmall"):
        for at, finding in enumerate(findings(diagnosis)):
            checks.verdict_line(finding, assessment, saved, lambda: planning.judged(subject), first=at == 0)


for section in sections.on_page("diagnose", subject):
    sections.draw(section, subject, {"checks": verdict_lines})
