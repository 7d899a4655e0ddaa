"""What pages call outcomes and coefficients. R's spellings stay in the JSON."""

from ..design.matrix import DesignColumn, Part
from ..model.fitted import Model
from ..model.spec import Spec
from ..table.table import Table


def event_name(spec: Spec) -> str:
    return f"{spec.outcome} = {spec.event}"


def class_names(model: Model) -> list[str]:
    return [f"{model.spec.outcome} = {level}" for level in model.cases.classes]


def described(table: Table, column: str) -> str:
    """A column's name, with its label where it has one."""
    label = table.labels.get(column)
    return f"{column} ({label})" if label else column


def coefficient_label(column: DesignColumn) -> str:
    return " × ".join(map(_part_label, column.parts)) or "Intercept"


def _part_label(part: Part) -> str:
    if not part.is_level:
        return f"{part.variable.name}, part {part.suffix}" if part.suffix else part.variable.name
    versus = "" if part.reference is None else f" vs {part.reference}"
    return f"{part.variable.column}: {part.suffix}{versus}"
