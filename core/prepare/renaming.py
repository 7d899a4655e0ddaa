"""Carrying a column's new name through the frozen values that mention it."""

from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar, cast

Value = TypeVar("Value")

# Fields that hold a column's name or a tuple of names, as does any that ends in "column".
_NAMING_FIELDS = {"into", "outcome", "categorical", "cluster"}
_KEYED_BY_COLUMN = {"references", "held"}


def renamed(value: Value, old: str, new: str) -> Value:
    """A step, a specification, a split or a tuple of them, with one column's name changed."""
    return cast(Value, _renamed(value, "", old, new))


def _renamed(value: Any, field: str, old: str, new: str) -> Any:
    if isinstance(value, str):
        return new if value == old and (field in _NAMING_FIELDS or field.endswith("column")) else value
    if field in _KEYED_BY_COLUMN:
        return tuple((new if column == old else column, rest) for column, rest in value)
    if isinstance(value, tuple):
        return tuple(_renamed(item, field, old, new) for item in value)
    if is_dataclass(value) and not isinstance(value, type):
        changes = {f.name: _renamed(getattr(value, f.name), f.name, old, new) for f in fields(value)}
        return replace(value, **changes)
    return value
