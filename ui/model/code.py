"""The Model page's Code tab: the analysis as R, Python or SQL."""

import streamlit as st

from core.errors import InputError, quoted
from core.evaluate.assessment import Assessment
from core.export.code import LANGUAGES, Language, abridged, script
from core.samples import FOLDER, SAMPLES
from core.table.reading import reading_of
from core.table.reading.record import origin_of
from core.workspace.workspace import SavedModel, Workspace

from .. import disclosure, show
from ..runtime.background import when_ready
from ..runtime.cache import Topic

_SCRIPT = "This {} script goes from your file to the same numbers, without Logit Lab."
_QUERY = "This query adds each row's probability to {}, in SQLite or PostgreSQL."

_CODE: Topic[str] = Topic()


def code(workspace: Workspace, saved: SavedModel, assessment: Assessment) -> None:
    sentence = st.container()
    with st.container(horizontal=True, vertical_alignment="center"):
        language: Language = st.segmented_control(
            "Language",
            list(LANGUAGES),
            default="r",
            required=True,
            format_func=lambda key: LANGUAGES[key].label,
            key="code language",
            label_visibility="collapsed",
            persist_state="session",
        )
        buttons = st.container(horizontal=True, horizontal_alignment="right")
    if (text := _written(language, assessment)) is None:
        return
    with sentence:
        origin = origin_of(assessment.model.table)
        query = _QUERY.format(f"all of {quoted(origin.selection.name)}" if origin else "a table named “data”")
        show.answer(query if language == "sql" else _SCRIPT.format(LANGUAGES[language].label))
    if not disclosure.is_told(workspace, {saved.id: assessment}, exact=True, coefficients=language == "sql"):
        return
    with buttons:
        _sample_file(assessment)
        _download(language, saved, text)
    st.code(abridged(text), language, wrap_lines=True)


def downloads(saved: SavedModel, assessment: Assessment) -> None:
    """A button for each language, and the reason where there can be none."""
    buttons = st.container(horizontal=True)
    for language, kind in LANGUAGES.items():
        try:
            text = _written(language, assessment)
        except InputError as refusal:
            show.note(f"No {kind.label} code: {refusal}")
            continue
        if text is not None:
            with buttons:
                _download(language, saved, text)
    with buttons:
        _sample_file(assessment)


def _written(language: Language, assessment: Assessment) -> str | None:
    return when_ready(
        _CODE.key(language, assessment), lambda _: script(language, assessment), "Writing the code"
    )


def _download(language: Language, saved: SavedModel, text: str) -> None:
    kind = LANGUAGES[language]
    st.download_button(
        f"{kind.label} {'query' if language == 'sql' else 'script'}",
        text.encode,  # sent only on a click
        show.file_stem(f"{saved.name} code") + kind.suffix,  # random.py would hide Python's own module
        kind.mime,
        key=f"download code {language} {saved.id}",
        on_click="ignore",
        icon=":material/download:",
    )


def _sample_file(assessment: Assessment) -> None:
    """Whoever opened a sample has no file of it for the script to read."""
    table = assessment.model.table
    reading = reading_of(table)
    if reading and any(
        (sample.title, sample.file) == (table.name, reading.file) for sample in SAMPLES.values()
    ):
        st.download_button(
            "Data file",
            (FOLDER / reading.file).read_bytes,
            reading.file,
            "text/csv",
            help="The sample's file. Keep it in the same folder as the script.",
            on_click="ignore",
            icon=":material/download:",
        )
