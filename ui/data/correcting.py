"""Correcting the cell that was clicked in the preview."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.prepare.corrections import cell_text
from core.workspace.corrections import file_column
from core.workspace.edits import correct_cell
from core.workspace.workspace import Workspace

from .. import show
from ..runtime import pending
from ..widgets import button


def form(workspace: Workspace, column: str, row: int, key: str) -> None:
    """`row` is an id. It can be changed, since the preview holds only the first rows."""
    key = f"{key} {column} {row}"
    with st.container(horizontal=True, vertical_alignment="bottom", key="correcting"):
        try:
            file_column(workspace, column)
        except InputError as refusal:
            show.note(str(refusal))
            return
        row = st.number_input("Row", 1, len(workspace.source), row + 1, key=f"{key} row", width=130) - 1
        if row not in workspace.table.frame.index:
            show.note(f"A step leaves row {row + 1:,} out.")
            return
        box, shown = f"{key} {row} value", cell_text(workspace.table.column(column), row)
        st.text_input(show.code(column), shown, key=box, width=220, placeholder="Missing", autocomplete="off")

        def correct() -> None:
            if (typed := st.session_state[box]) != shown:
                pending.revise(partial(correct_cell, column=column, row=row, typed=typed))

        button(
            "Correct the cell",
            correct,
            type="primary",
            key=f"{box} correct",
            depends_on=lambda now: now.source,
        )
        show.note("It becomes a step, which Prepare lists. Your file stays as it is.")
