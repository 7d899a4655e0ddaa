"""The tables and sentences of exploring."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ...arrays import Floats, share
from ...errors import counted, listed, named, quoted
from ...explore.baseline import Characteristic, characteristic
from ...explore.rates import Groups, event_rates
from ...explore.standardised import standardised_difference
from ...explore.summary import MissingPattern, Spread, level_counts
from ...explore.view import View
from ...jobs import Progress, unwatched
from ...table.columns import level_name
from ...table.naming import Naming
from ...table.table import Table
from ..intervals import allowing_for_groups
from ..names import capitalised
from ..numbers import count, fixed, number, p_value, percent, plain
from ..sheet import LIMITS, Cell, Heading, Sheet, figure, named_heading, span


def summary_sheets(table: Table, names: Sequence[str], progress: Progress = unwatched) -> list[Sheet]:
    """One for each kind of column that there is."""
    start = [Heading("Column"), Heading("Values"), Heading("Missing")]
    ends = [
        Heading("Min"),
        Heading("Q1", "quartiles"),
        Heading("Median"),
        Heading("Q3", "quartiles"),
        Heading("Max"),
    ]
    kinds = {
        "numeric": ("Numbers", [Heading("Mean"), named_heading("standard_deviation"), *ends], _number_cells),
        "categorical": ("Categories", [Heading("Levels"), Heading("Commonest", is_text=True)], _level_cells),
        "date": (
            "Dates",
            [Heading(label, is_text=True) for label in ("First", "Median", "Last")],
            _date_cells,
        ),
    }
    rows: dict[str, list[list[Cell]]] = {kind: [] for kind in kinds}
    for at, name in enumerate(names):
        progress(at / len(names))
        kind, values = table.kind(name), table.column(name).dropna()
        if kind == "categorical" and name in table.level_labels:
            values = values.cat.rename_categories(partial(table.naming.level, name))
        *_, cells = kinds[kind]
        rows[kind].append(
            [
                Cell(table.naming.full(name)),
                figure(len(values), count),
                figure(len(table) - len(values), count),
                *cells(values),
            ]
        )
    return [
        Sheet(title, [*start, *headings], rows[kind], f"From all {counted(len(table), 'row')}.")
        for kind, (title, headings, _) in kinds.items()
        if rows[kind]
    ]


def _number_cells(column: pd.Series) -> list[Cell]:
    values = column.to_numpy()[np.isfinite(column.to_numpy())]
    found = Spread.of(values, np.ones(len(values)))
    ends = (found.low, found.q1, found.median, found.q3, found.high)
    return [figure(found.mean), figure(found.sd), *(figure(value, plain) for value in ends)]


def _level_cells(column: pd.Series) -> list[Cell]:
    counts = level_counts(column)
    shown = [f"{str(level)[:40]} ({rows:,})" for level, rows in counts.head(6).items()]
    return [figure(len(counts), count), Cell(", ".join(shown) + (", …" if len(counts) > 6 else ""))]


def _date_cells(column: pd.Series) -> list[Cell]:
    return [Cell("" if pd.isna(day) else level_name(day)) for day in column.quantile([0, 0.5, 1], "lower")]


def labelled_groups(groups: Groups, naming: Naming, column: str) -> Groups:
    """With each level, or each bin of one number, under its label."""
    if column not in naming.level_labels:
        return groups
    names = [naming.level(column, name) for name in group_names(groups)]
    return groups if names == group_names(groups) else replace(groups, names=names)


def group_names(groups: Groups) -> list[str]:
    return groups.names or [
        plain(low) if low == high else f"{plain(low)} to {plain(high)}" for low, _, high in groups.ranges
    ]


def with_missing_group(groups: Groups) -> tuple[list[str], Floats]:
    """The groups' names and counts, and last the cases without a value, if there are any."""
    if not groups.missing.any():
        return group_names(groups), groups.counts
    return [*group_names(groups), "(missing)"], np.vstack([groups.counts, groups.missing])


