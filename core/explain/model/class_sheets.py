"""The tables and sentences of a model of three or more classes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ...design.terms import term_label
from ...errors import listed, named, quoted
from ...evaluate.assessment import Assessment
from ...evaluate.classes import ClassScores, class_scores
from ...model.fitted import Model
from ...model.proportional import LEVEL, ProportionalOdds
from ...model.scoring_model import ScoringModel
from ...model.uncertainty.significance import Test
from ...table.naming import NO_LABELS, Naming
from ..evaluate.evaluation_sheets import WITH_LIMITS, with_interval
from ..intervals import f_note
from ..names import coefficient_label, labelled_classes, level_words, outcome_note, outcome_words
from ..numbers import count, fixed, interval_name, p_phrase, p_value, percent, proportion, ratio
from ..scored_on import on_rows, set_name, set_rows, weighted
from ..sheet import Cell, Heading, Sheet, figure, named_cell, named_heading


def labelled_scores(assessment: Assessment) -> dict[str, ClassScores]:
    """`class_scores` for a reader, with each class under its label."""
    model, scores = assessment.model, dict(class_scores(assessment))
    if model.spec.outcome not in model.naming.level_labels:
        return scores
    return {rows: replace(one, cases=labelled_classes(model, one.cases)) for rows, one in scores.items()}


def fairest_rows(scores: Mapping[str, ClassScores]) -> str:
    """The row set to quote: the one least used in fitting."""
    return next(
        (rows for rows in ("test", "cross_validated") if rows in scores and scores[rows].size), "train"
    )


def class_accuracy_verdict(scores: Mapping[str, ClassScores]) -> str:
    one = scores[fairest_rows(scores)]
    unused = [level for at, level in enumerate(one.cases.classes) if not one.confusion[:, at].any()]
    never = f" No row has {named(unused, last='or')} as its likeliest class." if unused else ""
    return (
        f"{on_rows(one)}{weighted(one)}, the likeliest class is right for "
        f"{percent(one.figures['accuracy'])} of rows; always guessing the commonest gets "
        f"{percent(one.figures['baseline_accuracy'])}.{never}"
    )


def class_ranking_verdict(name: str, scores: Mapping[str, ClassScores]) -> str:
    one = scores[fairest_rows(scores)]
    areas = {level: found["auc"] for level, found in one.by_class.items() if not np.isnan(found["auc"])}
    if not areas:
        return f"{on_rows(one)} only one class occurs, and an ROC curve needs two."
    each = listed((f"{proportion(area)} for {quoted(level)}" for level, area in areas.items()), len(areas))
    return (
        f"{on_rows(one)}{weighted(one)}, {quoted(name)} tells each class from the rest with an AUC of "
        f"{each}; guessing gets 0.5."
    )


def confusion_sheet(scores: ClassScores) -> Sheet:
    classes = scores.cases.classes
    headings = [Heading("Observed"), *(Heading(f"Predicted {level}") for level in classes), Heading("Total")]
    body = [
        [
            Cell(level),
            *(figure(cell, count, strong=at == across) for across, cell in enumerate(counts)),
            figure(counts.sum(), count),
        ]
        for at, (level, counts) in enumerate(zip(classes, scores.confusion, strict=True))
    ]
    note = "Counts use the sampling weights." if scores.cases.sample_design.has_sampling_weights else ""
    note += f" Counts are means of {scores.repeats} repeats." * (scores.repeats > 1)
    return Sheet(f"Confusion matrix, {set_rows(scores)}", headings, body, note.strip())


def class_summary_sheet(scores: Mapping[str, ClassScores]) -> Sheet:
    first = next(iter(scores.values()))
    rows = [[named_cell("n"), *(figure(one.size, count) for one in scores.values())]]
    for key in ("accuracy", "baseline_accuracy", "kappa", "log_loss", "mean_auc"):
        rows.append([named_cell(key), *(with_interval(one.figures, key) for one in scores.values())])
    for level in first.cases.classes:
        rows.append([Cell(f"{level} against the rest", help="one_against_rest")])
        for key in ("sensitivity", "precision", "auc"):
            rows.append(
                [named_cell(key), *(with_interval(one.by_class[level], key) for one in scores.values())]
            )
    headings = [Heading("Measure"), *(Heading(set_name(one), parts=WITH_LIMITS) for one in scores.values())]
    weights = f" Figures are{weighted(first)}." if weighted(first) else ""
    note = f"Each row is given its likeliest class. {interval_name(first.confidence)} in brackets.{weights}"
    return Sheet("Classification", headings, rows, note)


def class_prediction_sheet(
    scored: Mapping[str, pd.DataFrame], model: ScoringModel, colours: Mapping[str, int]
) -> Sheet:
    """`scored` holds each model's predictions for the same cases; `model` is any of them."""
    classes = model.classes
    headings = [
        Heading("Case"),
        Heading("Model", is_text=True),
        *(Heading(level_words(model, level), "probability") for level in classes),
    ]
    headings += [Heading("Likeliest class", is_text=True), Heading("", is_text=True)]
    rows = [
        [
            figure(case, count),
            Cell(name, colour=colours.get(name)),
            *(
                figure(one[f"probability_{level}"], proportion, strong=level == one["class"])
                for level in classes
            ),
            Cell("" if one["reason"] else level_words(model, one["class"])),
            Cell(one["reason"], quiet=True),
        ]
        for case, found in enumerate(
            zip(*(frame.to_dict("records") for frame in scored.values()), strict=True), 1
        )
        for name, one in zip(scored, found, strict=True)
    ]
    return Sheet("Predictions", headings, rows, f"Probability of each class of {outcome_words(model)}.")


