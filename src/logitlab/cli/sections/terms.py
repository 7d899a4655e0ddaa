"""Type II tests of whole terms."""

from argparse import Namespace

from core.design.terms import term_name
from core.evaluate.assessment import Assessment
from core.explain.effect_sheets import terms_sheet
from core.infer.terms import term_tests

from ..output import Output


def show(assessment: Assessment, options: Namespace) -> Output:
    found = term_tests(assessment.model)
    rows = [{"term": term_name(t), "test": found.name, **test._asdict()} for t, test in found.tests.items()]
    return Output({"terms": rows}, [terms_sheet(found)])
