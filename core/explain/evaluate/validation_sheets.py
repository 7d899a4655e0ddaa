"""Tables and sentences on calibration, optimism and subgroups."""

from collections.abc import Iterable, Mapping
from functools import partial

import numpy as np

from ...errors import quoted
from ...evaluate.assessment import Assessment
from ...evaluate.calibration import Calibration
from ...evaluate.optimism import Optimism
from ...evaluate.scores import Scores
from ...evaluate.subgroups import subgroup_figures
from ...jobs import checkpoint
from ..intervals import allowing_for_groups
from ..numbers import UNDEFINED, count, cutoff_text, fixed, interval_name, p_value, proportion
from ..scored_on import (
    models_note,
    observed,
    on_population,
    on_rows,
    rows_name,
    set_name,
    size_heading,
    weighted,
    weighting_note,
)
from ..sheet import LIMITS, Cell, Heading, Sheet, figure, named_cell, named_heading, span
from ..verdicts import least_biased_rows
from .evaluation_sheets import WITH_LIMITS, interval_heading, with_interval

_SUBGROUP_KEYS = ("event_rate", "mean_probability", "auc", "sensitivity", "specificity", "precision")


def folding_sentence(assessment: Assessment) -> str:
    """How the cross-validated figures were made; empty where there are none."""
    if (found := assessment.cross_validation) is None:
        return ""
    search = ", with the search run again in each fold" if assessment.model.spec.searched else ""
    return f"Cross-validated in {found.folds.describe()}{search}."


def calibration_verdict(name: str, calibrations: Mapping[str, Calibration]) -> str:
    rows = least_biased_rows({rows: one.scores for rows, one in calibrations.items()})
    found = calibrations.get(rows) or next(iter(calibrations.values()))  # a second file alone, of one class
    if found.why_undefined:
        return f"The calibration of {quoted(name)} cannot be judged. {found.why_undefined}"
    if found.scores.fitted_here:
        return "The rows that a model was fitted to flatter its calibration: judge it on others."
    where, intercept, slope = on_population(found.scores), found.intercept, found.slope
    if slope.high < 0:  # pooled folds give a model with nothing to go on a steep negative slope
        return (
            f"{where}, events do not become commoner as the probabilities from {quoted(name)} rise, "
            "so their calibration slope means little."
        )
    faults = {
        "too low on the whole": found.intercept_error > 0,
        "too high on the whole": found.intercept_error < 0,
        "too extreme": found.slope_error < 0,
        "too cautious": found.slope_error > 0,
    }
    fault = " and ".join(words for words, shown in faults.items() if shown)
    if fault:
        finding = f"are {fault}"
    elif found.hosmer_lemeshow.p < 1 - found.scores.confidence:
        finding = "are right on the whole, but stray from what happened in places"
    elif slope.low < 0:
        finding = "can be neither trusted nor faulted on so little evidence"
    else:
        finding = "show no clear sign of being off"
    return (
        f"{where}, the probabilities from {quoted(name)} {finding}: calibration intercept "
        f"{fixed(intercept.value)} (0 is ideal) and slope {fixed(slope.value)} (1 is ideal)."
    )


def calibration_sheet(calibrations: Mapping[str, Calibration], name: str = "") -> Sheet:
    """`calibrations` is by row set."""
    figures = [one.figures for one in calibrations.values()]
    tests = [one.hosmer_lemeshow for one in calibrations.values()]
    rows = [
        *(
            [
                named_cell(f"calibration_{key}"),
                *(with_interval(found, key, partial(fixed, places=3)) for found in figures),
            ]
            for key in ("intercept", "slope")
        ),
    ]
    untested = [one.why_untested for one in calibrations.values()]
    if not all(untested):
        rows += [
            [named_cell("hosmer_lemeshow"), *(figure(test.statistic, fixed) for test in tests)],
            [named_cell("df"), *(figure(test.df, count) for test in tests)],
            [named_cell("p"), *(figure(test.p, p_value) for test in tests)],
        ]
    groups = allowing_for_groups(*(one.scores.cases for one in calibrations.values()))
    headings = [
        Heading("Measure"),
        *(Heading(set_name(one.scores), parts=WITH_LIMITS) for one in calibrations.values()),
    ]
    scores = next(iter(calibrations.values())).scores
    notes = [
        f"{interval_name(scores.confidence)} in brackets{groups}. The intercept is with the slope held at 1.",
        *dict.fromkeys(untested),
        weighting_note(one.scores for one in calibrations.values()),
        *(
            f"{set_name(one.scores)}: {one.why_undefined}"
            for one in calibrations.values()
            if one.why_undefined
        ),
    ]
    title = f"Calibration of {quoted(name)}" if name else "Calibration"
    return Sheet(title, headings, rows, " ".join(filter(None, notes)))


def calibration_bins_sheet(calibration: Calibration) -> Sheet:
    headings = [
        Heading("Group"),
        size_heading([calibration.scores]),
        Heading("Events"),
        named_heading("mean_probability"),
        named_heading("event_rate"),
        Heading(interval_name(calibration.scores.confidence), "interval", LIMITS),
    ]
    body = [
        [
            figure(number, count),
            figure(group["n"], count),
            figure(group["events"], count),
            figure(group["predicted"], proportion),
            figure(group["observed"], proportion),
            span(group["low"], group["high"], proportion),
        ]
        for number, group in enumerate(calibration.bins.to_dict("records"), 1)
    ]
    title = f"Predicted and observed, {rows_name(calibration.scores)}"
    return Sheet(
        title,
        headings,
        body,
        f"Tenths of the probabilities. {weighting_note([calibration.scores], counts=True)}".strip(),
    )


