"""One attempt to read a file: its progress, its questions, and what becomes of the table.

The work in hand changes only when an attempt succeeds.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from weakref import WeakKeyDictionary

import streamlit as st

from core.errors import InputError, Notice
from core.table.profile import ColumnProfile
from core.table.reading import FileTable, Question, ReadOptions, read_bytes, reading_of
from core.table.reading.formats.encodings import WhichEncoding
from core.table.reading.formats.tables import WhichTable
from core.table.reading.record import WITH_ENCODING, origin_of
from core.table.table import Table
from core.workspace.edits import with_corrected_file
from core.workspace.sampled import with_sampled_prevalence
from core.workspace.workspace import Workspace

from .. import show
from ..results import profiles
from ..runtime import background, inbox, pending, state
from ..runtime.cache import Topic, entries, forget
from ..upload_box import upload_box
from ..widgets import button
from .attempts import Purpose, attempt_key
from .project import opened_as_project
from .reading_options import Upload, file_options, sheet_picker, top_of_file

Profiles = dict[str, ColumnProfile]

_ALWAYS_SHOWN = ("model_shelved", "set_aside")  # for as long as they hold, each with its button
_MOST_BUTTONS = 6

_READ: Topic[FileTable | InputError] = Topic(lasts="tab")


@dataclass(frozen=True, eq=False)
class Attempt:
    upload: Upload
    options: ReadOptions = field(default_factory=ReadOptions)


def start(purpose: Purpose, upload: Upload, options: ReadOptions) -> None:
    _end(purpose)
    st.session_state[attempt_key(purpose)] = Attempt(upload, options)


def reread(upload: Upload, shown: ReadOptions, options: ReadOptions) -> None:
    """`options` are those `shown` with one change, which adds to any change that is still being read."""
    earlier: Attempt | None = st.session_state.get(attempt_key("reread"))
    changes = {name: value for name, value in vars(options).items() if value != getattr(shown, name)}
    start("reread", upload, replace(earlier.options, **changes) if earlier else options)


def open_file(data: bytes, name: str, encoding: str | None) -> None:
    if not opened_as_project(data, name):
        start("open", Upload(data, name), ReadOptions(encoding=encoding))


def upload_of(table: Table) -> Upload | None:
    """The file behind a table, for as long as the session holds the table."""
    return _uploads().get(table)


def uploader(label: str, options: ReadOptions, hint: str) -> None:
    """For a corrected version of the file in hand."""
    upload_box(label, lambda data, name: start("correct", Upload(data, name), options), help=hint)
    follow("correct")


def follow(purpose: Purpose) -> None:
    """Shows how the attempt stands, and takes its table once it has one."""
    attempt: Attempt | None = st.session_state.get(attempt_key(purpose))
    if attempt is None or (purpose != "open" and pending.under_way()):
        return
    result = background.when_ready(_READ.key(attempt), lambda _: _read(attempt, purpose), "Reading the file")
    if isinstance(result, InputError):
        _ask(purpose, attempt, result)
    elif result is not None:
        found = profiles(result)  # may stop the page behind a progress bar, so the attempt must still stand
        inbox.uninterrupted(partial(_succeed, purpose, result, found))
        st.rerun()


def recent_losses() -> tuple[Notice, ...]:
    """What no longer applied after the last change of file. It shows until the work next changes."""
    workspace, notices = st.session_state.get("losses", (None, ()))
    if workspace is not state.current():
        st.session_state.pop("losses", None)
        return ()
    return tuple(notices)


def _uploads() -> WeakKeyDictionary[Table, Upload]:
    uploads: WeakKeyDictionary[Table, Upload] = st.session_state.setdefault("files", WeakKeyDictionary())
    return uploads


def _end(purpose: Purpose) -> None:
    if attempt := st.session_state.pop(attempt_key(purpose), None):
        forget(_READ.key(attempt))


def _succeed(purpose: Purpose, table: FileTable, found: Profiles) -> None:
    attempt = st.session_state.pop(attempt_key(purpose))
    del entries()[_READ.key(attempt)]  # `forget` would take the table's profiles with it
    _uploads()[table] = attempt.upload
    state.attempt(lambda: _adopt(purpose, table, found))


def _read(attempt: Attempt, purpose: Purpose) -> FileTable | InputError:
    if purpose == "correct" and attempt.options.encoding:  # it may have been saved as Unicode this time
        found = _read(replace(attempt, options=replace(attempt.options, encoding=None)), "open")
        if isinstance(found, FileTable) or (
            isinstance(found, Question) and not isinstance(found, WhichEncoding)
        ):
            return found
    try:
        return read_bytes(attempt.upload.data, attempt.upload.name, attempt.options, asks_encoding=True)
    except InputError as refusal:
        inherited = purpose == "correct" and attempt.options != ReadOptions()
        if inherited and not isinstance(refusal, Question):  # they may name a sheet or column that has gone
            return _read(Attempt(attempt.upload), purpose)
        return refusal.with_traceback(None)


def _adopt(purpose: Purpose, table: FileTable, found: Profiles) -> None:
    now = state.current()
    has_work = now is not None and bool(
        now.source.additions or now.steps or now.waiting_steps or now.all_models or now.waiting
    )
    before = reading_of(now.source) if now else None
    other_sheet = purpose == "reread" and before is not None and before.sheet != table.reading.sheet
    if now is None or purpose == "open" or (other_sheet and has_work):
        state.open_workspace(_guessed(table, found))
    elif not has_work and (other_sheet or now.outcome not in table.columns):
        state.change(lambda _: _guessed(table, found))
    else:
        carried = partial(with_corrected_file, source=table)
        pending.changing(carried, partial(_carry_on, purpose), "Moving your work to the new table")


def _guessed(table: FileTable, found: Profiles) -> Workspace:
    return with_sampled_prevalence(Workspace.guessed(table, found), is_new=True)


def _carry_on(purpose: Purpose, carried: tuple[Workspace, tuple[Notice, ...]]) -> None:
    changed, notices = carried
    if purpose == "correct":  # the earlier version stays in the store
        state.open_workspace(with_sampled_prevalence(changed))
        message = f"Your work now uses the corrected file, {changed.source.name}."
        if origin_of(changed.source):
            message = "Your work now uses the rows that the database has now."
        notices = (Notice("file_corrected", message), *notices)
    else:
        pending.replace_workspace(changed)
    st.session_state["losses"] = (state.current(), [n for n in notices if n.code not in _ALWAYS_SHOWN])


def _ask(purpose: Purpose, attempt: Attempt, refusal: InputError) -> None:
    def retry(options: ReadOptions) -> None:
        start(purpose, attempt.upload, options)

    with st.container(border=True):
        if isinstance(refusal, Question):
            show.heading(f"A question about {attempt.upload.name}")
            show.answer(refusal.asks)
        else:
            show.error(str(refusal))
        with st.container(horizontal=True, vertical_alignment="center"):
            if isinstance(refusal, WhichTable) and len(refusal.names) > _MOST_BUTTONS:
                sheet_picker(refusal.names, None, retry, f"which {purpose}", width=320)
            elif isinstance(refusal, Question):
                _choice_buttons(refusal, purpose, retry)
            leave = "Cancel" if isinstance(refusal, Question) else "Dismiss"
            button(leave, _end, purpose, type="tertiary", key=f"cancel {purpose}")
            if state.current():
                show.note("Your current work is unchanged.")
        if isinstance(refusal, WhichTable | WhichEncoding):
            return
        seen = attempt.upload.glimpse(attempt.options)
        if seen.sheets or seen.format in WITH_ENCODING:
            with st.expander("See the file, or read it another way", expanded=len(seen.sheets) > 1):
                file_options(seen, attempt.options, None, retry, f"attempt {purpose}")
                top_of_file(seen)


def _choice_buttons(question: Question, purpose: Purpose, retry: Callable[[ReadOptions], None]) -> None:
    for at, choice in enumerate(question.choices):
        label = show.code(choice.label) if isinstance(question, WhichTable | WhichEncoding) else choice.label
        button(label, retry, choice.options, key=f"choice {purpose} {at}")
