"""The rows and the plain logistic model that a lesson works on."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Protocol

import numpy as np

from ..arrays import Floats
from ..design.terms import Variable
from ..errors import InputError, counted, listed, quoted
from ..jobs import checkpoint
from ..lazy import cached_property
from ..model.class_labels import class_label
from ..model.fitted import Model
from ..model.fitting import divide, fit_model
from ..model.spec import Spec
from ..table.outcome import binary_levels
from ..workspace.workspace import Workspace

MOST_UNCHOSEN_PREDICTORS = 8
_MOST_UNCHOSEN_LEVELS = 6

# Where the learner has put each control of a picture.
State = Mapping[str, float]


class Exercise(Protocol):
    """One lesson on one material."""

    def __hash__(self) -> int: ...

    @property
    def picture(self) -> Mapping[str, object]:
        """What the browser needs to draw the lesson and to answer during a drag."""

    @property
    def start(self) -> State: ...

    def answer(self, state: State) -> Mapping[str, object]:
        """The exact figures."""


@dataclass(frozen=True)
class LessonColumn:
    """A column of the design: a number, or 0 and 1 for a level."""

    column: str
    name: str
    label: str
    place: int
    low: float
    high: float
    mean: float
    spread: float
    binary: bool
    step: float  # of its slider
    typical: float  # where it is held while another predictor moves


@dataclass(frozen=True, eq=False)
class Material:
    model: Model
    training_only: bool

    @property
    def events(self) -> Floats:
        return self.model.problem.events

    @property
    def weight(self) -> Floats:
        return self.model.cases.weight

    @cached_property
    def predictors(self) -> tuple[LessonColumn, ...]:
        model, kept = self.model, self.model.problem.basis.kept[1:]
        columns = model.design.each_column(model.frame_of(model.cases))
        return tuple(self._predictor(at, np.asarray(x, float)) for at, x in enumerate(columns) if at in kept)

    def values(self, predictor: LessonColumn) -> Floats:
        columns = self.model.design.each_column(self.model.frame_of(self.model.cases))
        return np.asarray(next(islice(columns, predictor.place, None)), float)

    @property
    def class_names(self) -> list[str]:
        """The non-event, then the event."""
        model = self.model
        return [class_label(model.spec, level, model.naming) for level in model.classes]

    def describe(self) -> str:
        model = self.model
        noun = "trial" if model.spec.has_trials else "training row" if self.training_only else "row"
        spec = model.naming.applied(model.spec)
        subset = f" in the subset ({spec.subset.describe()})" if spec.subset else ""
        return (
            f"{model.table.name}: {counted(model.cases.size, noun)}{subset} with a value for "
            f"{listed([spec.outcome, *spec.predictors])}. The event is {self.class_names[1]}."
        )

    def _predictor(self, place: int, x: Floats) -> LessonColumn:
        checkpoint()
        (part,) = self.model.design.columns[place].parts
        column, low, high = part.variable.column, float(x.min()), float(x.max())
        naming = self.model.naming
        name = f"({naming.equals(column, part.suffix)})" if part.is_level else naming.column(column)
        mean = float(np.average(x, weights=self.weight))
        spread = math.sqrt(np.average((x - mean) ** 2, weights=self.weight))
        binary = bool(((x == 0) | (x == 1)).all())
        step = 1.0 if binary else power_of_ten((high - low) / 100)
        typical = 0.0 if binary else rounded(mean, step * 10)
        label = name if part.is_level else naming.full(column)
        return LessonColumn(column, name, label, place, low, high, mean, spread, binary, step, typical)


def material_of(workspace: Workspace, *, whole: bool = False) -> Material:
    """The active model's predictors, each entered plainly. `whole` takes the test rows too."""
    spec, split = _plain_spec(workspace), None if whole else workspace.split
    model = fit_model(workspace.table, spec, divide(workspace.table, spec, split)[0])
    material = Material(model, split is not None)
    if not material.predictors:
        raise InputError("The lessons need a predictor that varies. Add one on the Model page.")
    return material


def _plain_spec(workspace: Workspace) -> Spec:
    table, outcome = workspace.table, workspace.outcome
    if outcome is None:
        raise InputError("The lessons need to know what to predict. Choose the outcome on the Data page.")
    own = (
        workspace.active.spec
        if workspace.active
        else workspace.designed(Spec(outcome, workspace.event or ""))
    )
    values = table.column(outcome)[own.subset.holds(table)] if own.subset else table.column(outcome)
    if not own.has_trials and values.nunique() > 2:
        raise InputError(f"The lessons need an outcome with two values, and {quoted(outcome)} has more.")
    if not own.event:
        choices = listed(map(quoted, binary_levels(table, outcome, own.subset)), last="or")
        raise InputError(f"Choose on the Data page which value of {quoted(outcome)} is the event: {choices}.")
    if own.sample_design.has_sampling_weights:
        raise InputError("The lessons count rows, which sampling weights do not. Use a model without them.")
    columns = own.predictors or _likely_predictors(workspace, own)
    factors = (v.column for term in own.terms for v in term if v.transform == "factor")
    return Spec(
        outcome,
        own.event,
        tuple((Variable(column),) for column in columns),
        categorical=(*own.categorical, *factors),
        references=own.references,
        weighting=own.weighting,
        subset=own.subset,
        made=own.made,
        group_column=own.sample_design.group_column,
    )


def _likely_predictors(workspace: Workspace, spec: Spec) -> tuple[str, ...]:
    table, taken = workspace.table, {spec.outcome, *spec.roles, *workspace.reserved}

    def suits(name: str) -> bool:
        column = table.column(name)
        if name in taken or column.isna().mean() > 0.5:
            return False
        return table.kind(name) == "numeric" or column.nunique() <= _MOST_UNCHOSEN_LEVELS

    return tuple(islice(filter(suits, table.columns), min(MOST_UNCHOSEN_PREDICTORS, len(table) // 5 + 1)))


def power_of_ten(size: float) -> float:
    """The largest that is not above `size`."""
    return float(f"1e{math.floor(math.log10(size))}")


def rounded(value: float, step: float) -> float:
    """To a multiple of `step`, without the stray digits of binary arithmetic."""
    return float(f"{round(value / step) * step:.14g}")
