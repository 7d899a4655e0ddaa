"""Adding another file's columns or rows: what would match is shown before anything changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.errors import InputError, Notice, counted, named, quoted
from core.explain.data.additions import addition_effect
from core.explain.sheet import Cell
from core.prepare.corrected_keys import rejoined, with_keys_corrected
from core.table.additions import AddedTable, Matches, Pairs, join_of, likely_key
from core.table.reading import FileTable, read_bytes
from core.table.table import Table
from core.workspace.additions import add_table, names_taken, remove_table, replaced_by, without
from core.workspace.reconcile import waiting_notices
from core.workspace.workspace import Workspace

from .. import show, uploads
from ..runtime import pending
from ..runtime.background import when_ready
from ..runtime.cache import Topic, cached
from ..widgets import button, scoped

_JOINED, _APPENDED = "File with the columns to add", "File with the rows to add"
_SAME, _APART = "They are the same key", "They are different keys"


@dataclass(frozen=True, eq=False)
class _Trial:
    """What adding the table would do, or why it would be refused."""

    addition: AddedTable | None = None
    figures: tuple[tuple[str, int], ...] = ()
    near_miss: str = ""
    fault: str = ""
    notices: tuple[Notice, ...] = ()


_TRIAL: Topic[_Trial] = Topic()
_EFFECTS: Topic[list[str]] = Topic()
_LIKELY_KEY: Topic[list[str]] = Topic()


def join_form(workspace: Workspace) -> None:
    def read(file: uploads.HeldFile, _: Table) -> FileTable:
        return read_bytes(file.data, file.name, file.options, asks_encoding=True)

    other = _other_table(
        _JOINED, workspace, read, "It needs a column, such as an ID, that this table has too."
    )
    if other is None or not (keys := _keys(workspace.source, other)):
        return
    trial = _tried(workspace, other, keys, False)
    if trial and trial.near_miss:
        show.note(trial.near_miss)
        key = scoped(f"near misses {id(other)} {keys}")
        answer = st.radio("Such keys", [_SAME, _APART], index=None, key=key, label_visibility="collapsed")
        if answer is None:
            return
        trial = _tried(workspace, other, keys, True) if answer == _SAME else trial
    if trial:
        _offer(workspace, trial, _JOINED, "Add the columns")


def append_form(workspace: Workspace) -> None:
    hint = "Its columns are matched by name, and read as the first file's were."
    other = _other_table(_APPENDED, workspace, uploads.HeldFile.table, hint)
    if other is not None and (trial := _tried(workspace, other, (), False)):
        _offer(workspace, trial, _APPENDED, "Add the rows")


FORMS: dict[str, Callable[[Workspace], None]] = {
    "Add columns from another file (join)": join_form,
    "Add rows from another file (append)": append_form,
}


def added_tables(workspace: Workspace) -> None:
    """They head the list of steps, since every step runs after them."""
    source = rejoined(workspace.source, workspace.table.steps)
    effects = when_ready(
        _EFFECTS.key(source),
        lambda _: [addition_effect(source, one) for one in source.additions],
        "Counting the matches",
        quick_on=source,
    )
    for at, addition in enumerate(source.additions):
        with st.container(
            horizontal=True, vertical_alignment="center", wrap=False, key=f"listed-step-file-{at}"
        ):
            with st.container(gap=None):
                st.text(f"{at + 1}. {addition.describe()}")
                if effects:
                    show.note(effects[at])
            button(
                "Remove",
                pending.revise,
                partial(remove_table, addition=addition),
                key=f"remove table {hash(addition)}",
                depends_on=partial(_has, addition),
                type="tertiary",
            )


def _has(addition: AddedTable, now: Workspace) -> bool:
    return addition in now.source.additions


def _other_table(
    box: str, workspace: Workspace, read: Callable[[uploads.HeldFile, Table], FileTable], hint: str
) -> Table | None:
    if (file := uploads.held(box)) is None:
        uploads.uploader(box)
        show.note(hint)
        return None
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.text(file.name, width="stretch")
        button("Choose another", uploads.hold, box, None, key=f"other {box}", type="tertiary")
    try:
        return uploads.when_read(file, workspace.source, read)
    except InputError as refusal:
        show.error(str(refusal))
        return None


def _keys(table: Table, other: Table) -> Pairs:
    """Empty until each has its partner."""
    key = scoped(f"join keys {id(other)}")
    likely = cached(_LIKELY_KEY.key(table, other), partial(likely_key, table, other))
    ours = st.multiselect(
        "Match rows by", table.columns, likely, key=key, placeholder="Choose a column", select_all=False
    )
    by_folded, pairs = {name.casefold(): name for name in other.columns}, []
    for name in ours:
        theirs = name if name in other.frame else by_folded.get(name.casefold())
        theirs = st.selectbox(
            f"The other file's column for {show.code(name)}",
            other.columns,
            None if theirs is None else other.columns.index(theirs),
            key=f"{key} {name}",
            placeholder="Choose a column",
        )
        if theirs is not None:
            pairs.append((name, theirs))
    return tuple(pairs) if len(pairs) == len(ours) else ()


def _tried(workspace: Workspace, other: Table, keys: Pairs, loose: bool) -> _Trial | None:
    key = _TRIAL.key(workspace.table, workspace.all_models, workspace.split, other, keys, loose)
    work = partial(_trial, workspace, other, keys, loose)
    return when_ready(
        key, lambda _: work(), "Matching the rows", quick_on=max(workspace.source, other, key=len)
    )


def _trial(workspace: Workspace, other: Table, keys: Pairs, loose: bool) -> _Trial:
    source, near = workspace.source, ""
    try:
        if keys:
            source = without(source, replaced_by(workspace, AddedTable(other, keys)))
            addition = join_of(source, other, keys, loose, names_taken(workspace))
            found = Matches.of(addition, with_keys_corrected(workspace.table.steps, addition, source.frame))
            near = found.near_miss
            figures = {
                "Matched": found.matched,
                "No match": len(source) - found.matched,
                "Unused there": found.unused,
            }
        else:
            addition, figures = AddedTable(other), {"Rows now": len(source), "Rows added": len(other)}
        changed = add_table(workspace, addition)
    except InputError as refusal:
        return _Trial(near_miss=near, fault=str(refusal))
    new = [one for one in changed.table.notices if one not in workspace.table.notices]
    aside = [
        one for one in waiting_notices(changed, "would be") if len(changed.waiting) > len(workspace.waiting)
    ]
    return _Trial(addition, tuple(figures.items()), near, notices=(*new, *aside))


def _offer(workspace: Workspace, trial: _Trial, box: str, action: str) -> None:
    if (addition := trial.addition) is None:
        show.error(trial.fault)
        return
    show.tiles((Cell(label), Cell(f"{count:,}")) for label, count in trial.figures)
    show.notices(trial.notices)

    def added(changed: Workspace) -> None:
        pending.replace_workspace(changed)
        uploads.hold(box, None)

    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        button(
            action,
            pending.changing,
            partial(add_table, addition=addition),
            added,
            "Adding the table",
            key=f"add table {hash(addition)}",
            depends_on=lambda now: now.source,
            type="primary",
            disabled=pending.under_way(),
        )
        show.note(_promise(workspace, addition))


def _promise(workspace: Workspace, addition: AddedTable) -> str:
    if not addition.keys:
        kept = f"The {counted(len(workspace.source), 'row')} here keep their side of the split."
        return kept if workspace.split else ""
    again = f" It replaces the earlier {quoted(addition.name)}." if replaced_by(workspace, addition) else ""
    return f"Adds {named(dict(addition.columns), 5)}.{again}"
