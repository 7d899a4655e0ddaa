"""The table as it was read."""

import streamlit as st

from core.explain.table_sheets import column_sheet
from core.workspace import Workspace

from .. import show
from ..memory import remembered
from ..results import profiles
from . import reading

_MOST_CELLS = 20_000


def rows(workspace: Workspace) -> None:
    reading.summary(workspace)
    table = workspace.table
    shown = table.frame.head(min(1000, max(_MOST_CELLS // len(table.columns), 5)))
    # A categorical column would carry every one of its levels to the browser.
    shown = shown.astype(dict.fromkeys(shown.select_dtypes("category").columns, "string"))
    exact = {
        name: st.column_config.NumberColumn(format="%g") for name in shown.select_dtypes("number").columns
    }
    days = {
        str(name): st.column_config.DateColumn(format="YYYY-MM-DD")
        for name, dates in shown.select_dtypes("datetime").items()
        if dates.equals(dates.dt.normalize())
    }
    st.dataframe(
        shown.set_axis(shown.index + 1),
        column_config=exact | days,
        placeholder="",
        height=min(390, 38 + 35 * len(shown)),
        alt="The first rows of the data",
    )
    if len(shown) < len(table):
        show.note(f"The first {len(shown):,} of {len(table):,} rows.")


def columns(workspace: Workspace) -> None:
    table = workspace.table
    show.sheet(remembered(("column sheet", table), lambda: column_sheet(table, profiles(table))))
