"""Steps as nested lists, for expressions.js to work out in the browser. It is data, and never code."""

from collections.abc import Iterable, Sequence
from typing import cast

from ..predict.inputs import Input
from ..prepare.bins import CutAtQuantiles
from ..prepare.computed import Compute
from ..prepare.expressions.tree import Call, Column, Expression, Number, Text, type_of
from ..prepare.fills import FillWith
from ..prepare.levels import KeepLevels
from ..table.columns import Kind
from ..table.step import Step
from ..table.subset import Condition

Tree = list[object]


class Recipe:
    """A case's values are its inputs and then one for each step. A step reads earlier ones by place."""

    def __init__(self, inputs: Sequence[Input], steps: Iterable[Step]) -> None:
        self.places = {one.column: at for at, one in enumerate(inputs)}
        self._kinds: list[Kind] = [
            "categorical" if one.levels else "date" if one.is_date else "numeric" for one in inputs
        ]
        self.made: list[tuple[str, Tree]] = []
        for step in steps:
            tree, kind = self._step(step)
            self.places[str(step.output)] = len(self._kinds)
            self._kinds.append(kind)
            self.made.append((str(step.output), tree))

    def _step(self, step: Step) -> tuple[Tree, Kind]:
        match step:
            case Compute(_, node) if type_of(node) == "number":
                return self._number(node), "numeric"
            case Compute(_, node):
                return self._text(node), "categorical"
            case FillWith(column, str(level)):
                return ["fill", self._cell_text(column), level], "categorical"
            case FillWith(column, value):
                return ["fill", self._cell(column), value], "numeric"
            case KeepLevels(column, _, levels, name):
                return ["pool", self._cell_text(column), name, *levels], "categorical"
        cut = cast(CutAtQuantiles, step)
        return ["bin", self._cell(cut.column), ["list", *cut.edges], *cut.levels], "categorical"

    def _cell(self, column: str) -> Tree:
        return ["number", ["value", self.places[column]]]

    def _cell_text(self, column: str) -> Tree:
        place = self.places[column]
        spelling = {"categorical": "flag", "date": "dateText", "numeric": "numberText"}[self._kinds[place]]
        return [spelling, ["value", place]]

    def _value(self, node: Expression) -> Tree:
        return self._text(node) if type_of(node) == "text" else self._number(node)

    def _number(self, node: Expression) -> Tree:
        match node:
            case Column(name):
                return self._cell(name)
            case Number(value):
                return ["flag", value]
            case Condition(relation=relation):
                return ["==" if relation == "=" else relation, *self._sides(node)]
            case Call("%in%", (Condition() as condition,)):
                return ["%in%", *self._sides(condition)]
        call = cast(Call, node)
        return [call.operation, *map(self._value, call.arguments)]

    def _sides(self, condition: Condition) -> list[object]:
        """The cell, and each value that it is compared with, as the same type."""
        kind = self._kinds[self.places[condition.column]]
        if kind == "categorical" and not condition.is_ordering:
            return [self._cell_text(condition.column), *condition.values]
        return [self._cell(condition.column), *condition.as_numbers(kind == "date")]

    def _text(self, node: Expression) -> Tree:
        match node:
            case Text(text):
                return ["flag", text]
            case Column(name, "categorical" | "date"):
                return self._cell_text(name)
            case Call("paste", parts):
                return ["paste", *map(self._text, parts)]
            case Call("ifelse", (test, yes, no)) if type_of(node) == "text":
                return ["ifelse", self._number(test), self._text(yes), self._text(no)]
        return ["truthText" if type_of(node) == "logical" else "numberText", self._number(node)]