def proportional_odds_verdict(check: ProportionalOdds, naming: Naming = NO_LABELS) -> str:
    test = f"Brant test, {p_phrase(check.overall.p)}"
    if np.isnan(check.overall.p):
        return "There are too few clusters to test proportional odds; compare the odds ratios by eye."
    if check.overall.p >= LEVEL:
        return f"Nothing speaks against proportional odds: no clear difference between the cuts ({test})."
    if not check.matters:
        return f"The odds ratios differ between the cuts ({test}), but by too little to matter."
    whose = f" of {named(term_label(term, naming) for term in check.doubtful)}" if check.doubtful else ""
    return (
        f"Proportional odds is in doubt: the odds ratios{whose} differ between the cuts ({test}). "
        "A multinomial model does not assume it."
    )


def proportional_odds_sheet(model: Model, check: ProportionalOdds) -> Sheet:
    cuts = [Heading(f"≥ {level_words(model, level)}", "odds_ratio") for level in model.cases.classes[1:]]
    headings = [Heading("Term"), *cuts, Heading("χ²", "brant"), named_heading("df"), named_heading("p")]
    rows, untold = [], dict(check.terms)
    with np.errstate(over="ignore"):
        for column, ratios in zip(check.columns, np.exp(check.slopes.T), strict=True):
            cells = (figure(value, ratio) for value in ratios)
            rows.append(
                [
                    Cell(coefficient_label(column, model.naming)),
                    *cells,
                    *_test_cells(untold.pop(column.term, None)),
                ]
            )
    rows.append([Cell("All terms", strong=True), *[Cell()] * len(cuts), *_test_cells(check.overall)])
    note = (
        f"{outcome_note(model)} Odds ratios from a separate logistic fit at each cut. Brant's test of a "
        f"whole term is on its first row{', with robust errors' * model.robust}.{f_note(model)}"
    )
    return Sheet("Odds ratios at each cut", headings, rows, note)


def _test_cells(test: Test | None) -> list[Cell]:
    if test is None:
        return [Cell()] * 3
    return [figure(test.statistic, fixed), figure(test.df, count), figure(test.p, p_value)]
