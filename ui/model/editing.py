"""How the Model page's widgets change the model that they show."""

from collections.abc import Callable
from typing import Any, TypeVar

from core.model.spec import Spec
from core.workspace.revision import Dependency
from core.workspace.workspace import SavedModel, Workspace

from ..runtime import state
from ..widgets import bound

Value = TypeVar("Value")


def exists(model: SavedModel) -> Dependency:
    """For an edit of a model, which an earlier click may have deleted."""
    return lambda now: any(one.id == model.id for one in now.all_models)


def spec_of(model: SavedModel) -> Dependency:
    """For an edit that was worked out from the model as it was shown."""
    return lambda now: now.model(model.id).spec if exists(model)(now) else None


def edit_spec(model: SavedModel, edit: Callable[[Spec], Spec]) -> None:
    def edited(now: Workspace) -> Workspace:
        return now.edit_model(model.id, edit(now.model(model.id).spec)) if exists(model)(now) else now

    state.change(edited)


def spec_widget(
    widget: Callable[..., Any],
    label: str,
    model: SavedModel,
    value: Value,
    edit: Callable[[Spec, Value], Spec],
    key: str = "",
    **options: Any,
) -> None:
    """A widget that shows `value`, and applies `edit(spec, new value)` to this model alone."""
    bound(
        widget,
        label,
        value,
        lambda new: edit_spec(model, lambda spec: edit(spec, new)),
        key=f"{key or label} of {model.id}",
        **options,
    )
