"""What a reader is shown for one class of a model's outcome."""

from dataclasses import replace

from ..table.naming import Naming
from .spec import Spec


def class_label(spec: Spec, level: str, naming: Naming) -> str:
    """Its label where it has one, such as "passing"; otherwise such as "passed = 1" or "pain = mild"."""
    if spec.has_trials:
        return replace(spec, outcome=naming.column(spec.outcome)).class_name(level)
    return naming.outcome(spec.outcome, level) if spec.event else naming.equals(spec.outcome, level)
