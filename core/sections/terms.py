"""Type II tests of whole terms."""

from collections.abc import Iterator

from ..design.terms import term_name
from ..explain.infer.effect_sheets import terms_sheet
from ..explain.infer.effect_verdicts import terms_verdict
from ..infer.terms import TermTests, term_tests
from .blocks import Aggregate, Answer, Block
from .ratios import why_no_effects
from .section import Record, Section
from .subject import Subject


def _blocks(_: Subject, found: TermTests) -> Iterator[Block]:
    if found.tests:
        yield Answer(terms_verdict(found))
    yield Aggregate(terms_sheet(found))


def _record(_: Subject, found: TermTests) -> Record:
    wald = {term: test.statistic for term, test in found.wald.items()}
    rows = [
        {"term": term_name(term), "test": found.name, **test._asdict(), "wald": wald.get(term)}
        for term, test in found.tests.items()
    ]
    return {"terms": rows}


TERMS = Section(
    name="terms",
    title="Tests of whole terms",
    order=230,
    pages=("model",),
    tab="Effects",
    chapter="effects",
    of_model=True,
    why_not=why_no_effects,
    lack="The table of term tests is left out.",
    compute=term_tests,
    doing="Testing each term",
    blocks=_blocks,
    record=_record,
)
