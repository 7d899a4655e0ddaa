"""How the file was read, with a way to change each decision or to swap in a corrected file."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.errors import counted
from core.explain.data.reading_sheets import column_reading_sheet, decision_line
from core.table.additions import first_file
from core.table.columns import Kind
from core.table.reading import Reading, ReadOptions, reading_of
from core.table.reading.summary import ROW_REASONS, merged_levels, missing_marks
from core.workspace.workspace import Workspace

from .. import show
from ..widgets import bound, button
from . import reading_attempt as attempt
from .attempts import under_way
from .reading_options import Retry, file_options, sheet_picker, top_of_file

_MOST_OFFERED = 200
_KINDS: dict[str, tuple[Kind | None, bool]] = {
    "Automatic": (None, False),
    "Numbers": ("numeric", False),
    "Categories": ("categorical", False),
    "Dates": ("date", False),
    "Tick box": (None, True),
}


def summary(workspace: Workspace) -> None:
    """One line of decisions, and the picker of a file that holds several tables."""
    first = first_file(workspace.source)
    reading, upload = reading_of(first), attempt.upload_of(first)
    if reading is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if upload and len(reading.sheets) > 1:
            sheet_picker(
                reading.sheets,
                reading.sheet,
                partial(attempt.start, "reread", upload),
                "preview",
                reading.table_noun,
                width=240,
            )
        show.note(decision_line(reading))
    attempt.follow("reread")
    if reading.origin:
        from .database_form import refresh  # SQLAlchemy is slow to import

        refresh(workspace)
        attempt.follow("correct")


def recent_losses() -> None:
    show.notices(attempt.recent_losses())


def view(workspace: Workspace) -> None:
    first = first_file(workspace.source)
    reading, upload = reading_of(first), attempt.upload_of(first)
    attempt.follow("reread")
    if reading and upload and not under_way("reread"):
        retry, seen = partial(attempt.reread, upload, reading.options), upload.glimpse(reading.options)
        file_options(seen, reading.options, reading, retry, "read")
        with st.grid(min_column_width=300):
            _missing_marks(reading, retry)
            _rows(reading, retry)
            _spellings(reading, retry)
        _switches(reading, retry)
        if seen.lines:
            with st.expander("The top of the file, as it stands"):
                top_of_file(seen)
        with st.expander("Column by column"):
            _one_column(reading, retry)
            show.sheet(column_reading_sheet(reading))
        if reading.options != (
            automatic := ReadOptions(sheet=reading.options.sheet, encoding=reading.options.encoding)
        ):
            button("Undo my changes to the reading", retry, automatic, size="small")
    elif reading and not upload:
        show.note(f"{decision_line(reading)} To change how it is read, load the file again below.")
    attempt.uploader(
        "Load a corrected version of this file",
        reading.options.for_another_version() if reading else ReadOptions(),
        "Your steps, split and models are kept and fitted again. Any that no longer apply are named.",
    )


def _missing_marks(reading: Reading, retry: Retry) -> None:
    options = reading.options
    # Stray words and a file's own codes have their own controls.
    fixed = {
        mark for c in reading.columns for mark in (c.missing if reading.format == "sav" else c.invalid_values)
    }
    found = [mark for mark in missing_marks(reading) if mark not in fixed][:_MOST_OFFERED]
    marks = list(dict.fromkeys([*found, *options.missing]))

    def edit(chosen: list[str]) -> None:
        added, removed = [m for m in chosen if m not in marks], [m for m in marks if m not in chosen]
        missing = [mark for mark in (*options.missing, *added) if mark not in removed]
        levels = [m for m in (*options.not_missing, *removed) if m not in added and m not in options.missing]
        retry(replace(options, missing=tuple(missing), not_missing=tuple(levels)))

    bound(
        st.multiselect,
        "Read as missing",
        marks,
        edit,
        key="missing marks",
        options=list(dict.fromkeys([*marks, *options.not_missing, "NA"])),
        accept_new_options=True,
        placeholder="Blank cells only; type to add",
        help="These count as missing in every column, as blank cells do. Remove one to keep it as a level.",
    )


def _rows(reading: Reading, retry: Retry) -> None:
    if reading.header_row is None:
        return
    options = reading.options
    reasons = {
        row: ROW_REASONS[group.reason]
        for group in reading.rows_left_out
        if group.reason != "empty"
        for row in group.rows[:_MOST_OFFERED]
    }
    names = {f"{row} ({reasons[row]})": row for row in sorted(reasons)}
    empty = sum(group.count for group in reading.rows_left_out if group.reason == "empty")

    def edit(chosen: list[str]) -> None:
        typed = {int(text) for text in chosen if text.strip().isdecimal()}
        restored = {row for name, row in names.items() if name not in chosen}
        skip = ({*options.skip_rows} | typed) - restored
        keep = ({*options.keep_rows} | (restored - {*options.skip_rows})) - typed
        retry(replace(options, skip_rows=tuple(sorted(skip)), keep_rows=tuple(sorted(keep))))

    bound(
        st.multiselect,
        f"Rows left out, besides {counted(empty, 'empty row')}" if empty else "Rows left out",
        list(names),
        edit,
        key="rows left out",
        options=[*names, *map(str, options.keep_rows)],
        accept_new_options=True,
        placeholder="None; type a row number to add",
        help="Rows are numbered as in the file. Remove one to read it as data.",
    )


def _spellings(reading: Reading, retry: Retry) -> None:
    merged = [column.name for column in reading.columns if merged_levels(column)]
    apart = [column.name for column in reading.columns if "case_kept" in column.caveats]
    apart += [column.name for column in reading.options.columns if column.merge_case is False]
    if not merged and not apart:
        return

    def edit(chosen: list[str]) -> None:
        options = reading.options
        for name in set(chosen) ^ set(merged):
            options = options.with_column(name, merge_case=name in chosen)
        retry(options)

    bound(
        st.multiselect,
        "Merge levels that differ only in case",
        merged,
        edit,
        key="merged spellings",
        options=list(dict.fromkeys([*merged, *apart])),
        placeholder="In no column",
        help="In these columns yes, Yes and YES are one level.",
    )


def _switches(reading: Reading, retry: Retry) -> None:
    options = reading.options
    has_row_names = any(column.reason == "row_names" for column in reading.columns_left_out)
    has_labels = any(column.value_labels for column in reading.columns)
    declares_missing = reading.format in ("rds", "rdata") and any(c.missing_ranges for c in reading.columns)
    for option, label, applies in (
        ("keep_row_names", "Keep the column of row names", has_row_names or options.keep_row_names),
        (
            "value_labels",
            "Use the file's value labels in place of its codes",
            has_labels or not options.value_labels,
        ),
        (
            "user_missing",
            "Treat the codes that the file declares missing as missing",
            reading.format == "sav" or declares_missing or not options.user_missing,
        ),
    ):
        if applies:
            edit = partial(_switch, retry, options, option)
            bound(st.checkbox, label, getattr(options, option), edit, key=option)


def _switch(retry: Retry, options: ReadOptions, option: str, on: bool) -> None:
    retry(options.with_option(option, on))


def _one_column(reading: Reading, retry: Retry) -> None:
    empty = [column.name for column in reading.columns_left_out if column.reason == "empty" and column.name]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Column", [*(column.name for column in reading.columns), *empty], width=300)
        chosen = reading.options.column(name)
        bound(
            st.selectbox,
            "Read as",
            next(
                label
                for label, kind in _KINDS.items()
                if kind == (chosen.read_as, chosen.tick_box and not chosen.read_as)
            ),
            lambda label: retry(
                reading.options.with_column(name, read_as=_KINDS[label][0], tick_box=_KINDS[label][1])
            ),
            key=f"read {name} as",
            options=list(_KINDS),
            width=200,
            help="As numbers or dates, any other cell becomes missing. In a tick box, a blank is No.",
        )
        if (column := reading.column(name)) and any("%y" in spelling for spelling in column.date_formats):
            bound(
                st.number_input,
                "Two-digit years end with",
                column.calendar.last_year,
                lambda year: retry(reading.options.with_column(name, last_year=year)),
                key=f"last year of {name}",
                min_value=1999,
                max_value=2099,
                width=200,
            )
        if chosen.corrections:
            button("Undo corrections", retry, reading.options.with_column(name, corrections=()))
