"""Every step that a user can add, and what a fit says about those it learnt."""

from collections.abc import Iterator, Sequence

from ..errors import Notice, listed
from ..table.step import Step
from .bins import CutAt, QuantileBins
from .columns import ChangeKind, MarkMissing, Rename
from .computed import Compute
from .conditions import DropDuplicates, KeepRows, MakeOutcome
from .corrections import CorrectCell
from .dates import DatePart, ElapsedDays
from .fills import FillLevel, FillMedian, FillWith
from .levels import MergeLevels, OrderLevels, PoolRare
from .stacked import Unstack

Preparation = (
    ChangeKind
    | Rename
    | MarkMissing
    | MergeLevels
    | OrderLevels
    | PoolRare
    | CutAt
    | QuantileBins
    | MakeOutcome
    | KeepRows
    | DropDuplicates
    | DatePart
    | ElapsedDays
    | FillMedian
    | FillLevel
    | CorrectCell
    | Unstack
    | Compute
)


def fill_caveat(learnt: Sequence[Step]) -> str:
    """The sentence that stands beside a model's intervals; empty if none of its cells was filled."""
    fills = [step for step in learnt if isinstance(step, FillWith) and step.filled]
    if not fills:
        return ""
    filled = listed((fill.describe_with_count() for fill in fills), len(fills))
    return (
        f"Missing cells were filled: {filled}. The fit takes them as known, "
        "so its intervals are too narrow and its p-values too small."
    )


def learnt_notices(learnt: Sequence[Step]) -> Iterator[Notice]:
    """What a fit says of the cells that it filled, and of its other learnt steps."""
    if caveat := fill_caveat(learnt):
        filled = (step.column for step in learnt if isinstance(step, FillWith) and step.filled)
        yield Notice("cells_filled", caveat, tuple(filled))
    for step in learnt:
        if isinstance(step, FillWith) or (isinstance(step, Compute) and not step.has_learnt):
            continue
        yield Notice("step_learnt", f"From the fitted rows, {step.describe()}.", step.inputs)
