"""Fit a model and score the rows of another file."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial

import pandas as pd

from core.errors import InputError, counted
from core.evaluate.assessment import Assessment
from core.evaluate.cutoff_rules import choose_cutoffs
from core.evaluate.decision import RULES, STAKES
from core.evaluate.external import outcome_in_file
from core.evaluate.thresholds import checked_cutoff
from core.explain.evaluate.predictions import contribution_sheet, file_sentence, prediction_sheet, whole_file
from core.explain.model.class_sheets import class_prediction_sheet
from core.explain.sheet import csv_bytes
from core.model.scoring_model import ScoringModel
from core.predict.contributions import Breakdown
from core.predict.groups import group_notices
from core.predict.histograms import Baseline
from core.predict.prediction import prediction_notices, score_rows
from core.predict.reasons import with_reasons
from core.predict.training_summary import TrainingSummary
from core.prepare.replay import replay, rows_without_outcome
from core.table.reading import NewRows
from core.table.table import Table
from core.workspace.corrections import corrected_rows
from core.workspace.workspace import NO_DATA

from .. import cutoff_options
from ..analysis import add_analysis_arguments, assessed_model, heading_output, model_heading, only_model
from ..evaluation import DEFAULT_CUTOFF, refuse_unused
from ..files import check_csv_out, new_rows_of, write_out
from ..monitoring import add_monitoring_arguments, checked, drift_output
from ..output import Output
from ..projects import chosen_models


def add_arguments(parser: ArgumentParser) -> None:
    add_analysis_arguments(parser)
    parser.add_argument(
        "--new", metavar="NEWFILE", help="the rows to score (default: those of FILE that have no outcome)"
    )
    parser.add_argument("--out", metavar="PATH", help="write those rows with their scores, as CSV")
    parser.add_argument(
        "--rule", choices=RULES, help="set the cutoff by a rule; top flags the top N of the rows scored"
    )
    cutoff_options.add_rule_arguments(parser)
    add_monitoring_arguments(parser)


def run(options: Namespace) -> Output:
    refuse_unused(options)
    if options.out:
        check_csv_out(options.out)
    project = options.project
    if project is None or project.has_data:
        assessment, notices = assessed_model(options)
        model, source = assessment.model.scoring, project.source if project else assessment.model.table
        heading = heading_output(assessment) + Output({}, [], [*notices, *assessment.fit_notices])
        training = partial(TrainingSummary.of, assessment.model)
        flagging = _flagging(model, assessment, options)
        return _scored(options, model, source, heading, flagging, training, Baseline.of(assessment))
    saved = only_model(chosen_models(options), options)
    model, stored = project.scoring_model(saved), project.stored(saved)
    heading = model_heading(model, stored.n, stored.n_dropped) + Output({}, [], list(stored.notices))
    flagging = _flagging(model, None, options)
    return _scored(
        options, model, project.source, heading, flagging, lambda: stored.training, stored.baseline
    )


def _scored(
    options: Namespace,
    model: ScoringModel,
    source: Table,
    heading: Output,
    flagging: tuple[float, int | None],
    training: Callable[[], TrainingSummary],
    baseline: Baseline | None,
) -> Output:
    rows, (cutoff, top) = _rows(model, source, options), flagging
    scored, name = score_rows(model, rows, cutoff, top), model.method.label
    if options.reasons:
        scored = with_reasons(model, training(), rows, scored, options.reasons)
    output = heading + Output(
        {"cutoff": cutoff if top is None and model.method.single_score else None, "top": top},
        [file_sentence(model.spec.formula, model, scored, cutoff)],
        [*rows.table.notices, *prediction_notices(model, scored), *group_notices(model, scored)],
    )
    output = checked(options, output + drift_output(options, model, baseline, rows))
    if options.out:
        write_out(options.out, csv_bytes(whole_file(rows, scored)))
        done = f"Wrote {counted(len(scored), 'row')} to {options.out}."
        return output + Output({"predictions": scored, "out": options.out}, [done])
    if options.json:  # a long table is not worth laying out unseen
        sheets = []
    elif model.method.single_score:
        sheets = [prediction_sheet({name: scored}, model, cutoff, {})]
    else:
        sheets = [class_prediction_sheet({name: scored}, model, {})]
    return output + Output({"predictions": scored}, sheets) + _contributions(model, training, rows, scored)


def _rows(model: ScoringModel, table: Table, options: Namespace) -> NewRows:
    if options.new:
        return new_rows_of(options, table, outcome_in_file(model))
    lacking = rows_without_outcome(
        table, options.project.steps if options.project else (), model.spec.outcome
    )
    if lacking.empty:
        raise InputError("Every row has an outcome, so give the rows to score with --new.")
    project, rows = options.project, lacking.index
    return NewRows.of(corrected_rows(project, rows) if project else table.frame.loc[rows])


def _flagging(
    model: ScoringModel, assessment: Assessment | None, options: Namespace
) -> tuple[float, int | None]:
    """The cutoff, and how many rows to flag in its place. A project without data has no `assessment`."""
    if why := model.method.why_no_probability:
        raise InputError(why)
    decision, cutoff = cutoff_options.decision_of(options), checked_cutoff(options.cutoff)
    flags = {"least_cost": STAKES, **{rule: (rule,) for rule in ("sensitivity", "specificity", "top")}}
    given = {
        rule for rule, names in flags.items() if any(getattr(options, name) is not None for name in names)
    }
    asked = [rule for rule in RULES if rule == options.rule or rule in given]
    if len(asked) + (cutoff != DEFAULT_CUTOFF) > 1:
        raise InputError("Give either --cutoff or the flags of one rule.")
    if not asked:
        return cutoff, None
    if (rule := asked.pop()) == "top" and model.method.single_score:
        return cutoff, decision.top
    if assessment is None:
        raise InputError(f"{NO_DATA} A rule needs the training rows, so give --cutoff.")
    scores = cutoff_options.rule_scores(assessment, options)
    if (choice := choose_cutoffs(scores, decision).get(rule)) is None:
        raise InputError(f"No cutoff from 0 to 1 gives the required {rule}.")
    return choice.cutoff, None


def _contributions(
    model: ScoringModel, training: Callable[[], TrainingSummary], rows: NewRows, scored: pd.DataFrame
) -> Output:
    """Only for a single case."""
    if len(scored) != 1 or scored["reason"].iloc[0] or not model.method.single_score:
        return Output({})
    breakdown = Breakdown.of(model, training())
    ready = model.with_learnt_steps(replay(rows.frame, model.steps, model.inputs).frame)
    parts = {str(name): float(part.iloc[0]) for name, part in breakdown.contributions(ready).items()}
    return Output(
        {"contributions": {"average": breakdown.average, "predictors": parts}},
        [contribution_sheet(breakdown, parts)],
    )
