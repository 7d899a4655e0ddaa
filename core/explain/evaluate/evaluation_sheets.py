"""The tables that show how well models classify."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ...errors import named
from ...evaluate.metrics import METRICS
from ...evaluate.scores import Scores
from ..intervals import allowing_for_groups
from ..numbers import count, cutoff_text, fixed, interval_name, proportion, ratio
from ..scored_on import models_note, set_name, size_heading, weighting_note
from ..sheet import LIMITS, Cell, Format, Heading, Sheet, figure, named_cell, named_heading, span

COUNT_KEYS = ("tn", "fp", "fn", "tp")
WITH_LIMITS = ("", *LIMITS)
_CLINICAL = ("auc", "brier", "sensitivity", "specificity", "precision", "npv")

_FORMATS: dict[str, Format] = {
    "proportion": proportion,
    "ratio": ratio,
    "signed": partial(fixed, places=3),
    "difference": lambda value: proportion(round(value, 12)),  # 0 can come out as 1e-17
}


def format_of(key: str) -> Format:
    """A metric's own. Any other figure is taken for a proportion."""
    return _FORMATS[METRICS[key].format] if key in METRICS else proportion


def classification_sheet(scores: Mapping[str, Scores], cutoff: float) -> Sheet:
    figures = [one.figures(cutoff) for one in scores.values()]
    size = Cell(size_heading(scores.values()).label, help="n")
    keys = ["n", *COUNT_KEYS, *(key for key, metric in METRICS.items() if metric.main)]
    keys.insert(keys.index("accuracy") + 1, "baseline_accuracy")
    rows = [
        [
            size if key == "n" else named_cell(key),
            *(
                figure(found[key], count if key in ("n", *COUNT_KEYS) else format_of(key))
                for found in figures
            ),
        ]
        for key in keys
    ]
    headings = [Heading("Measure"), *(Heading(set_name(one)) for one in scores.values())]
    return Sheet(
        f"Classification at a cutoff of {cutoff_text(cutoff)}",
        headings,
        rows,
        weighting_note(scores.values(), counts=True),
    )


def measures_sheet(scores: Mapping[str, Scores], cutoff: float, *, clinical: bool = False) -> Sheet:
    """Every measure, with its interval where it has one; or the few that a `clinical` paper gives."""
    names = {key: named_cell(key) for key in METRICS if key in _CLINICAL or not clinical}
    if clinical:
        names["precision"] = Cell("PPV")
    figures = [one.figures(cutoff) for one in scores.values()]
    rows: list[list[Cell]] = []
    for title, at_cutoff in ((f"At a cutoff of {cutoff_text(cutoff)}", True), ("At any cutoff", False)):
        keys = [key for key in names if bool(METRICS[key].of_counts) == at_cutoff]
        rows.append([Cell(title)])
        rows += [[names[key], *(with_interval(found, key) for found in figures)] for key in keys]
    headings = [Heading("Measure"), *(Heading(set_name(one), parts=WITH_LIMITS) for one in scores.values())]
    level = interval_name(next(iter(scores.values())).confidence)
    weighting = weighting_note(scores.values(), counts=True)
    groups = allowing_for_groups(*(one.cases for one in scores.values()))
    kinds = (
        f"Wilson's for rates,{' on the log scale for likelihood ratios,' * (not clinical)} DeLong's for AUC"
    )
    note = f"{level} in brackets: {kinds}{groups}. {weighting}"
    return Sheet("Performance" if clinical else "All measures", headings, rows, note.strip())


def with_interval(figures: Mapping[str, float], key: str, show: Format | None = None) -> Cell:
    """A figure over its interval, under a heading whose parts are WITH_LIMITS."""
    value, low, high = figures[key], figures.get(f"{key}_low", np.nan), figures.get(f"{key}_high", np.nan)
    show = show or format_of(key)
    return Cell(
        show(value), (value, low, high), below="" if np.isnan(low) else f"({show(low)} to {show(high)})"
    )


def interval_heading(levels: Mapping[str, float]) -> tuple[Heading, str]:
    """For a column of several models' intervals, and a note where their confidence levels differ."""
    models: dict[str, list[str]] = {}
    for name, level in levels.items():
        models.setdefault(interval_name(level), []).append(name)
    if len(models) == 1:
        return Heading(next(iter(models)), "interval", LIMITS), ""
    each = "; ".join(f"{level} for {named(names)}" for level, names in models.items())
    return Heading("CI", "interval", LIMITS), f" {each}."


def auc_sheet(scores: Mapping[str, Mapping[str, Scores]], colours: Mapping[str, int]) -> Sheet:
    """`scores` is by model name, then by row set."""
    flat = [(name, one) for name, sets in scores.items() for one in sets.values()]
    interval, levels = interval_heading({name: one.confidence for name, one in flat})
    headings = [
        Heading("Model"),
        Heading("Scored on", is_text=True),
        size_heading(one for _, one in flat),
        named_heading("auc"),
        interval,
        named_heading("average_precision"),
    ]
    body = [
        [
            Cell(name, colour=colours[name]),
            Cell(set_name(one)),
            figure(one.size, count),
            figure(one.auc.value, proportion, strong=True),
            span(one.auc.low, one.auc.high, proportion),
            figure(one.overall["average_precision"], proportion),
        ]
        for name, one in flat
    ]
    groups = allowing_for_groups(*(one.cases for _, one in flat))
    undefined = (
        f" A dash means that those rows have too few {'groups with' if groups else 'of'} one outcome."
        if any(np.isnan(one.auc.low) for _, one in flat)
        else ""
    )
    weighting = models_note({name: sets.values() for name, sets in scores.items()}, "Precisions")
    return Sheet(
        "Area under the curves",
        headings,
        body,
        f"DeLong intervals{groups}.{levels}{undefined} {weighting}".strip(),
    )
