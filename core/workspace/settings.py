"""What a step overwrote in a workspace, kept so that removing the step restores it."""

from dataclasses import dataclass

from ..evaluate.decision import Decision
from ..evaluate.validation import Validation
from ..infer.changes import Choices
from ..table.references import ColumnName, OutcomeLevel
from ..table.split import Split
from .labels import Labels
from .prevalence import Prevalence
from .report_choices import ReportChoices
from .saved_model import SavedModel
from .study_design import StudyDesign
from .waiting import WaitingChoices, WaitingStep


@dataclass(frozen=True)
class Settings:
    """The parts of a workspace that a step can change. Those that it did not change are None."""

    outcome: ColumnName | None = None
    event: OutcomeLevel | None = None
    split: Split | None = None
    decision: Decision | None = None
    validation: Validation | None = None
    contrasts: Choices | None = None
    left_out: tuple[ColumnName, ...] | None = None
    prevalences: tuple[Prevalence, ...] | None = None
    waiting_choices: WaitingChoices | None = None
    design: StudyDesign | None = None
    report: ReportChoices | None = None
    models: tuple[SavedModel, ...] = ()
    labels: Labels | None = None


@dataclass(frozen=True)
class Overwritten:
    """What a step changed beyond working out backwards, such as which merged level was the reference."""

    at: int  # the step's place among all the steps, those that wait included
    was: Settings
    left: Settings
    resumed: tuple[WaitingStep, ...] = ()  # those that waited until this step, and now follow it
    unfinished: tuple[int, ...] = ()  # the ids of models that could not be fitted before it
