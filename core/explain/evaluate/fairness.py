"""Sentences and tables on how a cutoff treats each subgroup. They report, and pass no verdict."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...errors import listed, quoted
from ...evaluate.fairness import ERRORS, SHARES
from ...evaluate.scores import Scores
from ..glossary import GLOSSARY
from ..intervals import allowing_for_groups
from ..numbers import UNDEFINED, count, cutoff_text, fixed, interval_name, number, percent
from ..scored_on import at_cutoff, on_rows, rows_name, size_heading, weighting_note
from ..sheet import Cell, Format, Heading, Sheet, figure, named_heading
from .evaluation_sheets import WITH_LIMITS, with_interval

_GAP_NAMES = dict(zip(ERRORS, ("false positive rate", "false negative rate", "calibration"), strict=True))
_MOST_NAMED = 3


@dataclass(frozen=True)
class Treatment:
    """The figures of `fairness`, under the labels that a reader sees."""

    whole: Scores
    cutoff: float
    column: str
    classes: Sequence[str]  # the event first, as in SHARES
    reference: str
    figures: Mapping[str, Mapping[str, float]]  # by subgroup, with its `n`

    @property
    def others(self) -> dict[str, Mapping[str, float]]:
        return {level: found for level, found in self.figures.items() if level != self.reference}


def _times(value: float) -> str:
    return number(value, 2) if 0 < value < 0.01 else fixed(value, 2)


def _points(places: int) -> Format:
    """For differences of shares, in percentage points."""

    def show(value: float) -> str:
        return "+" * bool(round(100 * value, places) > 0) + fixed(100 * value, places)

    return show


def _places(treatment: Treatment, key: str) -> int:
    """One decimal for a whole column, or more where a rare event leaves all of it under one point."""
    keys = (f"{key}_gap", f"{key}_gap_low", f"{key}_gap_high")
    sizes = np.abs([found[one] for found in treatment.others.values() for one in keys])
    largest = 100 * sizes[sizes > 1e-9].max(initial=0)
    return max(1, 1 - math.floor(math.log10(largest))) if largest else 1


def _clarity(found: Mapping[str, float], key: str, none: float) -> float:
    """How far a figure is from `none`, in lengths of its interval on that side. Above 1, it leaves it out."""
    value = found[key]
    reach = abs(value - found[f"{key}_low" if value > none else f"{key}_high"])
    return abs(value - none) / reach if reach > 0 else 0.0


def shares_verdict(name: str, treatment: Treatment) -> str:
    """In both directions, since either class may be the welcome one."""
    whole, others, theirs = treatment.whole, treatment.others, treatment.figures[treatment.reference]
    level = max(others, key=lambda one: max(_clarity(others[one], f"{key}_ratio", 1) for key in SHARES))
    found, reference = others[level], quoted(treatment.reference)

    def clauses() -> Iterator[str]:
        for key, label in zip(SHARES, treatment.classes, strict=True):
            times, low, high = (found[f"{key}_ratio{end}"] for end in ("", "_low", "_high"))
            shares = f"{percent(found[key])} against {percent(theirs[key])}"
            if np.isnan(times):
                yield f"{quoted(label)} for {shares}"
                continue
            limits = f"{interval_name(whole.confidence)} {_times(low)} to {_times(high)}; " * bool(low >= 0)
            yield f"{quoted(label)} at {_times(times)} times the rate for {reference} ({limits}{shares})"

    clearest = f" That is the clearest difference among {len(others) + 1} subgroups." * (len(others) > 1)
    return (
        f"{on_rows(whole)}, at {at_cutoff(whole, treatment.cutoff)}, where {quoted(treatment.column)} is "
        f"{quoted(level)}, {quoted(name)} predicts {', and '.join(clauses())}.{clearest}"
    )


def errors_verdict(treatment: Treatment) -> str:
    others, reference = treatment.others, quoted(treatment.reference)
    if all(np.isnan(found[f"{key}_gap_low"]) for found in others.values() for key in ERRORS):
        return "There are too few groups of rows to judge the gaps in mistakes and calibration."
    clear = {
        words: [quoted(level) for level, found in others.items() if _clarity(found, f"{key}_gap", 0) > 1]
        for key, words in _GAP_NAMES.items()
    }
    gaps = [f"in {words} for {listed(levels, most=_MOST_NAMED)}" for words, levels in clear.items() if levels]
    if not gaps:
        return (
            f"No gap from {reference} in mistakes or calibration is clearly more than chance. "
            "The intervals show how large one could still be."
        )
    return f"Compared with {reference}, the intervals show a gap {', and '.join(gaps)}."


def shares_sheet(treatment: Treatment) -> Sheet:
    headings = [size_heading([treatment.whole])]
    for label in treatment.classes:
        headings += [
            Heading(f"Predicted {quoted(label)}", parts=WITH_LIMITS),
            Heading("Ratio", "predicted_ratio", tuple(f"of {label} {part}".strip() for part in WITH_LIMITS)),
        ]
    rows = {
        level: [
            figure(found["n"], count),
            *(cell for key in SHARES for cell in _pair(treatment, level, key, "ratio", percent, _times)),
        ]
        for level, found in treatment.figures.items()
    }
    lacking = f"A ratio needs that prediction for some of {quoted(treatment.reference)}."
    return _sheet(
        treatment, "Predictions", headings, rows, opening="Ratios are to", lacking=lacking, has_counts=True
    )


def errors_sheet(treatment: Treatment) -> Sheet:
    headings = []
    for key, words in _GAP_NAMES.items():
        parts = tuple(f"in {words} {part}".strip() for part in WITH_LIMITS)
        headings += [replace(named_heading(key), parts=WITH_LIMITS), Heading("Gap", "subgroup_gap", parts)]
    gaps = {key: _points(_places(treatment, key)) for key in ERRORS}
    shows: dict[str, Format] = dict.fromkeys(ERRORS, percent) | {"excess_events": gaps["excess_events"]}
    rows = {
        level: [
            cell
            for key, show in shows.items()
            for cell in _pair(treatment, level, key, "gap", show, gaps[key])
        ]
        for level in treatment.figures
    }
    opening = f"Gaps and {GLOSSARY['excess_events'].name.lower()} are in percentage points. Gaps are from"
    lacking = "A dash means that a subgroup lacks an outcome."
    return _sheet(
        treatment,
        "Mistakes and calibration",
        headings,
        rows,
        opening=opening,
        lacking=lacking,
        has_counts=False,
    )


def _pair(treatment: Treatment, level: str, key: str, kind: str, show: Format, compare: Format) -> list[Cell]:
    """A subgroup's own figure, and beside it the comparison. A download has the limits of both."""
    found = treatment.figures[level]
    own = replace(with_interval(found, key, show), below="")
    if level == treatment.reference:
        return [own, Cell("reference", (np.nan,) * 3, quiet=True)]
    return [own, with_interval(found, f"{key}_{kind}", compare)]