def rate_sheet(view: View, name: str, groups: Groups, event: int) -> Sheet:
    names, counts = with_missing_group(groups)
    events, totals = counts[:, event], counts.sum(axis=1)
    rows = [
        [
            Cell(group),
            figure(total, count),
            figure(hits, count),
            figure(rate, percent),
            span(low, high, percent),
        ]
        for group, total, hits, rate, low, high in zip(
            names, totals, events, *event_rates(events, totals, groups.precision_of(event)), strict=True
        )
    ]
    headings = [
        Heading(view.table.naming.full(name)),
        Heading("Cases"),
        Heading("Events"),
        named_heading("event_rate"),
        Heading("95% CI", parts=LIMITS),
    ]
    note = f"From {view.rows}. Wilson intervals{allowing_for_groups(view.cases)}."
    return Sheet(f"{view.class_names[event]} by {view.table.naming.column(name)}", headings, rows, note)


def rate_verdict(view: View, name: str, groups: Groups, event: int) -> str:
    name, outcome = view.table.naming.column(name), view.class_names[event]
    if view.cases.classes[event] in view.table.level_labels.get(view.outcome, ()):
        outcome = capitalised(outcome)
    if len(groups.counts) < 2:
        return f"{quoted(name)} does not vary in {view.rows}."
    rates, names = groups.counts[:, event] / groups.counts.sum(axis=1), group_names(groups)
    low, high = int(rates.argmin()), int(rates.argmax())
    if low == high:
        return f"{outcome} in {percent(rates[0])} of cases, whatever {name} is."
    return (
        f"{outcome} is commonest where {name} is {names[high]} ({percent(rates[high])}), "
        f"and rarest where it is {names[low]} ({percent(rates[low])})."
    )


def correlation_verdict(found: pd.DataFrame, has_outcome: bool) -> str:
    """The outcome, where there is one, is the last column."""
    names = list(found.columns[:-1] if has_outcome else found.columns)
    firsts, seconds = np.triu_indices(len(names), 1)
    among = found.to_numpy()[firsts, seconds]
    if np.isnan(among).all():
        return "There is no pair of predictors that both vary, to correlate with each other."
    at = np.nanargmax(np.abs(among))
    if abs(among[at]) < 1e-12:
        return "No two of these predictors are correlated."
    warning = " A model will find it hard to tell their effects apart." if abs(among[at]) >= 0.8 else ""
    pair = named([names[firsts[at]], names[seconds[at]]])
    return f"The most closely related predictors are {pair} (r = {fixed(among[at])}).{warning}"


def missing_verdict(table: Table) -> str:
    gaps = table.frame.isna()
    rows, columns = int(gaps.any(axis=1).sum()), gaps.sum().sort_values(ascending=False, kind="stable")
    if not rows:
        return "No cell is missing."
    where = listed(
        (
            f"{quoted(table.naming.column(str(name)))} in {cells:,}"
            for name, cells in columns[columns > 0].items()
        ),
        5,
    )
    how_many = f"{rows:,} of {counted(len(table), 'row')} ({percent(rows / len(table))})"
    return f"Cells are missing in {how_many}: {where}."


def missing_sheet(table: Table, patterns: Sequence[MissingPattern]) -> Sheet:
    rows = [
        [
            Cell(listed(map(table.naming.column, p.columns)) or "Nothing"),
            figure(p.rows, count),
            figure(p.rows / len(table), percent),
        ]
        for p in patterns
    ]
    rest = len(table) - sum(pattern.rows for pattern in patterns)
    note = f"Rarer patterns make up the other {counted(rest, 'row')}." if rest else ""
    return Sheet(
        "Patterns of missing cells", [Heading("Missing"), Heading("Rows"), Heading("Share")], rows, note
    )


