"""What a corrected file does not suit. It is kept, and returns with a file that does."""

from dataclasses import dataclass

from ..evaluate.validation import Validation
from ..prepare.steps import Preparation
from ..table.references import ColumnName, OutcomeLevel
from ..table.split import Split


@dataclass(frozen=True)
class WaitingStep:
    """A step that the present file does not suit."""

    step: Preparation
    at: int  # its place among all the steps, those that wait included
    reason: str
    models: tuple[int, ...] = ()  # the ids of those that it shaped, which wait with it
    levels: tuple[tuple[str, tuple[str, ...]], ...] = ()  # by column, when it last applied


@dataclass(frozen=True)
class WaitingChoices:
    """The outcome, split and validation that the present file does not suit."""

    outcome: ColumnName | None = None
    event: OutcomeLevel | None = None
    split: Split | None = None
    models: tuple[int, ...] = ()  # the ids of those that wait for the split
    validation: Validation | None = None
