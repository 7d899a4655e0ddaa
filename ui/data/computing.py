"""The form for a computed column: a common one by clicking, or a typed expression, with its first rows."""

from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

import streamlit as st

from core.errors import InputError
from core.explain.data.computed import EXPRESSION_HELP, preview_sheet
from core.prepare.computed import Compute
from core.prepare.expressions import recipes
from core.prepare.expressions.parsing import ExpressionError, parse_expression
from core.prepare.extending import extended
from core.table.columns import Kind
from core.table.profile import ColumnProfile
from core.table.table import Table
from core.web.markup import sheet_html

from .. import show
from ..results import profiles
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from .forms import Fields, suggested_name

_PREVIEW: Topic[str] = Topic()

# An expression and a name for its column; None until enough is chosen.
_Asked = tuple[str, str] | None


@dataclass(frozen=True)
class _Asking:
    table: Table
    key: str

    @property
    def found(self) -> dict[str, ColumnProfile]:
        return dict(profiles(self.table))

    def _names(self, kinds: tuple[Kind, ...]) -> list[str]:
        names = [name for name, one in self.found.items() if one.distinct and one.kind in kinds]
        if not names:
            raise InputError("This table has no column of numbers.")
        return names

    def column(self, label: str, kinds: tuple[Kind, ...] = ("numeric",)) -> Any:
        return st.selectbox(
            label,
            self._names(kinds),
            None,
            self.table.naming.with_name,
            key=f"{self.key} {label}",
            placeholder="Choose a column",
        )

    def columns(self, label: str, kinds: tuple[Kind, ...] = ("numeric",)) -> list[str]:
        key = f"{self.key} {label}"
        return st.multiselect(
            label,
            self._names(kinds),
            format_func=self.table.naming.with_name,
            key=key,
            placeholder="Choose two or more",
            wrap=True,
        )

    def about(self, column: str) -> Fields:
        return Fields(self.table, self.found[column], f"{self.key} {column}")


_ANY: tuple[Kind, ...] = ("numeric", "categorical", "date")


def _ratio(ask: _Asking) -> _Asked:
    top, bottom = ask.column("Divide"), ask.column("By")
    return (recipes.of_two(top, "/", bottom), f"{top}_per_{bottom}") if top and bottom else None


def _difference(ask: _Asking) -> _Asked:
    first, second = ask.column("From", ("numeric", "date")), ask.column("Subtract", ("numeric", "date"))
    return (recipes.of_two(first, "-", second), f"{first}_minus_{second}") if first and second else None


def _of_items(function: str, name: str) -> Callable[[_Asking], _Asked]:
    def asked(ask: _Asking) -> _Asked:
        items = ask.columns("Items")
        if any(ask.found[item].missing for item in items):
            show.note(f"A row with missing items gets the {function} of those that it has.")
        return (recipes.of_columns(function, items), name) if len(items) > 1 else None

    return asked


def _reversed(ask: _Asking) -> _Asked:
    if not (item := ask.column("Item")):
        return None
    values, fields = ask.table.column(item), ask.about(item)
    with st.container(horizontal=True):
        lowest = fields.ask(
            st.number_input, "Lowest possible", value=float(values.min()), step=1.0, format="%g"
        )
        highest = fields.ask(
            st.number_input, "Highest possible", value=float(values.max()), step=1.0, format="%g"
        )
    return recipes.reversed_item(item, lowest, highest), f"{item}_reversed"


def _of_one(function: str, ending: str) -> Callable[[_Asking], _Asked]:
    def asked(ask: _Asking) -> _Asked:
        column = ask.column("Column")
        return (recipes.of_columns(function, [column]), f"{column}_{ending}") if column else None

    return asked


def _if_then(ask: _Asking) -> _Asked:
    if not (column := ask.column("If", _ANY)):
        return None
    fields = ask.about(column)
    condition = fields.condition("Condition")
    with st.container(horizontal=True):
        yes, no = fields.text("Then", "yes"), fields.text("Otherwise", "no")
    if not any(condition.values):
        return None
    return recipes.if_then(condition, yes, no, bool(fields.profile.missing)), f"{column}_group"


def _key(ask: _Asking) -> _Asked:
    parts = ask.columns("Columns", _ANY)
    with_gaps = [name for name in parts if ask.found[name].missing]
    return (recipes.combined_key(parts, with_gaps), "_".join(parts)[:40]) if len(parts) > 1 else None


def _typed(ask: _Asking) -> _Asked:
    text = st.text_input(
        "Expression",
        key=f"{ask.key} expression",
        placeholder="Such as weight / (height / 100)^2",
        help=EXPRESSION_HELP,
        autocomplete="off",
        live=True,
    )
    return (text, "computed") if text.strip() else None


_TYPED = "Type an expression"
_WAYS: dict[str, Callable[[_Asking], _Asked]] = {
    _TYPED: _typed,
    "Ratio": _ratio,
    "Difference": _difference,
    "Mean of items": _of_items("mean", "score"),
    "Sum of items": _of_items("sum", "total"),
    "Reversed item": _reversed,
    "Centred at its mean": _of_one("center", "centred"),
    "z-score": _of_one("scale", "z"),
    "If, then, otherwise": _if_then,
    "Combined key": _key,
}


def computed_column(table: Table, key: str) -> Compute | None:
    way = st.selectbox("Compute", list(_WAYS), key=f"{key} way")
    if (asked := _WAYS[way](_Asking(table, f"{key} {way}"))) is None:
        return None
    text, stem = asked
    usual = suggested_name(table, stem)
    try:
        expression = parse_expression(text, table.frame)
    except ExpressionError as error:
        if way == _TYPED:
            _point_at(text, error)
        show.error(error.reason)
        expression = None
    # It is drawn even then, so that a name outlives a slip in the expression.
    name = " ".join(st.text_input("New column", usual, key=f"{key} name {usual}", autocomplete="off").split())
    if expression is None:
        return None
    step = Compute(name, expression)
    preview = when_ready(
        _PREVIEW.key(table, step), lambda _: _preview(table, step), "Computing", quick_on=table
    )
    if preview:
        st.html(preview)
    return step


def _preview(table: Table, step: Compute) -> str:
    try:
        return sheet_html(preview_sheet(extended(table, (step,)), step))
    except InputError:
        return ""  # the step's trial says why


def _point_at(text: str, error: ExpressionError) -> None:
    before, fault, after = text[: error.start], text[error.start : error.end] or " ", text[error.end :]
    st.html(f'<code class="ll-fault">{escape(before)}<mark>{escape(fault)}</mark>{escape(after)}</code>')
