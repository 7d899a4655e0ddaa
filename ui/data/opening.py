"""The ways to open data: a file, pasted cells, recent work or a sample.

They are drawn before the table libraries are loaded, so what reads a table is imported on the click.
"""

import streamlit as st

from core.errors import Notice

from .. import show
from ..help.links import walkthroughs_link
from ..runtime import inbox, pending, state
from ..upload_box import upload_box
from ..widgets import scoped
from . import recent
from .attempts import under_way
from .databases import database_choice
from .samples import sample_cards


def welcome() -> None:
    """The Data page until there are data."""
    st.title("Logistic regression, without code", anchor=False)
    show.answer("Open a table with one row for each case and a column that says what happened.")
    with st.container(horizontal=True, vertical_alignment="center"):
        show.link("learn", "New to this? Start with a short lesson")
        walkthroughs_link()
    if st.session_state.get("forgotten"):
        show.notice(Notice("forgotten", "Your work has been deleted. Nothing of it is left in Logit Lab."))
    choices()


def choices() -> None:
    upload_box(
        "Upload a file: CSV, Excel, SPSS, Stata, SAS, R, JSON and others, or a Logit Lab project",
        _open,
        help="Other text, Parquet, ARFF and zipped files work too. Titles, totals, decimal commas and the "
        "like are fine. You will see how the file was read.",
    )
    if under_way("open"):
        from .reading_attempt import follow

        follow("open")
    with st.expander("Or paste cells from a spreadsheet"), st.form(scoped("paste"), border=False):
        key = scoped("pasted cells")
        st.text_area("Cells, with the column names in the first row", key=key, height=160)
        read = inbox.callback(key, _open_pasted, is_click=True)
        st.form_submit_button("Read these cells", on_click=read)
    database_choice()
    if recent.recent_work() or state.current():
        recent.whereabouts()
    recent.other_browsers()
    show.heading("Or try a sample")
    sample_cards()


def _open_pasted(cells: str) -> None:
    _open(cells.encode(errors="replace") + b"\n", None, "utf_8")


def _open(data: bytes, name: str | None, encoding: str | None = None) -> None:
    def read(_: None) -> None:
        from core.table.reading.record import PASTED

        from .reading_attempt import open_file

        open_file(data, name or PASTED, encoding)

    pending.opening(lambda: None, read, "Reading the file")
