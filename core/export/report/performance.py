"""The sections that say how well the models do, and put them to use."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from ...charts.calibration import calibration_plot
from ...charts.classes import class_roc_plot
from ...charts.comparison import delta_aic_plot
from ...charts.curves import curve_plot
from ...charts.cutoffs import decision_curve_plot, gains_plot
from ...compare.comparison import Comparison
from ...errors import InputError, Notice, quoted
from ...evaluate.assessment import ROW_SETS
from ...evaluate.calibration import calibrations
from ...evaluate.classes import class_scores
from ...evaluate.cutoff_rules import MOST_ROWS_UNASKED, bootstrap_spread
from ...evaluate.external import External
from ...evaluate.mistakes import misclassified
from ...evaluate.optimism import Optimism
from ...evaluate.scores import Scores
from ...explain import class_sheets, cutoffs, validation_sheets
from ...explain.comparison_sheets import delong_sheet, journal_sheet, nested_sheet
from ...explain.evaluation_sheets import COUNT_KEYS, auc_sheet, classification_sheet, measures_sheet
from ...explain.model_sheets import coefficient_sheet
from ...explain.names import event_name
from ...explain.numbers import plain, proportion
from ...explain.scored_on import on_population, on_rows, weighted, weighting_note
from ...explain.sheet import Cell, Heading, Sheet, figure
from ...explain.verdicts import comparison_verdict, most_honest, ranking_verdict
from ...table.rounding import LEAST_GROUP
from ...web.cutoff import Advice
from . import without_rows
from .document import Aggregate, Answer, Block, Bullets, Detail, Picture, Written
from .live import calculator, explorer
from .study import Study

_MOST_MISTAKES = 50
_COUNTED = ("n", *COUNT_KEYS, "accuracy", "baseline_accuracy")


def _single_scores(study: Study) -> dict[str, Scores]:
    if why := study.model.why_no_single_score:
        raise InputError(why)
    return study.scores


def _on_one_line(sheet: Sheet) -> Sheet:
    """A page has room for each interval beside its figure."""
    return replace(
        sheet,
        headings=[replace(heading, is_text=True) for heading in sheet.headings],
        rows=[[replace(c, text=f"{c.text} {c.below}".strip(), below="") for c in row] for row in sheet.rows],
    )


def performance(study: Study) -> Iterator[Written]:
    yield from _ranking(study) if study.model.method.single_score else _classes(study)
    if isinstance(study.optimism, Optimism):
        yield Aggregate(validation_sheets.optimism_sheet(study.optimism))
        yield from study.optimism.notices
    if isinstance(study.external, External):
        yield from study.external.notices
    yield from (found for found in (study.optimism, study.external) if isinstance(found, Notice))


def _ranking(study: Study) -> Iterator[Written]:
    scores, cutoff = study.scores, study.workspace.cutoff
    yield Answer(ranking_verdict(study.name, scores))
    roc, precision = (
        curve_plot(kind, {"": scores}, {"": study.colour}, cutoff) for kind in ("roc", "precision")
    )
    weighting = weighting_note(scores.values(), "Precisions")
    roc.for_each_trace(lambda trace: trace.update(name=trace.name.strip(", ").capitalize()))
    yield Aggregate(
        Picture(
            [roc.update_layout(showlegend=True), precision],
            f"The ROC curve (left) and precision against sensitivity (right). Dots mark the cutoff, "
            f"{plain(cutoff)}; the grey line is guessing. {weighting}".strip(),
        )
    )
    yield Aggregate(_on_one_line(measures_sheet(scores, cutoff)))


def _classes(study: Study) -> Iterator[Written]:
    scores = {rows: one for rows, one in class_scores(study.main).items() if one.size}
    fairest = class_sheets.fairest_rows(scores)
    yield Answer(class_sheets.class_ranking_verdict(study.name, scores))
    dotted = "" if fairest == "train" else " Dotted: the other sets of rows."
    caption = f"Each class against the rest on {ROW_SETS[fairest].lower()} rows, with its AUC.{dotted}"
    yield Aggregate(Picture([class_roc_plot(scores, fairest)], caption))
    yield Aggregate(_on_one_line(class_sheets.class_summary_sheet(scores)))
    yield from (Aggregate(class_sheets.confusion_sheet(one, rows)) for rows, one in scores.items())


def calibration(study: Study) -> Iterator[Written]:
    found, rows = calibrations(_single_scores(study)), most_honest(study.scores)
    yield Answer(validation_sheets.calibration_verdict(study.name, found))
    yield Aggregate(
        Picture(
            [
                calibration_plot(
                    {study.name: found[rows]}, study.colours, 0 if study.with_rows else LEAST_GROUP
                )
            ],
            f"Calibration {on_population(found[rows].scores).lower()}. Honest probabilities follow the grey "
            "diagonal. The curve is smoothed, with its confidence band; each point is a tenth of the rows.",
        )
    )
    yield Aggregate(_on_one_line(validation_sheets.calibration_sheet(found)))
    groups = Detail(validation_sheets.calibration_bins_sheet(found[rows]))
    yield groups if without_rows.any_small(found[rows].bins["n"]) else Aggregate(groups)


def cutoff(study: Study) -> Iterator[Written]:
    scores, chosen, name = _single_scores(study), study.workspace.cutoff, study.name
    one = scores[most_honest(scores)]
    where = on_population(one).lower()
    advice = _advice(study)
    still: list[Block] = [Answer(cutoffs.frequency_verdict(one, chosen))]
    if advice:
        still.append(
            cutoffs.rules_sheet(advice.choices, advice.spread, advice.scores, study.workspace.decision)
        )
    yield Aggregate(replace(explorer(study, advice), instead=still))
    counts = classification_sheet(scores, chosen)
    yield Aggregate(replace(counts, rows=[row for row in counts.rows if row[0].help in _COUNTED]))
    yield Answer(cutoffs.benefit_verdict(name, one, chosen))
    curve = decision_curve_plot({name: one}, study.colours, chosen).update_layout(height=320)
    dot = " The dot marks the cutoff." * bool(chosen <= curve.layout.xaxis.range[1])
    yield Aggregate(Picture([curve], f"The decision curve {where}.{dot}"))
    yield Answer(cutoffs.gains_verdict(name, one, event_name(study.model.spec)))
    gains, lift = (gains_plot(kind, {name: one}, study.colours, chosen) for kind in ("gains", "lift"))
    yield Aggregate(
        Picture([gains, lift.update_layout(showlegend=False)], f"Gains (left) and lift (right) {where}.")
    )
    deciles = cutoffs.decile_sheet(one)
    if study.with_rows:
        yield Detail(deciles)
        yield from _mistakes(study)
    elif one.size >= len(deciles.rows) * LEAST_GROUP:
        yield Aggregate(Detail(without_rows.with_round_scores(deciles, 1)))


def _advice(study: Study) -> Advice | None:
    workspace, scores = study.workspace, study.rule_scores
    if scores is None:
        return None
    try:
        spread = (
            bootstrap_spread(study.main, scores, workspace.decision, workspace.validation, study.progress)
            if len(scores.cases) <= MOST_ROWS_UNASKED
            else {}
        )
    except InputError:  # the rules still stand, with a dash for their ranges
        spread = {}
    return Advice(scores, study.choices, spread)


def _mistakes(study: Study) -> Iterator[Written]:
    model, chosen, rows = study.model, study.workspace.cutoff, most_honest(study.main.scores)
    wrong = misclassified(scores := study.main.scores[rows], model.table, chosen)
    yield Answer(cutoffs.mistakes_verdict(study.name, wrong, scores, chosen))
    if len(wrong):
        frame = cutoffs.mistakes_frame(wrong.head(_MOST_MISTAKES), model.table.frame[list(model.inputs)])
        body = [
            [Cell(str(row), (row,)), Cell(kind), figure(probability, proportion), *map(_as_cell, values)]
            for row, kind, probability, *values in frame.itertuples(index=False)
        ]
        note = f"The {len(frame):,} surest of {len(wrong):,} mistakes {on_rows(scores).lower()}."
        yield Sheet("Misclassified rows", [Heading(name) for name in frame.columns], body, note)


def _as_cell(value: str | float) -> Cell:
    if pd.isna(value):
        return Cell("missing", quiet=True)
    return Cell(value) if isinstance(value, str) else figure(float(value), plain)


def comparison(study: Study) -> Iterator[Written]:
    found = study.comparison
    if found is None:
        raise InputError("A comparison needs two models or more.")
    if isinstance(found, Comparison):
        yield Answer(comparison_verdict(found))
    yield Bullets([f"{name}: {one.model.spec.formula}" for name, one in study.assessments.items()])
    yield from [found] if isinstance(found, Notice) else _side_by_side(study, found)
    for name, one in list(study.assessments.items())[1:]:
        sheet = replace(
            coefficient_sheet(one.model, study.with_rows), title=f"Coefficients of {quoted(name)}"
        )
        yield Aggregate(sheet if isinstance(found, Notice) else Detail(sheet))


def _side_by_side(study: Study, found: Comparison) -> Iterator[Written]:
    colours, chosen = study.colours, study.workspace.cutoff
    yield from (notice for notice in found.notices if notice not in study.main.notices)
    if len(found.ranked) > 1:
        yield Aggregate(Picture([delta_aic_plot(found, colours)], "Each model's AIC, less the best one's."))
    yield Aggregate(journal_sheet(found, chosen, colours))
    tests = nested_sheet(found, colours), delong_sheet(found, colours)
    yield from (Aggregate(sheet) for sheet in tests if sheet.rows)
    scores = {e.name: e.assessment.scores for e in found.entries if e.assessment.scores and not e.apart}
    honest = {most_honest(sets) for sets in scores.values()}
    if len(scores) > 1:
        rows = honest.pop() if len(honest) == 1 else "train"
        curves = curve_plot(
            "roc", {name: {rows: sets[rows]} for name, sets in scores.items()}, colours, chosen
        )
        first = next(iter(scores.values()))[rows]
        where = f"{on_rows(first)}{weighted(first)}".lower()
        yield Aggregate(Picture([curves.update_layout(showlegend=True)], f"ROC curves {where}."))
        yield Aggregate(Detail(auc_sheet(scores, colours)))


def what_if(study: Study) -> Iterator[Written]:
    _single_scores(study)
    if not study.model.spec.terms:
        raise InputError("The model has no predictors to move.")
    yield Aggregate(calculator(study))
