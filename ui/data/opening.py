"""Opening the user's own file, or cells pasted from a spreadsheet."""

import streamlit as st

from core.table.reading import ReadOptions

from ..widgets import scoped
from . import reading_attempt as attempt
from .reading_options import Upload


def file_picker() -> None:
    attempt.uploader(
        "Upload a file: CSV or other text, Excel, SPSS, Stata, SAS, Parquet or a Logit Lab project",
        "open",
        ReadOptions(),
        "Titles, totals, decimal commas and the like are fine. You will see how the file was read.",
    )
    attempt.follow("open")
    with st.expander("Or paste cells from a spreadsheet"), st.form(scoped("paste"), border=False):
        key = scoped("pasted cells")
        st.text_area("Cells, with the column names in the first row", key=key, height=160)
        st.form_submit_button("Read these cells", on_click=_read_pasted, args=(key,))


def _read_pasted(key: str) -> None:
    cells = st.session_state[key].encode(errors="replace")
    attempt.start("open", Upload(cells + b"\n", "Pasted cells"), ReadOptions(encoding="utf_8"))
