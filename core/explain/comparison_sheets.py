"""The tables that put models side by side."""

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from ..compare.comparison import ComparedModel, Comparison
from ..errors import named
from ..evaluate.assessment import ROW_SETS
from ..evaluate.classes import class_scores
from ..model.fitted import Model
from .glossary import GLOSSARY
from .intervals import allowing_for_groups, f_note
from .model_sheets import R2_KEYS, likelihood_note
from .names import option_notes, outcome_note, parameter_label
from .numbers import (
    STAR_LEVELS,
    count,
    fixed,
    interval_name,
    number,
    p_value,
    plain,
    proportion,
)
from .scored_on import models_note
from .sheet import LIMITS, Cell, Format, Heading, Sheet, figure, named_cell, named_heading, span
from .significance import legend_of, stars_of

DELONG_NEEDS = (
    "The test needs two models of the same rows, weights and groups; "
    "for nested models, it also needs a test set."
)

_CRITERIA: tuple[tuple[str, Format], ...] = (
    ("log_likelihood", fixed),
    ("aic", fixed),
    ("delta_aic", fixed),
    ("akaike_weight", proportion),
    ("bic", fixed),
)
_BEST_BY = {"aic": "delta_aic", "delta_aic": "delta_aic", "akaike_weight": "delta_aic", "bic": "delta_bic"}


def journal_sheet(
    comparison: Comparison,
    cutoff: float,
    colours: Mapping[str, int],
    star_levels: tuple[float, ...] = STAR_LEVELS["R"],
) -> Sheet:
    """A column a model: estimates over their errors, then fit, then classification."""
    entries = comparison.entries
    single = entries[0].model.method.single_score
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
        [
            Cell(
                f"Classification at a cutoff of {plain(cutoff)}"
                if single
                else "Classification by the likeliest class"
            )
        ],
        *_classification_rows(entries, cutoff),
    ]
    return Sheet("Models side by side", headings, rows, " ".join(filter(None, _notes(entries, star_levels))))


def _notes(entries: tuple[ComparedModel, ...], star_levels: tuple[float, ...]) -> Iterator[str]:
    yield from _attributed(entries, lambda model: [outcome_note(model)])
    legend = legend_of(*(entry.model for entry in entries), levels=star_levels)
    yield f"Standard errors in brackets{legend and f'; {legend}'}."
    if len({(entry.model.method.scale, entry.model.method.ordered) for entry in entries}) > 1:
        yield "The methods differ, so the estimates are not on one scale."
    if any(e.apart for e in entries) and any(
        c.is_curve_piece for e in entries for c in e.model.design.columns
    ):
        yield "The parts of a curve depend on the rows fitted, so compare the curves and not their parts."
    yield from _attributed(entries, lambda model: [f"With {model.errors_name}."] * model.robust)
    yield from _attributed(entries, option_notes)
    scores = {e.name: e.assessment.scores.values() for e in entries if e.model.method.single_score}
    yield models_note(scores, "Accuracy and log loss")
    yield from dict.fromkeys(likelihood_note(entry.model) for entry in entries)


def _attributed(
    entries: tuple[ComparedModel, ...], notes_of: Callable[[Model], Iterable[str]]
) -> Iterator[str]:
    """Each note once, after the names of its models unless it holds for all."""
    names: dict[str, list[str]] = {}
    for entry in entries:
        for note in notes_of(entry.model):
            names.setdefault(note, []).append(entry.name)
    for note, concerned in names.items():
        yield note if len(concerned) == len(entries) else f"{named(concerned)}: {note}"


def _estimate_rows(entries: tuple[ComparedModel, ...], star_levels: tuple[float, ...]) -> list[list[Cell]]:
    rows: dict[tuple[bool, object], list[Cell]] = {}
    for place, entry in enumerate(entries, 1):
        found = entry.model.coefficients[["estimate", "se", "p"]].to_numpy()
        for parameter, (estimate, se, p) in zip(entry.model.parameters, found, strict=True):
            row = rows.setdefault(
                (not parameter.is_slope, parameter.meaning),
                [Cell(parameter_label(parameter)), *[Cell()] * len(entries)],
            )
            shown = Cell(
                number(estimate),
                (estimate, se, p),
                stars_of(entry.model, p, star_levels) if parameter.column else "",
                "" if np.isnan(se) else f"({number(se)})",
            )
            row[place] = Cell("aliased", quiet=True) if np.isnan(estimate) else shown
    return [rows[key] for key in sorted(rows, key=lambda key: key[0])]


