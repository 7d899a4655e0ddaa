"""The table as it was read."""

from pathlib import PurePath

import streamlit as st

from core.explain.user_rows import as_typed
from core.workspace.workspace import Workspace

from .. import show
from ..downloads import download_all
from ..rows import MOST_COLUMNS, grid, sendable, some_columns
from ..widgets import scoped
from . import correcting, reading

_MOST_CELLS = 20_000


def rows(workspace: Workspace) -> None:
    reading.summary(workspace)
    table = workspace.table
    columns = some_columns(len(table.columns), MOST_COLUMNS, "preview")
    shown = sendable(table.frame.iloc[:, columns], _MOST_CELLS)
    exact = {
        name: st.column_config.NumberColumn(format="%g") for name in shown.select_dtypes("number").columns
    }
    days = {
        str(name): st.column_config.DateColumn(format="YYYY-MM-DD")
        for name, dates in shown.select_dtypes("datetime").items()
        if dates.equals(dates.dt.normalize())
    }
    key = scoped(f"preview {hash((workspace.source, workspace.steps))} {columns.start}")
    above = st.container()  # below the grid, the form would be out of sight
    chosen = grid(
        shown.set_axis(shown.index + 1),
        "The first rows of the data",
        column_config=exact | days,
        height=min(390, 38 + 35 * len(shown)),
        key=key,
        on_select="rerun",
        selection_mode="single-cell",
    )
    for at, column in chosen.selection.cells:
        with above:
            correcting.form(workspace, column, int(shown.index[at]), key)
    with st.container(horizontal=True, vertical_alignment="center"):
        some = f"The first {len(shown):,} of {len(table):,} rows. " * (len(shown) < len(table))
        show.note(f"{some}Click a cell to correct it.")
        name = f"{PurePath(table.name).stem} prepared"
        download_all("Download the table", lambda: as_typed(table.frame), name, table.frame.size, (table,))
