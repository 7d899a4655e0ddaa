"""The widgets that choose which values of a predictor are compared."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import streamlit as st

from core.explain.infer.contrast_names import value_label
from core.infer.by_group import RoundingOf, line_values, values_of
from core.infer.changes import Change, Choices, Way, held_values, pairs_of, spread_of
from core.infer.predictor import Predictor, Value
from core.model.editing import with_reference
from core.table.naming import NO_LABELS, Naming
from core.workspace.workspace import SavedModel

from .. import show
from ..model.editing import spec_widget
from ..runtime import state
from ..widgets import bound, scoped

PICKER_WIDTH = 158  # two fit side by side on a phone

_WAYS: dict[Way, str] = {
    "usual": "Percentiles with the median",
    "unit": "Per unit",
    "sd": "Per standard deviation",
    "quartiles": "Across the quartiles",
    "values": "Values that I choose",
}


def remembered(label: str, key: str, options: Sequence[str], first: str, blank: str, naming: Naming) -> str:
    """A picker of a predictor, which falls back on `first` when the model loses the one picked."""
    kept = scoped(key)
    name: str = st.session_state.get(kept, first)
    return bound(
        st.selectbox,
        label,
        name if name in options else first,
        lambda picked: st.session_state.update({kept: picked}),
        key=f"{key} picker",
        options=options,
        format_func=lambda name: naming.column(name) or blank,
        width=PICKER_WIDTH,
    )


def ratio_values(saved: SavedModel, predictor: Predictor, choices: Choices) -> None:
    if predictor.is_factor:
        _reference(saved, predictor)
    elif not predictor.levels:
        _numeric_change(predictor, choices.change(predictor.name))
    for other in predictor.modifiers:
        if not other.levels:
            _held(other, held_values(other, choices))


def probability_values(
    saved: SavedModel, predictor: Predictor, by: Predictor | None, choices: Choices, rounding: RoundingOf
) -> None:
    """An emptied box goes back to the usual values."""
    if predictor.is_factor:
        _reference(saved, predictor)
    elif not predictor.levels:
        _values_box(
            "Values, the baseline first",
            predictor,
            values_of(predictor, choices, rounding, crossed=bool(by)),
            lambda values: _choose(
                predictor, lambda: Change(predictor.name, "values" if values else "usual", values=values)
            ),
        )
    if by and not by.levels:
        _held(by, line_values(by, choices, rounding))


def _edit(edit: Callable[[Choices], Choices]) -> None:
    state.change(lambda now: replace(now, contrasts=edit(now.contrasts)))


def _choose(predictor: Predictor, make: Callable[[], Change]) -> None:
    """A change that cannot be worked out is refused, so that it never blocks the tables."""

    def edit(choices: Choices) -> Choices:
        change = make()
        predictor.column_of([pair.value for pair in pairs_of(predictor, change)] + list(change.values))
        return choices.with_change(change)

    _edit(edit)


def _reference(saved: SavedModel, predictor: Predictor) -> None:
    spec_widget(
        st.selectbox,
        "Against",
        saved,
        predictor.levels[0],
        lambda spec, level: with_reference(spec, predictor.name, level),
        key=f"against {predictor.name}",
        options=predictor.levels,
        format_func=lambda level: value_label(predictor, level),
        help=show.help_for("reference"),
        width=170,
    )


def _numeric_change(predictor: Predictor, change: Change) -> None:
    if change.way == "usual":
        change = replace(change, way="usual" if predictor.curved else "unit", unit=predictor.unit)

    def switched(way: Way) -> Change:
        return replace(change, way=way, values=spread_of(predictor) if way == "values" else ())

    bound(
        st.selectbox,
        "Compare",
        change.way,
        lambda way: _choose(predictor, lambda: switched(way)),
        key=f"way of {predictor.name}",
        options=[way for way in _WAYS if way != "usual" or predictor.curved],
        format_func=_WAYS.__getitem__,
        width=230,
    )
    if change.way == "unit":
        bound(
            st.number_input,
            "Days" if predictor.is_date else "Unit",
            float(change.unit),
            lambda unit: _choose(predictor, lambda: replace(change, unit=unit)),
            key=f"unit of {predictor.name}",
            step=predictor.unit,
            format="%g",
            width=140,
        )
    elif change.way == "values":
        _values_box(
            "Values, the baseline first",
            predictor,
            change.values,
            lambda values: _choose(predictor, lambda: replace(change, values=values)),
        )


def _held(modifier: Predictor, values: Sequence[Value]) -> None:
    _values_box(
        f"With {show.code(modifier.label)} held at",
        modifier,
        values,
        lambda values: _edit(lambda now: now.with_held(modifier.name, values)),
    )


def _values_box(
    label: str, predictor: Predictor, values: Sequence[Value], choose: Callable[[tuple[Value, ...]], None]
) -> None:
    shown = {value_label(predictor, value, NO_LABELS).replace(",", ""): value for value in values}

    def read(text: str) -> None:
        words = filter(None, map(str.strip, text.split(",")))
        typed = [shown[word] if word in shown else predictor.parsed(word) for word in words]
        predictor.column_of(typed)
        choose(tuple(dict.fromkeys(typed)))

    bound(
        st.text_input,
        label,
        ", ".join(shown),
        lambda text: state.attempt(lambda: read(text)),
        key=f"{label} {predictor.name}",
        help="Separate the values with commas, and write decimals with a point.",
        width=220,
    )
