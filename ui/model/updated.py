"""The Model page of an updated model, whose terms are its original's and cannot be edited."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import InputError, quoted
from core.workspace.workspace import SavedModel, Workspace

from .. import results, show
from . import managing, views


def page(workspace: Workspace, saved: SavedModel, editor: DeltaGenerator, findings: DeltaGenerator) -> None:
    with editor, st.container(border=True):
        managing.name_box(saved)
        show.note(saved.typed or saved.spec.brief_formula)
        show.note("An updated model keeps its terms. To change them, edit the original and update it again.")
    with findings:
        try:
            assessment = results.assessed(workspace, saved)
        except InputError as error:
            show.error(f"{quoted(saved.name)} cannot be used. {error}")
            show.link("roc", "Go to the ROC page")
            return
        views.results(workspace, saved, assessment)
