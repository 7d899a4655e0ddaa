"""The tables that put models side by side."""

from collections.abc import Callable, Mapping

import numpy as np

from ..compare.comparison import Comparison, Entry
from ..evaluate.assessment import ROW_SETS
from .glossary import GLOSSARY
from .model_sheets import R2_KEYS, likelihood_note
from .names import coefficient_label, event_name
from .numbers import STAR_LEVELS, count, fixed, number, p_value, proportion, star_legend, stars
from .sheet import Cell, Format, Heading, Sheet, figure, named_cell, named_heading

_CRITERIA: tuple[tuple[str, Format], ...] = (
    ("log_likelihood", fixed),
    ("aic", fixed),
    ("delta_aic", fixed),
    ("akaike_weight", proportion),
    ("bic", fixed),
)


def journal_sheet(
    comparison: Comparison,
    cutoff: float,
    colours: Mapping[str, int],
    star_levels: tuple[float, ...] = STAR_LEVELS["R"],
) -> Sheet:
    """A column a model: estimates over their errors, then fit, then classification."""
    entries = comparison.entries
    headings = [
        Heading(""),
        *(Heading(e.name, parts=("", "std. error", "p"), colour=colours.get(e.name)) for e in entries),
    ]
    rows = [
        *_estimate_rows(entries, star_levels),
        [Cell("Fit on training rows")],
        [Cell("Method"), *(Cell(entry.model.method.label, quiet=True) for entry in entries)],
        [named_cell("n"), *(figure(entry.model.n, count) for entry in entries)],
        *_fit_rows(comparison),
        [Cell(f"Classification at a cutoff of {cutoff:g}")],
        *_classification_rows(entries, cutoff),
    ]
    notes = [
        f"Event: {event_name(entries[0].model.spec)}. Standard errors in brackets; "
        f"{star_legend(star_levels)}.",
        *dict.fromkeys(likelihood_note(entry.model) for entry in entries),
    ]
    return Sheet("Models side by side", headings, rows, " ".join(filter(None, notes)))


def _estimate_rows(entries: tuple[Entry, ...], star_levels: tuple[float, ...]) -> list[list[Cell]]:
    rows: dict[frozenset[object], list[Cell]] = {}
    for place, entry in enumerate(entries, 1):
        model = entry.model
        for column, (estimate, se, p) in zip(
            model.design.columns, model.coefficients[["estimate", "se", "p"]].to_numpy(), strict=True
        ):
            # a:b and b:a are one term.
            row = rows.setdefault(
                frozenset(column.parts), [Cell(coefficient_label(column)), *[Cell()] * len(entries)]
            )
            shown = Cell(
                number(estimate),
                (estimate, se, p),
                stars(p, star_levels),
                "" if np.isnan(se) else f"({number(se)})",
            )
            row[place] = Cell("aliased", quiet=True) if np.isnan(estimate) else shown
    intercept = rows.pop(frozenset())
    return [*rows.values(), intercept]


def _fit_rows(comparison: Comparison) -> list[list[Cell]]:
    def is_best(key: str) -> Callable[[Entry], bool]:
        delta = {
            "aic": "delta_aic",
            "delta_aic": "delta_aic",
            "akaike_weight": "delta_aic",
            "bic": "delta_bic",
        }.get(key)
        return lambda entry: delta is not None and len(comparison.ranked) > 1 and entry.measures[delta] == 0

    entries = comparison.entries
    return [
        [
            named_cell(key),
            *(figure(e.measures.get(key, np.nan), show, strong=is_best(key)(e)) for e in entries),
        ]
        for key, show in (*_CRITERIA, *((key, proportion) for key in R2_KEYS))
        if any(key in entry.measures for entry in entries)
    ]


def _classification_rows(entries: tuple[Entry, ...], cutoff: float) -> list[list[Cell]]:
    figures = [
        {rows: one.figures(cutoff) for rows, one in entry.assessment.scores.items()} for entry in entries
    ]
    return [
        [
            Cell(
                f"{GLOSSARY[key].name}, {ROW_SETS[rows].lower()}", help=key, quiet=key == "baseline_accuracy"
            ),
            *(figure(found[rows][key], proportion) for found in figures),
        ]
        for key in ("accuracy", "baseline_accuracy", "auc")
        for rows in figures[0]
    ]


def nested_sheet(comparison: Comparison, colours: Mapping[str, int]) -> Sheet:
    """One row for each pair in which one model contains the other."""
    headings = [
        Heading("Larger model"),
        Heading("Smaller model", is_text=True),
        Heading("χ²", "lr_statistic"),
        named_heading("df"),
        named_heading("p"),
        Heading("The extra terms", is_text=True),
    ]
    rows = []
    for pair in comparison.pairs:
        if pair.larger is not None:
            names = (
                comparison.entries[at].name for at in (pair.larger, pair.first + pair.second - pair.larger)
            )
            reading = "improve the fit" if pair.lr_p < 0.05 else "could be chance"
            test = [figure(pair.lr_statistic, fixed), figure(pair.lr_df, count), figure(pair.lr_p, p_value)]
            rows.append([*(Cell(name, colour=colours.get(name)) for name in names), *test, Cell(reading)])
    note = "Only a model that contains all of another's terms can be tested against it. Read at the 5% level."
    return Sheet("Likelihood-ratio tests", headings, rows, note)
