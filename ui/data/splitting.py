"""Choosing which rows train a model and which test it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date
from typing import Any

import streamlit as st

from core.errors import InputError, counted, named
from core.jobs import Progress
from core.model.fitting import divide
from core.model.specifying import starting_spec
from core.table.columns import is_number, level_name
from core.table.outcome import MOST_CLASSES
from core.table.profile import group_columns, guess_split
from core.table.split import (
    ColumnSplit,
    DateSplit,
    GroupSplit,
    RandomSplit,
    Split,
    group_column_of,
    training_marks,
)
from core.workspace.edits import with_split
from core.workspace.workspace import Workspace

from .. import show
from ..results import profiles
from ..runtime import state
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import bound

_KINDS = {
    "none": "None: fit on all rows",
    "random": "Random",
    "column": "By a column",
    "date": "By date",
    "group": "By group, such as site",
}

_SIZES: Topic[str] = Topic()


def _set(split: Split | None) -> None:
    state.change(lambda now: with_split(now, split))


def _split_columns(workspace: Workspace) -> dict[str, tuple[str, ...]]:
    return {
        p.name: p.two_levels
        for p in profiles(workspace.table).values()
        if p.two_levels and p.name != workspace.outcome
    }


def _by_column(name: str, levels: tuple[str, ...]) -> ColumnSplit:
    return ColumnSplit(name, None if training_marks(list(levels)) else levels[0])


def _date_columns(workspace: Workspace) -> list[str]:
    """Dates first, then numbers, which may be years."""
    found = [p for p in profiles(workspace.table).values() if p.distinct > 1 and p.name != workspace.outcome]
    return [p.name for kind in ("date", "numeric") for p in found if p.kind == kind]


def _group_columns(workspace: Workspace) -> list[str]:
    found = group_columns(profiles(workspace.table), len(workspace.table))
    return [name for name in found if name != workspace.outcome]


def _first_split(workspace: Workspace, kind: str) -> Split | None:
    if kind == "column":
        if columns := _split_columns(workspace):
            return guess_split(profiles(workspace.table)) or _by_column(*columns.popitem())
        raise InputError(
            "To split by a column, the table needs one with two values, such as “train” and “test”."
        )
    if kind == "date":
        if dates := _date_columns(workspace):
            return DateSplit.usual(workspace.table, dates[0])
        raise InputError("To split by date, the table needs a column of dates or years.")
    if kind == "group":
        if groups := [*filter(None, [workspace.group_column]), *_group_columns(workspace)]:
            return GroupSplit(groups[0])
        raise InputError("To split by group, the table needs a column whose values recur.")
    return RandomSplit() if kind == "random" else None


def split_picker(workspace: Workspace) -> None:
    chosen = workspace.split.kind if workspace.split else "none"
    bound(
        st.selectbox,
        "Split into training and test rows",
        chosen,
        lambda kind: state.change(lambda now: with_split(now, _first_split(now, kind))),
        key="split",
        # A random split already keeps the groups whole. This one is for larger groups, such as their sites.
        options=[kind for kind in _KINDS if kind != "group" or workspace.group_column or kind == chosen],
        format_func=_KINDS.get,
        help=show.help_for("split"),
    )


def split_details(workspace: Workspace) -> None:
    split = workspace.split
    if split is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if isinstance(split, RandomSplit):
            _share_and_seed(split)
            if split.group_column is None:
                _stratified(split)
        elif isinstance(split, GroupSplit):
            _column_picker(
                "Group column",
                split.column,
                _group_columns(workspace),
                lambda name: replace(split, column=name),
            )
            _share_and_seed(split)
        elif isinstance(split, DateSplit):
            _date_details(workspace, split)
        else:
            _column_details(workspace, split)
    outcome = profiles(workspace.table).get(workspace.outcome or "")
    if outcome and (workspace.event is not None or 2 < outcome.distinct <= MOST_CLASSES):
        _sizes(workspace, outcome.name)


def _adjust(shown: Split, **changes: Any) -> None:
    """Changes the split as it now is, since another of its settings may have just been typed."""

    def adjusted(now: Workspace) -> Workspace:
        return (
            with_split(now, replace(now.split, **changes))
            if now.split and now.split.kind == shown.kind
            else now
        )

    state.change(adjusted)


def _share_and_seed(split: RandomSplit | GroupSplit) -> None:
    percent = round(100 * split.share)
    bound(
        st.number_input,
        "Training share, %",
        percent,
        lambda new: _adjust(split, share=new / 100),
        key="share",
        min_value=1,
        max_value=99,
        step=5,
        width=170,
    )
    seeds = "The same seed always picks the same rows."
    bound(
        st.number_input,
        "Seed",
        split.seed,
        lambda new: _adjust(split, seed=new),
        key="seed",
        min_value=0,
        max_value=2**32 - 1,
        width=170,
        help=seeds,
    )


def _stratified(split: RandomSplit) -> None:
    balance = "Gives the training and test rows the same event rate."
    bound(
        st.toggle,
        "Stratified",
        split.stratified,
        lambda new: _adjust(split, stratified=new),
        key="stratified",
        help=balance,
    )


def _column_picker(label: str, column: str, offered: Iterable[str], split_by: Callable[[str], Split]) -> None:
    options = list(dict.fromkeys([*offered, column]))
    bound(
        st.selectbox, label, column, lambda name: _set(split_by(name)), key=label, options=options, width=260
    )


def _date_details(workspace: Workspace, split: DateSplit) -> None:
    def start_at(start: object) -> None:
        if start is not None:
            _adjust(split, start=level_name(start))

    _column_picker(
        "Date column",
        split.column,
        _date_columns(workspace),
        lambda name: DateSplit.usual(workspace.table, name),
    )
    if is_number(split.start):
        bound(
            st.number_input,
            "Test rows start at",
            float(split.start),
            start_at,
            key="start",
            format="%.10g",
            step=1.0,
            width=200,
        )
    else:
        bound(
            st.date_input,
            "Test rows start on",
            date.fromisoformat(split.start[:10]),
            start_at,
            key="first day",
            min_value=date(1000, 1, 1),
            max_value=date(3000, 1, 1),
            format="YYYY-MM-DD",
            width=200,
        )


def _column_details(workspace: Workspace, split: ColumnSplit) -> None:
    columns = _split_columns(workspace)
    _column_picker("Split column", split.column, columns, lambda name: _by_column(name, columns[name]))
    if split.training is not None and split.column in columns:
        levels = columns[split.column]
        bound(
            st.selectbox,
            "Training rows have",
            split.training,
            lambda level: _adjust(split, training=level),
            key="training",
            options=levels,
            width=260,
        )


def _sizes(workspace: Workspace, outcome: str) -> None:
    def describe(_: Progress) -> str:
        spec = workspace.designed(starting_spec(workspace.table, outcome, workspace.event))
        training, test = divide(workspace.table, spec, workspace.split)
        noun = spec.sample_design.noun
        tested = counted(test.size if test else 0, f"test {noun}")
        sizes = f"{counted(training.size, f'training {noun}')} and {tested}."
        column = group_column_of(workspace.split)
        same = named(workspace.split.columns if workspace.split else ())
        if column is not None:
            sizes += f" Rows with the same {same} stay on one side."
        if isinstance(workspace.split, RandomSplit | GroupSplit) and workspace.split.kept_sides:
            sizes += " Rows keep the sides that they had before the data changed."
        return sizes

    try:
        key = _SIZES.key(workspace.table, outcome, workspace.split, workspace.design)
        if sizes := when_ready(key, describe, "Splitting the rows", quick_on=workspace.table):
            show.note(sizes)
    except InputError as error:
        show.error(str(error))