def _fit_rows(comparison: Comparison) -> list[list[Cell]]:
    entries, ranks = comparison.entries, len(comparison.ranked) > 1

    def is_best(entry: ComparedModel, key: str) -> bool:
        return ranks and key in _BEST_BY and entry.measures[_BEST_BY[key]] == 0

    return [
        [
            named_cell(key),
            *(figure(e.measures.get(key, np.nan), show, strong=is_best(e, key)) for e in entries),
        ]
        for key, show in (*_CRITERIA, *((key, proportion) for key in R2_KEYS))
        if any(not np.isnan(entry.measures.get(key, np.nan)) for entry in entries)
        and (ranks or key not in ("delta_aic", "akaike_weight"))
    ]


def _classification_rows(entries: tuple[ComparedModel, ...], cutoff: float) -> list[list[Cell]]:
    figures = [
        {rows: one.figures(cutoff) for rows, one in entry.assessment.scores.items()}
        or {rows: one.figures for rows, one in class_scores(entry.assessment).items()}
        for entry in entries
    ]
    return [
        [
            Cell(f"{GLOSSARY[key].name}, {name.lower()}", help=key, quiet=key == "baseline_accuracy"),
            *(figure(found.get(rows, {}).get(key, np.nan), proportion) for found in figures),
        ]
        for key in ("accuracy", "baseline_accuracy", "auc", "mean_auc", "log_loss")
        for rows, name in ROW_SETS.items()
        if any(key in found.get(rows, {}) for found in figures)
    ]


def nested_sheet(comparison: Comparison, colours: Mapping[str, int]) -> Sheet:
    """One row for each pair in which one model contains the other."""
    nested = [(pair, pair.larger) for pair in comparison.pairs if pair.larger is not None]
    robust = any(not np.isnan(pair.wald_df) for pair, _ in nested)
    headings = [
        Heading("Larger model"),
        Heading("Smaller model", is_text=True),
        Heading("χ²", "lr_statistic"),
        named_heading("df"),
        named_heading("p"),
        Heading("The extra terms", is_text=True),
        *[Heading("Test", is_text=True)] * robust,
    ]
    rows = []
    for pair, larger in nested:
        names = (comparison.entries[at].name for at in (larger, pair.first + pair.second - larger))
        kind, statistic, df, p = (
            ("likelihood ratio", pair.lr_statistic, pair.lr_df, pair.lr_p)
            if np.isnan(pair.wald_df)
            else ("robust Wald", pair.wald_statistic, pair.wald_df, pair.wald_p)
        )
        reading = "cannot be tested" if np.isnan(p) else "improve the fit" if p < 0.05 else "could be chance"
        if any(comparison.entries[at].model.spec.searched for at in (pair.first, pair.second)):
            reading = "cannot be judged after a search"
        test = [figure(statistic, fixed), figure(df, count), figure(p, p_value), Cell(reading)]
        rows.append(
            [*(Cell(name, colour=colours.get(name)) for name in names), *test, *[Cell(kind)] * robust]
        )
    note = "Only a model that contains all of another's terms can be tested against it. Read at the 5% level."
    note += "".join(dict.fromkeys(f_note(comparison.entries[larger].model) for _, larger in nested))
    return Sheet("Tests of nested models" if robust else "Likelihood-ratio tests", headings, rows, note)


def delong_sheet(comparison: Comparison, colours: Mapping[str, int]) -> Sheet:
    """One row for each pair whose AUCs can be tested, the higher first."""
    entries, rows = comparison.entries, []
    for pair in comparison.pairs:
        test = pair.delong
        if np.isnan(test.p):
            continue
        sign = 1 if test.difference > 0 else -1
        names = [entries[pair.second].name, entries[pair.first].name][::sign]
        low, high = sorted([sign * test.low, sign * test.high])
        gap = [
            figure(sign * test.difference, proportion),
            span(low, high, proportion),
            figure(test.p, p_value),
        ]
        rows.append([*(Cell(name, colour=colours.get(name)) for name in names), *gap])
    levels = {interval_name(entry.model.spec.confidence) for entry in entries}
    headings = [
        Heading("Higher AUC"),
        Heading("Lower AUC", is_text=True),
        Heading("Difference", "auc"),
        Heading(levels.pop() if len(levels) == 1 else "CI at the earlier model's level", "interval", LIMITS),
        named_heading("p"),
    ]
    tested = entries[0].assessment.held_out is not None
    groups = allowing_for_groups(*(entry.model.cases for entry in entries))
    note = f"On {'test' if tested else 'training'} rows{groups}. {DELONG_NEEDS}"
    return Sheet("DeLong's test of the AUCs", headings, rows, note)
