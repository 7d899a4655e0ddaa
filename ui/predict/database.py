"""Scoring the whole table in the database that the rows came from."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from core.errors import InputError, counted, quoted
from core.explain.numbers import cutoff_text, percent
from core.export.code.sql.in_database import DatabaseScores, scored_in_database
from core.model.scoring_model import ScoringModel
from core.table.reading.origin import Extract
from core.workspace.workspace import Workspace

from .. import show
from ..rows import first_rows
from ..runtime.background import asked_for, when_ready
from ..runtime.cache import Topic, forget

_SCORES: Topic[DatabaseScores] = Topic(lasts="tab")


def view(selection: Extract, workspace: Workspace, models: Mapping[str, ScoringModel]) -> None:
    name, model = next(iter(models.items()))
    key = _SCORES.key(workspace.table, model, workspace.cutoff)
    sentence, found = st.container(), None
    if asked_for(key, "Score every row there"):
        work = partial(scored_in_database, model, workspace.table, workspace.cutoff)
        try:
            found = when_ready(key, work, "Scoring in the database")
        except InputError:
            forget(key)  # the next click asks again
            raise
    with sentence:
        if found is None:
            show.answer(f"The database can score all of {quoted(selection.name)} with {quoted(name)}.")
        else:
            show.answer(_summary(name, found, workspace.cutoff))
    show.note("Nothing is written there. To keep every score, run the SQL from the Model page's Code tab.")
    if found is not None and found.scored:
        show.download(f"Download the top {len(found.top):,}", lambda: found.top, f"{selection.name} top")
        first_rows(found.top, len(found.top), "Likeliest rows", list(found.top.columns[:1]))


def _summary(name: str, found: DatabaseScores, cutoff: float) -> str:
    scored = f"{quoted(name)} scored {found.scored:,} of {counted(found.rows, 'row')} in the database."
    if not found.scored:
        return scored
    return (
        f"{scored} Their mean probability is {percent(found.mean)}, and {found.flagged:,} reach the cutoff "
        f"of {cutoff_text(cutoff)}."
    )
