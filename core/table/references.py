"""Types by which a frozen value declares the columns and levels that it names.

Annotate a field with one of them, at any depth of tuples, unions and dataclasses, and it follows
every rename and merge. A plain `str` is only text.
"""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from types import UnionType
from typing import Annotated, Any, TypeVar, Union, cast, get_args, get_origin, get_type_hints

Value = TypeVar("Value")


@dataclass(frozen=True)
class _Column:
    pass


@dataclass(frozen=True)
class LevelOf:
    """`attribute`, of the same dataclass, names the column. In a pair, the first item does."""

    attribute: str


ColumnName = Annotated[str, _Column()]
Level = Annotated[str, LevelOf("column")]
OutcomeLevel = Annotated[str, LevelOf("outcome")]

# Given a column and None, the name to put there; given a column and a level, the level to put there.
_Visit = Callable[[str, str | None], str]


def renamed(value: Value, old: str, new: str) -> Value:
    """With one column's name changed wherever the value names it."""

    def visit(column: str, level: str | None) -> str:
        return level if level is not None else new if column == old else column

    return cast(Value, _walk(value, None, None, visit))


def relevelled(value: Value, name: str, level_for: Callable[[str], str]) -> Value:
    """With each level that the value names in one column replaced. A list of levels loses repeats."""

    def visit(column: str, level: str | None) -> str:
        return column if level is None else level_for(level) if column == name else level

    return cast(Value, _walk(value, None, None, visit))


def respelled(value: Value, column_for: Callable[[str], str], level_for: Callable[[str, str], str]) -> Value:
    """With every column and level that the value names replaced. `level_for` takes the column too."""

    def visit(column: str, level: str | None) -> str:
        return column_for(column) if level is None else level_for(column, level)

    return cast(Value, _walk(value, None, None, visit))


def references(value: object) -> dict[str, tuple[str, ...]]:
    """Each column that the value names, with the levels that it names there."""
    found: dict[str, dict[str, None]] = {}

    def visit(column: str, level: str | None) -> str:
        levels = found.setdefault(column, {})
        if level:
            levels[level] = None
        return column if level is None else level

    _walk(value, None, None, visit)
    return {column: tuple(levels) for column, levels in found.items()}


def _walk(value: Any, hint: Any, owner: Any, visit: _Visit) -> Any:
    """`owner` is the nearest dataclass or pair. What does not change stays the same object."""
    if isinstance(value, str):
        return _visited(value, _mark(hint), owner, visit)
    if isinstance(value, tuple):
        return _walk_tuple(value, _item_hints(hint), owner, visit)
    # A table compares by identity, and names the file's columns, which no rename reaches.
    if not is_dataclass(value) or isinstance(value, type) or type(value).__eq__ is object.__eq__:
        return value
    changes = {}
    for name, field_hint in _field_hints(cast(Any, type(value))):
        old = getattr(value, name)
        if (new := _walk(old, field_hint, value, visit)) is not old:
            changes[name] = new
    return replace(value, **changes) if changes else value


def _visited(text: str, mark: _Column | LevelOf | None, owner: Any, visit: _Visit) -> str:
    if isinstance(mark, LevelOf):
        column = owner[0] if isinstance(owner, tuple) else getattr(owner, mark.attribute)
        found = text if column is None else visit(column, text)
    else:
        found = visit(text, None) if mark else text
    return text if found == text else found


def _walk_tuple(items: tuple[Any, ...], hints: tuple[Any, ...], owner: Any, visit: _Visit) -> tuple[Any, ...]:
    if hints[-1] is not Ellipsis:
        owner = items if isinstance(_mark(hints[0]), _Column) else owner
        walked = [_walk(item, hint, owner, visit) for item, hint in zip(items, hints, strict=True)]
    elif hints[0] in (int, float):
        return items
    else:
        walked = [_walk(item, hints[0], owner, visit) for item in items]
    if all(new is old for new, old in zip(walked, items, strict=True)):
        return items
    return tuple(dict.fromkeys(walked) if isinstance(_mark(hints[0]), LevelOf) else walked)


@cache
def _field_hints(kind: type) -> tuple[tuple[str, Any], ...]:
    hints = get_type_hints(kind, include_extras=True)
    return tuple((field.name, hints[field.name]) for field in fields(kind))


def _arms(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


@cache
def _mark(hint: Any) -> _Column | LevelOf | None:
    marks = (mark for arm in _arms(hint) for mark in getattr(arm, "__metadata__", ()))
    return next((mark for mark in marks if isinstance(mark, _Column | LevelOf)), None)


@cache
def _item_hints(hint: Any) -> tuple[Any, ...]:
    return next((get_args(arm) for arm in _arms(hint) if get_origin(arm) is tuple), (None, ...))
