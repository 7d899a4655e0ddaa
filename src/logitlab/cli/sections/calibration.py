"""Whether events happen as often as the probabilities say."""

from argparse import Namespace

from core.errors import InputError
from core.evaluate.assessment import Assessment
from core.evaluate.calibration import calibrations
from core.explain.validation_sheets import calibration_bins_sheet, calibration_sheet, calibration_verdict
from core.explain.verdicts import most_honest

from ..evaluation import scores_of, validated
from ..output import Output


def show(assessment: Assessment, options: Namespace) -> Output:
    if why := assessment.model.why_no_single_score:
        raise InputError(f"Calibration needs one probability a row. {why}")
    scores, _ = scores_of(validated(assessment, options), options)
    found = calibrations(scores)
    by_rows = {rows: {**one.figures, "bins": one.bins, "curve": one.curve} for rows, one in found.items()}
    headline, honest = "test" if "test" in found else "train", most_honest(scores)
    return Output(
        {"calibration": {"rows": headline, **found[headline].figures, **by_rows}},
        [
            calibration_verdict(assessment.model.spec.formula, found),
            calibration_sheet(found),
            calibration_bins_sheet(found[honest]),
        ],
    )
