"""What adding a step overwrote, so that removing it gives back exactly the earlier choices."""

from dataclasses import fields, is_dataclass, replace
from typing import Any

from .following import with_each_model
from .settings import Overwritten, Settings
from .workspace import SavedModel, Workspace

_FIELDS = tuple(field.name for field in fields(Settings) if field.name != "models")


def overwritten(before: Workspace, taken_back: Workspace) -> Overwritten:
    """`taken_back` is what adding the step and removing it would leave, without this record."""
    earlier, later = _models(before), _models(taken_back)
    ids = [one for one in earlier if earlier[one] != later[one]]
    names = [name for name in _FIELDS if getattr(before, name) != getattr(taken_back, name)]
    was, left = (
        Settings(models=tuple(models[one] for one in ids), **{name: getattr(side, name) for name in names})
        for side, models in ((before, earlier), (taken_back, later))
    )
    return Overwritten(0, was, left)


def restored(workspace: Workspace, record: Overwritten) -> Workspace:
    """A choice that the user has made since stays."""
    was, left = record.was, record.left
    changes = {
        name: _restored(getattr(workspace, name), getattr(left, name), getattr(was, name)) for name in _FIELDS
    }
    if was.outcome != left.outcome:  # the event goes with its outcome
        returns = workspace.outcome == left.outcome
        changes["event"] = (
            (was.event if was.event != left.event else workspace.event) if returns else workspace.event
        )
    pairs = {after.id: (after, before) for after, before in zip(left.models, was.models, strict=False)}
    changed = replace(workspace, **changes)
    return with_each_model(changed, lambda m: _restored(m, *pairs[m.id]) if m.id in pairs else m)


def _models(workspace: Workspace) -> dict[int, SavedModel]:
    return {model.id: model for model in (*workspace.all_models, *workspace.waiting)}


def _restored(now: Any, left: Any, was: Any) -> Any:
    """A three-way merge: the parts of `now` that are still as the step left them go back."""
    if left == was:
        return now
    if now == left:
        return was
    if is_dataclass(now) and not isinstance(now, type) and type(now) is type(left) is type(was):
        parts = {f.name: _restored(*(getattr(one, f.name) for one in (now, left, was))) for f in fields(now)}
        return replace(now, **parts)
    if all(isinstance(one, tuple) for one in (now, left, was)) and len(left) == len(was):
        earlier = dict(zip(left, was, strict=True))
        return tuple(earlier.get(item, item) for item in now)
    return now