def _sheet(
    treatment: Treatment,
    title: str,
    headings: Sequence[Heading],
    rows: Mapping[str, Sequence[Cell]],
    *,
    opening: str,
    lacking: str,
    has_counts: bool,
) -> Sheet:
    whole = treatment.whole
    notes = [
        f"At a cutoff of {cutoff_text(treatment.cutoff)}. {opening} {quoted(treatment.reference)};",
        f"{interval_name(whole.confidence)} in brackets{allowing_for_groups(whole.cases)}.",
        lacking * any(cell.text == UNDEFINED for row in rows.values() for cell in row),
        weighting_note([whole], counts=has_counts),
    ]
    return Sheet(
        f"{title} by subgroup, {rows_name(whole)}",
        [Heading(treatment.column), *headings],
        [[Cell(level), *cells] for level, cells in rows.items()],
        " ".join(filter(None, notes)),
    )


def fairness_caveat(treatment: Treatment) -> str:
    notes = [
        "These figures show how the subgroups differ, not why, nor whether that is fair or lawful.",
        "Where event rates differ, even correct probabilities give different shares and mistakes.",
        "Among many intervals, a few leave out 0 or 1 by chance." * (len(treatment.others) > 1),
        "Within the levels of its predictors, a model is calibrated by design on the rows it was fitted to, "
        "and nearly so in cross-validation."
        * (treatment.whole.fitted_here or treatment.whole.row_set == "cross_validated"),
    ]
    return " ".join(filter(None, notes))
