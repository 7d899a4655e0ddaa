"""One small form for each kind of step. Each draws its widgets and gives the step they describe."""

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError, quoted
from core.model.imputation_spec import MOST_IMPUTATIONS
from core.prepare.bins import MOST_BINS, CutAt, QuantileBins
from core.prepare.conditions import DropDuplicates, KeepRows, MakeOutcome
from core.prepare.dates import DatePart, ElapsedDays
from core.prepare.fills import FillLevel, FillMedian
from core.prepare.levels import MergeLevels, OrderLevels, PoolRare
from core.prepare.stacked import Unstack
from core.prepare.steps import Preparation
from core.table.columns import Kind, is_number, level_name
from core.table.profile import ColumnProfile
from core.table.subset import Condition, Relation
from core.table.table import Table

from ..runtime.cache import Topic, cached

_MOST_OFFERED = 300
_EARLIEST, _LATEST = "1800-01-01", "2200-01-01"
_RELATIONS: dict[Kind, dict[Relation, str]] = {
    "categorical": {"=": "is one of", "!=": "is none of"},
    "date": {">=": "is on or after", "<": "is before"},
    "numeric": {
        ">": "is above",
        ">=": "is at least",
        "<": "is below",
        "<=": "is at most",
        "=": "is one of",
        "!=": "is none of",
    },
}

_LEVELS: Topic[list[str]] = Topic()
_MEDIAN: Topic[Any] = Topic()


@dataclass(frozen=True)
class Fields:
    """The widgets of one form about one column."""

    table: Table
    profile: ColumnProfile
    key: str

    @property
    def column(self) -> str:
        return self.profile.name

    def ask(self, widget: Callable[..., Any], label: str, *arguments: Any, **options: Any) -> Any:
        return widget(label, *arguments, key=f"{self.key} {label}", **options)

    def pick(self, label: str, names: dict[Any, str]) -> Any:
        return self.ask(st.selectbox, label, list(names), format_func=names.get)

    def text(self, label: str, default: str) -> str:
        key = f"{self.key} {label} {default}"
        return " ".join(st.text_input(label, default, key=key, autocomplete="off").split())

    def new_name(self, ending: str, label: str = "New column") -> str:
        return self.text(label, suggested_name(self.table, f"{self.column}_{ending}"))

    def levels(self, label: str) -> tuple[str, ...]:
        """Where there are many, the commonest are offered and others can be typed."""

        def commonest() -> list[str]:
            rows = self.table.column(self.column).value_counts()
            return [level_name(value) for value in rows[rows > 0].head(_MOST_OFFERED).sort_index().index]

        offered = cached(_LEVELS.key(self.table, self.column), commonest)
        many = self.profile.distinct > _MOST_OFFERED
        hint = "Choose or type" if many else "Choose"
        return tuple(self.ask(st.multiselect, label, offered, accept_new_options=many, placeholder=hint))

    def middle(self) -> Any:
        column = self.table.column(self.column)
        return cached(_MEDIAN.key(self.table, self.column), lambda: column.quantile(0.5, "lower"))

    def day(self, label: str, default: pd.Timestamp) -> str:
        ends = min(_EARLIEST, str(default.date())), max(_LATEST, str(default.date()))
        return str(self.ask(st.date_input, label, default.date(), *ends, format="YYYY-MM-DD"))

    def condition(self, label: str) -> Condition:
        relation = self.pick(label, _RELATIONS[self.profile.kind])
        if relation in ("=", "!="):
            return Condition(self.column, relation, self.levels("Values"))
        if self.profile.kind == "date":
            return Condition(self.column, relation, (self.day("Day", self.middle()),))
        return Condition(self.column, relation, (self.text("Number", level_name(self.middle())),))


def suggested_name(table: Table, stem: str) -> str:
    """For a new column: `stem`, or else the first of `stem2`, `stem3`… that is free."""
    names = (f"{stem}{n if n > 1 else ''}" for n in itertools.count(1))
    return next(name for name in names if name not in table.columns)