def resampling_sheet(
    scores: Mapping[str, Mapping[str, Scores]], assessments: Iterable[Assessment], colours: Mapping[str, int]
) -> Sheet:
    """Training figures beside cross-validated ones. `scores` is by model name, then by row set."""
    headings = [Heading("Model"), Heading("Scored on", is_text=True)]
    headings += [
        size_heading(sets["train"] for sets in scores.values()),
        Heading("AUC", "auc", WITH_LIMITS),
        named_heading("brier"),
        named_heading("log_loss"),
    ]
    body = [
        [
            Cell(name, colour=colours[name]),
            Cell(set_name(one)),
            figure(one.size, count),
            with_interval(one.overall, "auc"),
            *(figure(one.overall[key], proportion) for key in ("brier", "log_loss")),
        ]
        for name, sets in scores.items()
        for one in sets.values()
    ]
    interval, levels = interval_heading({name: sets["train"].confidence for name, sets in scores.items()})
    folding = dict.fromkeys(map(folding_sentence, assessments))
    weighting = models_note({name: sets.values() for name, sets in scores.items()}, "Brier and log loss")
    note = " ".join(filter(None, [*folding, f"{interval.label} in brackets.{levels}", weighting]))
    return Sheet("Cross-validation", headings, body, note)


def overfitting_verdict(name: str, scores: Mapping[str, Scores]) -> str:
    """How far the training AUC is above the cross-validated one; empty where there is none."""
    train, folded = scores["train"], scores.get("cross_validated")
    if folded is None or not train.fitted_here:
        return ""
    rows = f"the {observed(train)}" if train.shared else "the rows it learnt from"
    return (
        f"{quoted(name)} has an AUC of {proportion(train.auc.value)} on {rows}, and "
        f"{proportion(folded.auc.value)} when each row is scored by a model that never saw it."
    )


def optimism_sheet(optimism: Optimism) -> Sheet:
    validation, records = optimism.validation, optimism.table.to_dict("records")
    headings = [
        Heading("Measure"),
        Heading(set_name(optimism.apparent)),
        named_heading("optimism"),
        Heading("Corrected"),
    ]
    show = partial(fixed, places=4 if 0 < records[1]["apparent"] < 0.02 else 3)  # a rare event's Brier score
    rows = [
        [
            named_cell(found["name"]),
            *(
                figure(found[part], show, strong=part == "corrected")
                for part in ("apparent", "optimism", "corrected")
            ),
        ]
        for found in records
    ]
    unit = f"whole groups of {quoted(validation.group_column)}" if validation.group_column else "rows"
    design = optimism.apparent.cases.sample_design
    if design.strata and design.group_column == validation.group_column:
        unit += f" within each {quoted(design.strata)} (Rao and Wu's)"
    notes = [
        f"On the model's own {observed(optimism.apparent)}.",
        weighting_note([optimism.apparent], "Brier, log loss and slope"),
        f"The model was learnt again on {validation.draws:,} bootstrap draws of {unit}, "
        f"seed {validation.seed}.",
        *(
            f"{named_cell(found['name']).text} exists in {found['draws']:,} of them."
            for found in records
            if found["draws"] < validation.draws - optimism.one_class
        ),
    ]
    return Sheet("Corrected for optimism", headings, rows, " ".join(filter(None, notes)))


def subgroup_verdict(name: str, groups: Mapping[str, Scores], column: str) -> str:
    areas = {level: one.auc for level, one in groups.items() if not np.isnan(one.auc.low)}
    if len(areas) < 2:
        return f"Fewer than two subgroups of {quoted(column)} have enough of both outcomes to compare."
    worst, *_, best = sorted(areas, key=lambda level: areas[level].value)
    doubt = (
        "Their intervals overlap, so the gap may be chance."
        if areas[worst].high >= areas[best].low
        else "Their intervals do not overlap."
    )
    first = next(iter(groups.values()))
    return (
        f"{on_rows(first)}{weighted(first)}, the AUC of {quoted(name)} runs from "
        f"{proportion(areas[worst].value)} where "
        f"{quoted(column)} is {quoted(worst)} to {proportion(areas[best].value)} "
        f"where it is {quoted(best)}. {doubt}"
    )


def subgroup_sheet(groups: Mapping[str, Scores], whole: Scores, column: str, cutoff: float) -> Sheet:
    headings = [
        Heading(column),
        size_heading([whole]),
        *(
            Heading(named_heading(key).label, key, () if key == "mean_probability" else WITH_LIMITS)
            for key in _SUBGROUP_KEYS
        ),
    ]
    named = [
        *((Cell(level), one) for level, one in groups.items()),
        (Cell("All", strong=True), whole),
    ]
    body = []
    for name, scores in named:
        checkpoint()
        found = subgroup_figures(scores, cutoff)
        cells = (
            figure(found[key], proportion) if key == "mean_probability" else with_interval(found, key)
            for key in _SUBGROUP_KEYS
        )
        body.append([name, figure(scores.size, count), *cells])
    clustered = allowing_for_groups(whole.cases)
    lone = any(one.cases.interval_df < 1 for one in groups.values())
    lacking = any(cell.text == UNDEFINED for row in body for cell in row[1:])
    notes = [
        f"At a cutoff of {cutoff_text(cutoff)}; {interval_name(whole.confidence)} in brackets{clustered}.",
        "An interval needs two groups or more." if clustered and lone else "",
        "A dash means that the subgroup lacks an outcome, or has no predicted events." if lacking else "",
        weighting_note([whole], counts=True),
    ]
    return Sheet(f"By subgroup, {rows_name(whole)}", headings, body, " ".join(filter(None, notes)))
