"""The Report page's tabs: a report to look at and download, and code."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.errors import InputError, Notice, quoted
from core.evaluate.assessment import Assessment
from core.export.report.build import build_report
from core.export.report.document import Chapter, Report
from core.export.report.formats import FORMATS, rendered
from core.export.report.outline import Style
from core.export.report.study import Study
from core.jobs import Progress, stage
from core.sections.subject import Selection
from core.workspace.report_choices import ReportChoices
from core.workspace.workspace import SavedModel, Workspace

from .. import disclosure, results, show
from ..downloads import slow_download
from ..model.code import downloads
from ..runtime.background import when_ready
from ..runtime.cache import Topic, cached
from ..sidebar import active_model_picker
from ..widgets import button, scoped
from . import choosing

_ROWS_HELP = (
    "Adds the misclassified and the most influential rows, a dot for each row under the fitted curve, and "
    "the case you typed on the Predict page, with exact ranges and small counts. "
    "Leave it off for anyone who should not see the data."
)
_MOST_PREVIEWED = 850_000  # bytes, which keeps the whole page under a megabyte

_STUDY: Topic[Study] = Topic()
_MODEL_CHAPTERS: Topic[dict[Hashable, Chapter]] = Topic()
_PAGE: Topic[tuple[Report, bytes]] = Topic()


def report(workspace: Workspace) -> None:
    main = _needed_model(workspace)
    choices, preview = st.columns([1, 3], gap="medium")
    with choices:
        style = choosing.purpose(workspace)
        _model_picker(workspace)
        models = [main, *choosing.compared(workspace, style)]
        selection = choosing.columns(workspace, style, main)
        choosing.title(workspace)
        with st.expander("Sections"):
            sections = choosing.sections(workspace, style, len(models))
        with_rows = st.toggle(
            "Show individual rows", key=scoped("report rows"), help=_ROWS_HELP, persist_state="session"
        )
    with preview:
        written = _written(workspace, models, style, sections, selection, with_rows)
        if written is None:
            return
        _downloads(written)
        _, page = written
        if len(page) > _MOST_PREVIEWED and not _previewed(page):
            show.note("This report is large, so it is sent to the browser only when you ask.")
        else:
            with st.container(key="report-preview"):
                st.iframe(page.decode(), height=590, alt="Preview of the report")


def _previewed(page: bytes) -> bool:
    """Its button stands in for it until then."""
    key = scoped("report previewed")
    if st.session_state.get(key) == hash(page):
        return True
    button(f"Preview it ({len(page) / 1e6:.1f} MB)", st.session_state.update, {key: hash(page)})
    return False


def code(workspace: Workspace) -> None:
    saved = _needed_model(workspace)
    show.answer(
        "The R and Python scripts go from your original file to the same numbers, without Logit Lab. "
        "The SQL scores rows in a database."
    )
    _model_picker(workspace, width=300)
    assessment = results.assessed(workspace, saved)
    if disclosure.is_told(workspace, {saved.id: assessment}, exact=True):
        downloads(saved, assessment)
    show.link("model", "Read the code on the Model page")


def _needed_model(workspace: Workspace) -> SavedModel:
    if workspace.active is None:
        show.dead_end("There is no model to hand over yet.", "model", "Build one on the Model page")
    return workspace.active


def _model_picker(workspace: Workspace, **look: Any) -> None:
    if len(workspace.models) > 1:
        active_model_picker(workspace, "Main model", "report model", **look)


def _written(
    workspace: Workspace,
    models: list[SavedModel],
    style: Style,
    sections: tuple[str, ...],
    selection: Selection,
    with_rows: bool,
) -> tuple[Report, bytes] | None:
    """The report and its HTML, or None while they are being written."""
    fitted, refused = _fitted(workspace, models)
    by_id = {model.id: fitted[model.name] for model in models if model.name in fitted}
    if not (with_rows or disclosure.is_told(workspace, by_id, exact=False)):
        return None
    fitted = results.validated_all(fitted)
    if not all(one.held_out or one.folding for one in fitted.values()):
        return None
    title, analysed = workspace.report.title, replace(workspace, report=ReportChoices())
    key = _STUDY.latest(None, analysed, tuple(fitted.items()), refused, selection, with_rows)
    study = cached(key, lambda: Study(workspace, fitted, with_rows, refused, selection=selection))
    study.model_chapters = cached(_MODEL_CHAPTERS.latest(None, study.model_basis), dict)

    def work(progress: Progress) -> tuple[Report, bytes]:
        document = build_report(study, sections, title, lambda done: progress(0.8 * done), style)
        return document, rendered(document, "html", stage(progress, 4, 5))

    return when_ready(_PAGE.latest(None, study, style, sections, title), work, "Writing the report")


def _fitted(
    workspace: Workspace, models: list[SavedModel]
) -> tuple[dict[str, Assessment], tuple[Notice, ...]]:
    fitted, refused = {}, []
    for model in models:
        try:
            fitted[model.name] = results.assessed(workspace, model)
        except InputError as error:
            message = f"{quoted(model.name)} cannot be fitted. {error}"
            if not fitted:
                show.dead_end(message, "model", "Mend it on the Model page")
            refused.append(
                Notice("not_fitted", f"{message} Its formula is {model.spec.brief_formula}", serious=True)
            )
    return fitted, tuple(refused)


def _downloads(written: tuple[Report, bytes]) -> None:
    document, page = written
    with st.container(gap="xsmall"):
        buttons, status = st.container(horizontal=True), st.container()
    with buttons:
        for form, (label, summary, mime) in FORMATS.items():
            name = f"{show.file_stem(document.title)}.{form}"
            if form == "html":
                look: dict[str, Any] = {"type": "primary", "icon": ":material/download:", "help": summary}
                st.download_button(f"Download {label}", page, name, mime, on_click="ignore", **look)
            else:
                slow_download(
                    f"Download {label}",
                    partial(rendered, document, form),
                    name,
                    mime,
                    source=(written,),
                    doing=f"Making the {label} file",
                    status=status,
                    help=summary,
                )
