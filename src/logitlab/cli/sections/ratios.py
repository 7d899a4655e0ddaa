"""Odds ratios between chosen values."""

from argparse import Namespace

from core.evaluate.assessment import Assessment
from core.explain.effect_sheets import ratios_sheet
from core.infer.ratios import odds_ratios

from ..contrasts import add_contrast_arguments, choices_of, ratio_records
from ..output import Output

add_arguments = add_contrast_arguments


def show(assessment: Assessment, options: Namespace) -> Output:
    model = assessment.model
    found = odds_ratios(model, choices_of(options, model))
    rows = [record for ratios in found for record in ratio_records(ratios)]
    return Output({"ratios": rows}, [ratios_sheet(model, found)])
