"""Average marginal effects."""

from argparse import Namespace

from core.evaluate.assessment import Assessment
from core.explain.effect_sheets import margins_sheet
from core.infer.margins import marginal_effects

from ..output import Output


def show(assessment: Assessment, options: Namespace) -> Output:
    margins = marginal_effects(assessment.model)
    rows = [
        {"term": m.name, "estimate": m.estimate, "se": m.se, "p": m.p, "ci_low": m.low, "ci_high": m.high}
        for m in margins
    ]
    return Output({"effects": rows}, [margins_sheet(assessment.model, margins)])
