"""What `predict` adds for a model in use: reasons, drift, and the checks that fail a scheduled job."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from core.errors import InputError
from core.explain.evaluate.drift import drift_sheet, period_sheet, steady_sentence
from core.model.scoring_model import ScoringModel
from core.predict.batch import Batch
from core.predict.drift import NO_BASELINE, Drift
from core.predict.histograms import Baseline
from core.predict.periods import UNITS, timeline
from core.predict.reasons import DIRECTIONS
from core.table.reading import NewRows

from .output import Output

_NOTICES = {"drift": "drift", "unscored": "rows_unscored"}


def add_monitoring_arguments(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group("a model in use").add_argument
    flag(
        "--reasons",
        nargs="?",
        const=DIRECTIONS[0],
        choices=DIRECTIONS,
        help="add each row's three strongest reasons, or only those raising or lowering its probability",
    )
    flag("--period", metavar="COL", help="the dates to show drift by (default: the file's most recent)")
    flag("--every", choices=UNITS, help="the length of a period")
    flag(
        "--fail-on",
        nargs="+",
        action="extend",
        default=[],
        choices=list(_NOTICES),
        help="write the scores, but exit with status 3 if the rows have drifted, or some have no score",
    )


def drift_output(options: Namespace, model: ScoringModel, baseline: Baseline | None, rows: NewRows) -> Output:
    if baseline is None:
        if "drift" in options.fail_on or options.period or options.every:
            raise InputError(NO_BASELINE)
        return Output({"drift": None, "why_no_drift": NO_BASELINE}, [NO_BASELINE])
    drift = Drift(baseline, Batch.of(model, rows))
    if why := drift.why_unjudged:
        return Output({"drift": None, "why_no_drift": why}, [why] * ("drift" in options.fail_on))
    data = {
        key: [one.record for one in drift.shifts if one.training.is_score == is_score]
        for key, is_score in (("drift", False), ("score_drift", True))
    }
    output = Output(data, [drift_sheet(drift) if drift.drifted else steady_sentence(drift)], drift.notices)
    if found := timeline(drift, options.period, options.every):
        output += Output({"periods": found.table}, [period_sheet(found, model)])
    return output


def checked(options: Namespace, output: Output) -> Output:
    """With the failures that `--fail-on` asks for."""
    codes = {_NOTICES[name] for name in options.fail_on}
    return replace(output, failures=[one.message for one in output.notices if one.code in codes])
