"""How the Model page's widgets change the model that they show."""

from collections.abc import Callable
from typing import Any, TypeVar

from core.model.spec import Spec
from core.workspace.workspace import SavedModel

from ..runtime import state
from ..widgets import bound

Value = TypeVar("Value")


def edit_spec(model: SavedModel, edit: Callable[[Spec], Spec]) -> None:
    state.change(lambda now: now.edit_model(model.id, edit(now.model(model.id).spec)))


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
