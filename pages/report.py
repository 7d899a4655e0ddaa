"""Report: how do I keep this and hand it over?"""

import streamlit as st

from ui import needs, show
from ui.data.project import project_download
from ui.report import views
from ui.shell import enter_page

enter_page()
workspace = needs.data("Report")
st.title("Report", anchor=False)
show.lazy_tabs(
    "report tabs", {"Report": views.report, "Code": views.code, "Project file": project_download}, workspace
)
