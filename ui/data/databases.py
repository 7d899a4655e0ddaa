"""Opening a table from a named database, and refreshing it. Nothing shows where none is named.

The empty Data page draws this, so what talks to a database is imported only once one is chosen.
"""

import streamlit as st
from streamlit.errors import StreamlitAPIException

from core.errors import InputError
from core.table.database.connections import database_names, offer_databases

from .. import show
from ..runtime import libraries
from ..widgets import scoped


def named_databases() -> list[str]:
    """By the launcher, the environment, or the [databases] section of Streamlit's secrets."""
    try:
        if st.secrets.load_if_toml_exists():
            offer_databases(dict(st.secrets.get("databases", {})))
    except (InputError, StreamlitAPIException, OSError, TypeError, ValueError):
        show.error('The [databases] in Streamlit\'s secrets cannot be read. Write each as name = "URL".')
    return database_names()


def database_choice() -> None:
    if names := named_databases():
        box = st.expander("Or open a table from a database", key=scoped("database box"), on_change="rerun")
        if box.open:
            libraries.load_app()
            from .database_form import form

            with box:
                form(names)
