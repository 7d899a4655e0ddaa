"""From a lesson's name and some data to the exercise, and its figures as the browser takes them."""

import math
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass

import numpy as np

from ..jobs import Progress, unwatched
from .complexity import Complexity
from .curves import Coefficient, Line, Odds
from .likelihood import Likelihood
from .limits import Limits
from .material import Exercise, LessonColumn, Material, State
from .ranking import Ranking

# Times any value that a fit accepts, this still leaves a sum over the rows finite.
MOST_TYPED = 1e100

_EXERCISES: dict[str, Callable[[Material, LessonColumn, Progress], Exercise]] = {
    "line": lambda material, along, _: Line(material, along),
    "odds": lambda material, *_: Odds(material),
    "likelihood": lambda material, along, _: Likelihood(material, along),
    "coefficient": lambda material, along, _: Coefficient(material, along),
    "roc": lambda material, *_: Ranking(material),
    "complexity": lambda material, _, progress: Complexity(material, progress),
    "limits": Limits,
}


def prepare(lesson: str, material: Material, along: LessonColumn, progress: Progress = unwatched) -> Exercise:
    """Does the slow work, which is the picture's."""
    exercise = _EXERCISES[lesson](material, along, progress)
    _ = exercise.picture
    return exercise


def checked_state(exercise: Exercise, sent: Mapping[str, object]) -> State:
    """A control that is absent or out of bounds is put back where it started."""

    def usable(value: object, start: float) -> float:
        return value if isinstance(value, int | float) and abs(value) <= MOST_TYPED else start

    return {name: usable(sent.get(name), start) for name, start in exercise.start.items()}


def as_json(value: object) -> object:
    """Plain lists, dicts and numbers. What is not finite becomes None."""
    if is_dataclass(value):
        return {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {name: as_json(part) for name, part in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return as_json(value.tolist())
    if isinstance(value, list | tuple):
        return [as_json(part) for part in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
