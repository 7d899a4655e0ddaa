"""Whether one coefficient serves at every cut of an ordered outcome. A report has this among its checks."""

from collections.abc import Iterator

from ..design.terms import term_name
from ..errors import InputError, Notice
from ..explain.glossary import GLOSSARY
from ..explain.model.class_sheets import proportional_odds_sheet, proportional_odds_verdict
from ..jobs import Progress
from ..model.fitted import Model
from ..model.proportional import ProportionalOdds, proportional_odds
from .blocks import Aggregate, Answer, Block, Slot
from .section import Record, Section
from .subject import Subject


def _checked(model: Model, _: Progress) -> ProportionalOdds | Notice:
    """Nobody asked for the check, so its failure stops nothing."""
    try:
        return proportional_odds(model)
    except InputError as refusal:
        return Notice("proportional_odds_unchecked", str(refusal))


def _blocks(subject: Subject, check: ProportionalOdds | Notice) -> Iterator[Block]:
    if isinstance(check, Notice):
        yield check
        return
    yield Answer(proportional_odds_verdict(check, subject.model.naming))
    if subject.medium == "page":
        yield GLOSSARY["proportional_odds"].help
    if check.matters:
        yield Slot("remedy")
    yield Aggregate(proportional_odds_sheet(subject.model, check))


def _record(_: Subject, check: ProportionalOdds | Notice) -> Record:
    if isinstance(check, Notice):
        return {"proportional_odds": None}
    terms = [{"term": term_name(term), **test._asdict()} for term, test in check.terms.items()]
    return {"proportional_odds": {**check.overall._asdict(), "terms": terms}}


PROPORTIONAL_ODDS = Section(
    name="proportional_odds",
    title="Proportional odds",
    order=330,
    pages=("model",),
    unasked=True,
    of_model=True,
    offered=lambda subject: "brant" in subject.model.method.accepts and subject.model.spec.terms,
    compute=_checked,
    doing="Fitting each cut",
    blocks=_blocks,
    record=_record,
)
