"""What a method's code can call in either language. See `core.model.code`."""

from typing import Generic, TypeVar

from . import wording
from .analysis import ScriptFit
from .conditioning import condition_number, flatness
from .predictors import weighted_sum
from .programs import Script
from .syntax import call, number, packed

Lines = TypeVar("Lines", bound=Script)


class ModelCode(Generic[Lines]):
    def __init__(self, script: Lines, fit: ScriptFit) -> None:
        self.script, self.language, self.model = script, script.syntax.name, fit.model
        self.rows, self.response, self.terms, self.rescale = fit.rows, fit.response, fit.terms, fit.rescale
        self.weights, self.trials, self.cluster = fit.weights, fit.trials, fit.cluster
        self.respondents = fit.respondents

    call, number = staticmethod(call), staticmethod(number)

    @property
    def condition_number(self) -> float:
        return condition_number(self.model)

    @property
    def flatness(self) -> float:
        return flatness(self.model)

    @property
    def sampled(self) -> bool:
        return self.model.spec.sample_design.has_sampling_weights

    def add(self, *lines: str) -> None:
        self.script.add(*lines)

    def let(self, variable: str, value: str) -> None:
        self.script.let(variable, value)

    def say(self, words: str) -> None:
        self.script.say(words)

    def define(self, helper: str) -> None:
        self.script.define(helper)

    def column(self, name: str, frame: str = "") -> str:
        return self.script.ref(name, frame or self.rows)

    def floored_groups(self) -> list[list[str]]:
        """Of each term that has a group with one outcome, the columns that mark it out."""
        return [[self.column(self.script.name(name)) for name in one] for one in self.model.estimate.floored]

    def formula_lines(self, response: str = "") -> list[str]:
        first, *rest = self.terms or ("1",)
        return packed([f"{response or self.response} ~ {first}", *rest], " +")

    def list_columns(self) -> None:
        self.let("columns", self.script.syntax.texts(self.terms))

    def sum_of_terms(self) -> str:
        intercept, *slopes = self.model.estimates[self.model.layout.estimable]
        pieces = weighted_sum(intercept, zip(slopes, map(self.script.ref, self.terms), strict=True))
        return "(" + "\n    ".join(packed(pieces, "")) + ")"

    def start(self) -> str:
        if not self.model.estimate.several_maxima:
            return ""
        self.say(wording.SEVERAL_MAXIMA)
        self.let("start", self.array(self.script.syntax.vector(wording.start(self.model))))
        return "start"

    def array(self, vector: str) -> str:
        return vector