def _merge(ask: Fields) -> Preparation:
    levels = ask.levels("Levels")
    return MergeLevels(ask.column, levels, ask.text("New name", " or ".join(levels)[:60]))


def _pool(ask: Fields) -> Preparation:
    percent = ask.ask(st.number_input, "Rare below, % of rows", 0.1, 50.0, 5.0, 1.0, "%g")
    return PoolRare(ask.column, ask.new_name("pooled"), round(percent / 100, 8))


def _bin(ask: Fields) -> Preparation:
    if ask.pick("Cut", {"equal": "into equal shares", "own": "at my own numbers"}) == "equal":
        bins = ask.ask(st.number_input, "Bins", 2, MOST_BINS, 4)
        return QuantileBins(ask.column, ask.new_name("group"), bins)
    typed = ask.text("Numbers, with spaces between", level_name(ask.middle()))
    into, edges = ask.new_name("group"), [edge.rstrip(",;") for edge in typed.split()]
    if not all(map(is_number, edges)):
        raise InputError(f"{quoted(typed)} is not a list of numbers. Write it like this: 18.5 25 30")
    return CutAt(ask.column, into, tuple(sorted(set(map(float, edges)))))


def _make_outcome(ask: Fields) -> Preparation:
    condition = ask.condition("Yes where it")
    words = re.findall(r"[\w.]+", condition.describe().removeprefix(f"{ask.column} "))
    ending = "_".join(words if condition.relation == "=" else words[1:])[:24].rstrip("_")
    return MakeOutcome(condition, ask.new_name(ending, "Name of the outcome"))


def _from_date(ask: Fields) -> Preparation:
    parts = {"year": "the year", "month": "the month", "day": "days since a day"}
    others = [name for name in ask.table.columns if name != ask.column and ask.table.kind(name) == "date"]
    part = ask.pick("Take", parts | ({"column": "days since another column"} if others else {}))
    if part == "column":
        start = ask.ask(st.selectbox, "Since", others)
        return ElapsedDays(ask.column, ask.new_name("days"), start)
    if part == "day":
        start = ask.day("Since the day", ask.table.column(ask.column).min())
        return ElapsedDays(ask.column, ask.new_name("days"), since=start)
    return DatePart(ask.column, ask.new_name(part), part)


@dataclass(frozen=True)
class Form:
    build: Callable[[Fields], Preparation] | Preparation  # a step that has nothing to ask
    suits: Callable[[ColumnProfile], object] = lambda profile: True
    needs: str = ""  # the column it needs, as in "This table has no ..."


MAKE_OUTCOME = "Make a yes/no outcome"

FORMS = {
    "Merge or rename levels": Form(
        _merge, lambda p: p.kind == "categorical" or p.distinct <= MOST_BINS, "column of categories"
    ),
    "Order levels": Form(
        lambda ask: OrderLevels(ask.column, ask.levels("Levels, first to last")),
        lambda p: p.kind == "categorical",
        "column of categories",
    ),
    "Pool rare levels": Form(
        _pool, lambda p: p.kind == "categorical" and p.distinct > 2, "column of many categories"
    ),
    "Bin a number": Form(_bin, lambda p: p.kind == "numeric" and p.distinct > 2, "column of numbers"),
    MAKE_OUTCOME: Form(_make_outcome, lambda p: p.distinct > 1, "column that varies"),
    "Filter rows": Form(lambda ask: KeepRows(ask.condition("Keep rows where it"))),
    "Leave out repeated rows": Form(DropDuplicates()),
    "Take a year, month or days from a date": Form(_from_date, lambda p: p.kind == "date", "column of dates"),
    "Fill missing cells": Form(
        lambda ask: FillMedian(ask.column) if ask.profile.kind == "numeric" else FillLevel(ask.column),
        lambda p: p.missing and p.kind != "date",
        "missing numbers or categories",
    ),
    "Pool stacked imputations": Form(
        lambda ask: Unstack(ask.column),
        lambda p: p.kind == "numeric" and not p.missing and 1 < p.distinct <= MOST_IMPUTATIONS + 1,
        "column that could number imputations",
    ),
}
