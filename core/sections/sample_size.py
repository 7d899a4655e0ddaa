"""Whether the training rows are enough for a model that is to predict."""

from collections.abc import Iterator

from ..diagnose.sample_size import Plan, plan_for, why_not_judged
from ..explain.diagnose.sample_size import plan_record, plan_sheet, sample_sentence
from .blocks import Aggregate, Block
from .section import Record, Section
from .subject import Subject


def _blocks(subject: Subject, plan: Plan) -> Iterator[Block]:
    size = subject.model.cases.size
    yield sample_sentence(plan, size)
    yield Aggregate(plan_sheet(plan, size))


def _record(subject: Subject, plan: Plan) -> Record:
    size = subject.model.cases.size
    return {"sample_size": plan_record(plan) | {"observed": size, "enough": size >= plan.n}}


# In no chapter of its own: only the report on a prediction model has it.
SAMPLE_SIZE = Section(
    name="sample_size",
    title="Sample size",
    order=410,
    of_model=True,
    why_not=lambda subject: why_not_judged(subject.model),
    lack="The sample size is not judged.",
    compute=plan_for,
    blocks=_blocks,
    record=_record,
)
