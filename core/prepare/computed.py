"""The step that makes a column from an expression."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats
from ..errors import InputError, quoted
from ..table.columns import kind_of
from ..table.references import ColumnName
from ..table.step import LearntStep, Step
from ..table.subset import Condition
from .base import KIND_WORDS, with_column
from .expressions.checking import excerpt
from .expressions.evaluation import evaluate, numbers_of
from .expressions.notation import written
from .expressions.parsing import parse_expression
from .expressions.tree import Call, Column, Expression, Number, columns_in, nodes, rewritten, uses

_NAMING = re.compile(r"\s*(?:`((?:[^`\\]|\\.)*)`\s*|([^`=<>!]*))(?:=(?!=)|<-)", re.DOTALL)


@dataclass(frozen=True)
class Computed(Step):
    """What the fixed and the learnt step share."""

    into: ColumnName
    expression: Expression

    @property
    def inputs(self) -> tuple[str, ...]:
        return columns_in(self.expression)

    @property
    def output(self) -> str:
        return self.into

    @property
    def new_column(self) -> str:
        return self.into

    @property
    def learns(self) -> bool:
        return uses(self.expression, "scale", "center")

    @property
    def has_learnt(self) -> bool:
        return uses(self.expression, "scaled")

    def check(self, frame: pd.DataFrame) -> None:
        for node in nodes(self.expression):
            if isinstance(node, Column) and (found := kind_of(frame[node.name])) != node.holds:
                raise InputError(
                    f"The expression needs {KIND_WORDS[node.holds]} in {quoted(node.name)}, which holds "
                    f"{KIND_WORDS[found]}."
                )
            if isinstance(node, Condition) and node.is_ordering:
                node.check(frame[node.column])

    def describe(self) -> str:
        if self.has_learnt:
            return f"{quoted(self.into)} is {written(self.expression)}"
        learnt = ", learnt from the fitted rows" * self.learns
        return f"Compute {quoted(self.into)} as {written(self.expression)}{learnt}"


@dataclass(frozen=True)
class Compute(Computed):
    """With `scale` or `center`, or after a learnt step that it reads, it runs as a `ComputeInFit`."""

    kind: Literal["compute"] = "compute"

    def apply(self, frame: pd.DataFrame) -> pd.DataFrame:
        if self.learns:
            return ComputeInFit(self.into, self.expression).apply(frame)
        return with_column(frame, self.into, evaluate(self.expression, frame))


@dataclass(frozen=True)
class ComputeInFit(Computed, LearntStep):
    def learn(self, frame: pd.DataFrame, weight: Floats) -> Compute:
        def settled(node: Expression) -> Expression:
            if not (isinstance(node, Call) and node.operation in ("scale", "center")):
                return node
            (inner,) = node.arguments
            mean, sd = _mean_and_sd(numbers_of(inner, frame), weight)
            if not np.isfinite(mean):
                raise InputError(f"{excerpt(written(inner))} has no mean in the fitted rows.")
            if node.operation == "scale" and not 1e-14 * abs(mean) < sd < np.inf:
                raise InputError(
                    f"{excerpt(written(inner))} does not vary in the fitted rows, so it has no z-score."
                )
            return Call("scaled", (inner, Number(mean), Number(sd if node.operation == "scale" else 1.0)))

        return Compute(self.into, rewritten(self.expression, settled))


def _mean_and_sd(values: Floats, weight: Floats) -> tuple[float, float]:
    if not (known := np.isfinite(values)).all():
        values, weight = values[known], weight[known]
    with np.errstate(all="ignore"):
        mean = weight @ values / weight.sum()
        return float(mean), float(np.sqrt(weight @ (values - mean) ** 2 / (weight.sum() - 1)))


def parse_computed(text: str, frame: pd.DataFrame) -> Compute:
    """From "NAME = EXPR"."""
    if not (found := _NAMING.match(text)):
        raise InputError(
            f"A computed column is a name, then =, then an expression, such as “ratio = a / b”; "
            f"{excerpt(text)} is not."
        )
    name = re.sub(r"\\([`\\])", r"\1", found[1]) if found[1] is not None else found[2].strip()
    try:
        return Compute(unicodedata.normalize("NFC", name), parse_expression(text, frame, found.end()))
    except InputError as error:
        raise InputError(f"Cannot compute {excerpt(text)}. {error}") from error


def undefined_rows(step: Computed, frame: pd.DataFrame) -> Flags:
    """Which rows have no result, though they have every input. `frame` holds the result too."""
    lost = frame[step.into].isna().to_numpy()
    for name in step.inputs if lost.any() else ():
        lost = lost & frame[name].notna().to_numpy()
    return lost


def why_undefined(step: Computed) -> str:
    """Ends a sentence about those rows."""
    if uses(step.expression, "NA"):
        return "where the result is NA or undefined"
    example = (
        "division by zero, or the like" if uses(step.expression, "/") else "the logarithm of 0, or the like"
    )
    return f"where the result is undefined ({example})"
