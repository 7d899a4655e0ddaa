"""Choosing which rows train a model and which test it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.errors import InputError, counted
from core.model.fitting import divide
from core.model.specifying import starting_spec
from core.table.profile import guess_split
from core.table.split import ColumnSplit, RandomSplit, Split, training_marks
from core.workspace import Workspace

from .. import show, state
from ..memory import remembered
from ..results import profiles
from ..widgets import bound

_KINDS = {"none": "None: fit on all rows", "random": "Random", "column": "By a column"}


def _set(split: Split | None) -> None:
    state.change(lambda now: replace(now, split=split))


def _split_columns(workspace: Workspace) -> dict[str, tuple[str, ...]]:
    return {
        p.name: p.two_levels
        for p in profiles(workspace.table).values()
        if p.two_levels and p.name != workspace.outcome
    }


def _by_column(name: str, levels: tuple[str, ...]) -> ColumnSplit:
    return ColumnSplit(name, None if training_marks(list(levels)) else levels[0])


def split_picker(workspace: Workspace) -> None:
    def choose(kind: str) -> None:
        if kind != "column":
            return _set(RandomSplit() if kind == "random" else None)
        columns = _split_columns(workspace)
        if not columns:
            raise InputError(
                "To split by a column, the table needs one with two values, such as “train” and “test”."
            )
        return _set(guess_split(profiles(workspace.table)) or _by_column(*columns.popitem()))

    bound(
        st.selectbox,
        "Split into training and test rows",
        workspace.split.kind if workspace.split else "none",
        lambda kind: state.attempt(lambda: choose(kind)),
        key="split",
        options=list(_KINDS),
        format_func=_KINDS.get,
        help=show.help_for("split"),
    )


def split_details(workspace: Workspace) -> None:
    split = workspace.split
    if split is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if isinstance(split, RandomSplit):
            _random_details(split)
        elif isinstance(split, ColumnSplit):
            _column_details(workspace, split)
    if workspace.outcome is not None and workspace.event is not None:
        _sizes(workspace, workspace.outcome)


def _random_details(split: RandomSplit) -> None:
    def edit(**changes: Any) -> None:
        _set(replace(split, **changes))

    percent = round(100 * split.share)
    bound(
        st.number_input,
        "Training share, %",
        percent,
        lambda new: edit(share=new / 100),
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
        lambda new: edit(seed=new),
        key="seed",
        min_value=0,
        max_value=2**32 - 1,
        width=170,
        help=seeds,
    )
    balance = "Gives the training and test rows the same event rate."
    bound(
        st.toggle,
        "Stratified",
        split.stratified,
        lambda new: edit(stratified=new),
        key="stratified",
        help=balance,
    )


def _column_details(workspace: Workspace, split: ColumnSplit) -> None:
    columns = _split_columns(workspace)
    options = list(dict.fromkeys([*columns, split.column]))
    bound(
        st.selectbox,
        "Split column",
        split.column,
        lambda name: _set(_by_column(name, columns[name])),
        key="split column",
        options=options,
        width=260,
    )
    if split.training is not None and split.column in columns:
        levels = columns[split.column]
        bound(
            st.selectbox,
            "Training rows have",
            split.training,
            lambda level: _set(replace(split, training=level)),
            key="training",
            options=levels,
            width=260,
        )


def _sizes(workspace: Workspace, outcome: str) -> None:
    def describe() -> str:
        training, test = divide(
            workspace.table, starting_spec(workspace.table, outcome, workspace.event), workspace.split
        )
        return (
            f"{counted(training.size, 'training row')} and {counted(test.size if test else 0, 'test row')}."
        )

    try:
        show.note(remembered(("split sizes", workspace.table, outcome, workspace.split), describe))
    except InputError as error:
        show.error(str(error))