def baseline_sheet(
    view: View,
    names: Sequence[str],
    medians: bool = False,
    factors: Collection[str] = (),
    progress: Progress = unwatched,
    shown: Callable[[Characteristic], Characteristic] = lambda found: found,
    standardised: bool = False,
) -> Sheet:
    """`factors` are the numeric columns that the model treats as categorical. `shown` may withhold.

    `standardised` gives standardised differences in place of tests.
    """
    totals = [*view.cases.class_totals, view.cases.class_totals.sum()]
    parts = ("median or n", "Q1 or share", "Q3") if medians else ("mean or n", "SD or share")
    headings = [
        Heading("Characteristic"),
        *(
            Heading(f"{name} (n = {count(n)})", parts=parts)
            for name, n in zip([*view.class_names, "All"], totals, strict=True)
        ),
        *([Heading("SMD")] if standardised else [named_heading("baseline_p"), Heading("Test", is_text=True)]),
    ]
    rows: list[list[Cell]] = []
    has_levels = False
    for at, name in enumerate(names):
        progress(at / len(names))
        found = shown(characteristic(view, name, medians, name in factors))
        rows += _baseline_rows(found, medians, standardised, view.table.naming)
        has_levels |= found.groups is not None
    note = f"From {view.which_rows}." + " Percentages are of the cases that have a value." * has_levels
    if survey := view.cases.survey:
        note += f" Counts are of respondents; every other figure is weighted by {quoted(survey.weights)}."
    if standardised:
        pairs = ", averaged over the pairs of groups" * (len(totals) > 3)
        note += f" SMD: the standardised mean difference, without its sign, of all levels together{pairs}."
    elif not survey and (column := view.cases.sample_design.group_column) is not None:
        headings, rows = headings[:-2], [row[:-2] for row in rows]
        note += f" There are no tests: they need independent rows, and these are grouped by {quoted(column)}."
    return Sheet(
        f"Baseline characteristics by {view.table.naming.column(view.outcome)}", headings, rows, note
    )


def _baseline_rows(
    found: Characteristic, medians: bool, standardised: bool, naming: Naming
) -> Iterator[list[Cell]]:
    if standardised:
        test = [figure(standardised_difference(found), fixed)]
    else:
        test = [figure(found.p, p_value), Cell(found.test, quiet=True)]
    untested = [Cell()] * len(test)
    if found.groups is None or found.level_totals is None:
        label = f"{naming.full(found.column)}, {'median (Q1 to Q3)' if medians else 'mean (SD)'}"
        places = _places(found.spreads)
        yield [Cell(label), *(_spread_cell(spread, medians, places) for spread in found.spreads), *test]
    else:
        counts, totals = (
            np.column_stack([one, one.sum(axis=1)]) for one in (found.groups.counts, found.level_totals)
        )
        yield [Cell(f"{naming.full(found.column)}, n (%)"), *[Cell()] * counts.shape[1], *test]
        for level, row, parts in zip(found.groups.names, counts, totals, strict=True):
            shares = map(share, parts, totals.sum(axis=0))
            cells = (
                Cell(f"{count(n)} ({percent(part)})", (n, part)) for n, part in zip(row, shares, strict=True)
            )
            yield [Cell(f"\u2003{naming.level(found.column, level)}"), *cells, *untested]
    if found.missing.any():
        gaps = (Cell(count(n), (n,), quiet=True) for n in (*found.missing, found.missing.sum()))
        yield [Cell("\u2003missing", quiet=True), *gaps, *untested]


def _places(spreads: Sequence[Spread]) -> int | None:
    """One number of decimals for a row's means and SDs: the least SD gets three digits. None if extreme."""
    least = min((one.sd for one in spreads if one.sd > 0), default=0)
    return max(2 - math.floor(math.log10(least)), 0) if 1e-4 <= least < 1e7 else None


def _spread_cell(spread: Spread, medians: bool, places: int | None) -> Cell:
    if medians:
        values = spread.median, spread.q1, spread.q3
        return Cell("{} ({} to {})".format(*map(plain, values)), values)
    mean, sd = spread.mean, spread.sd
    if places is None:
        return Cell(f"{number(mean)} ({number(sd, 3)})", (mean, sd))
    return Cell(f"{fixed(mean, places)} ({fixed(sd, places)})", (mean, sd))
