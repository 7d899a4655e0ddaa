"""Every pair of a factor's levels, with Holm's adjustment."""

from collections.abc import Iterator

from ..explain.infer.contrast_names import ratio_label
from ..explain.infer.effect_sheets import pairwise_sheet
from ..infer.changes import Choices
from ..infer.pairwise import pairwise
from ..infer.predictor import predictors_of
from ..infer.ratios import Ratios
from ..jobs import Progress
from ..model.fitted import Model
from ..table.naming import NO_LABELS
from .blocks import Aggregate, Block, Detail
from .ratios import ratio_records, why_no_effects
from .section import Record, Section
from .subject import Subject


def _pairs(model: Model, choices: Choices, name: str, _: Progress) -> list[Ratios]:
    factors = (one for one in predictors_of(model).values() if one.is_factor and name in ("", one.name))
    return [pairwise(one, choices) for one in factors]


def _blocks(subject: Subject, found: list[Ratios]) -> Iterator[Block]:
    if subject.medium == "report":  # two levels have one pair, which the other tables hold
        found = [one for one in found if len(one.predictor.levels) > 2]
    if found:
        yield Aggregate(Detail(pairwise_sheet(subject.model, found)))
    elif subject.medium == "text":
        yield "The model has no categorical predictor, so there are no pairs of levels."


def _record(_: Subject, found: list[Ratios]) -> Record:
    rows = [
        {"name": ratio_label(one.predictor, row, naming=NO_LABELS), **record}
        for one in found
        for row, record in zip(one.rows, ratio_records(one), strict=True)
    ]
    return {"pairwise": rows}


PAIRWISE = Section(
    name="pairwise",
    title="Every pair of levels",
    order=197,
    pages=("model",),
    tab="Effects",
    chapter="effects",
    of_model=True,
    why_not=why_no_effects,
    lack="The pairs of levels are left out.",
    inputs=lambda subject: (subject.model, subject.contrasts, subject.selection.predictor),
    compute=_pairs,
    doing="Comparing every pair of levels",
    blocks=_blocks,
    record=_record,
)
