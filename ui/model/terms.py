"""The terms of a model, by clicking or by formula. Both show and edit one specification."""

import itertools
from functools import partial

import streamlit as st

from core.design.coding import Factor
from core.design.terms import Term, Transform, Variable, term_label, variables_of
from core.errors import InputError
from core.evaluate.response import codings_by_column
from core.explain.glossary import GLOSSARY
from core.model import editing
from core.model.fitted import Model
from core.table.columns import levels_of
from core.table.profile import MOST_LEVELS
from core.workspace.formulas import with_formula
from core.workspace.predictors import fair_predictors
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..data.roles import left_out_note
from ..results import profiles
from ..runtime import state
from ..runtime.cache import Topic, cached
from ..widgets import bound, button, scoped
from .editing import edit_spec, exists, spec_widget

_MOST_INTERACTIONS_OFFERED = 2000
_MOST_BOXES = 30  # one a predictor
_SHAPES: dict[tuple[Transform, float], str] = {
    ("", 1): "Straight line",
    ("log", 1): "Logarithm",
    ("sqrt", 1): "Square root",
    ("poly", 2): "Quadratic",
    ("poly", 3): "Cubic",
    ("ns", 2): "Spline, 2 df (stiff)",
    ("ns", 3): "Spline, 3 df",
    ("ns", 4): "Spline, 4 df",
    ("ns", 5): "Spline, 5 df (supple)",
    ("woe", 1): "Bins, by weight of evidence",
}

_LEVELS: Topic[list[str]] = Topic()


def predictor_picker(workspace: Workspace, model: SavedModel) -> None:
    spec, found = model.spec, profiles(workspace.table)
    taken = {spec.outcome, *spec.roles, *workspace.reserved}
    offered = [name for name in found if name not in taken]
    with st.container(gap=None):
        spec_widget(
            st.multiselect,
            "Predictors",
            model,
            list(spec.predictors),
            editing.with_predictors,
            options=list(dict.fromkeys([*offered, *spec.predictors])),
            format_func=lambda name: (
                workspace.table.naming.column(name)
                + (f" ({found[name].unsuited})" if name in found and found[name].unsuited else "")
            ),
            placeholder="Click to add",
            select_all=False,
            wrap=True,
        )
        everything = [name for name in fair_predictors(workspace, found) if name not in taken]
        if not set(everything) <= set(spec.predictors):
            button(
                "Add all predictors",
                edit_spec,
                model,
                lambda now: editing.with_predictors(now, list(dict.fromkeys([*now.predictors, *everything]))),
                type="tertiary",
                icon=":material/playlist_add:",
                size="small",
            )
    left_out_note(workspace)


def formula_box(model: SavedModel) -> None:
    """A formula that is refused stays in the box, with the reason, until the model changes."""
    key = scoped(f"refused formula of {model.id}")
    text, reason, of_formula = st.session_state.get(key, ("", "", None))
    refused = of_formula == model.formula

    def apply(typed: str) -> None:
        try:
            changed = with_formula(st.session_state["workspace"], model.id, typed.strip())
        except InputError as error:
            st.session_state[key] = typed, str(error), model.formula
            state.count_refusal()
        else:
            st.session_state.pop(key, None)
            state.change(lambda _: changed)

    notation = (
        "R's notation: + adds a term, a:b is an interaction, a*b is a + b + a:b, and . is every "
        "column. I(a / b), log(x + 1) and scale(x) compute a term. Press Enter to apply."
    )
    bound(
        st.text_input,
        "Formula",
        text if refused else model.formula,
        apply,
        key=f"formula of {model.id}",
        depends_on=exists(model),
        help=notation,
        autocomplete="off",
    )
    if refused:
        show.error(f"{reason} The model is unchanged.")


def interaction_picker(model: SavedModel) -> None:
    terms = model.spec.terms
    chosen = [term for term in terms if len(term) > 1]
    widened = (
        (*term, *other)
        for at, term in enumerate(terms)
        for other in (terms[at + 1 :] if len(term) == 1 else terms)
        if _can_cross(term, other)
    )
    offered: dict[frozenset[object], Term] = {}
    for term in itertools.chain(chosen, itertools.islice(widened, _MOST_INTERACTIONS_OFFERED)):
        offered.setdefault(frozenset(term), term)
    if not offered:
        return
    spec_widget(
        st.multiselect,
        "Interactions",
        model,
        chosen,
        editing.with_interactions,
        options=list(offered.values()),
        format_func=partial(term_label, naming=st.session_state["workspace"].table.naming),
        placeholder="Click to add",
        select_all=False,
        wrap=True,
        help=show.help_for("interaction"),
    )


def _can_cross(term: Term, other: Term) -> bool:
    return len(other) == 1 and all(variable.column != other[0].column for variable in term)


def has_categories(workspace: Workspace, model: SavedModel) -> bool:
    """Whether any predictor is categorical, or has few enough values to be treated so."""
    plain = set(model.spec.predictors) - set(model.spec.binned)
    found = (one for name, one in profiles(workspace.table).items() if name in plain)
    return not plain.isdisjoint(editing.factor_columns(model.spec)) or any(
        one.kind == "categorical" or (one.kind == "numeric" and one.distinct <= MOST_LEVELS) for one in found
    )


def category_pickers(workspace: Workspace, model: SavedModel, fitted: Model | None) -> None:
    spec, table = model.spec, workspace.table
    plain = set(spec.predictors) - set(spec.binned)
    found = {name: profile for name, profile in profiles(table).items() if name in plain}
    factors = [
        name for name in editing.factor_columns(spec) if name in found and found[name].kind != "categorical"
    ]
    numeric = [
        name
        for name, p in found.items()
        if name in factors or (p.kind == "numeric" and p.distinct <= MOST_LEVELS)
    ]
    if numeric:
        spec_widget(
            st.multiselect,
            "Treat as categorical",
            model,
            factors,
            lambda now, chosen: editing.with_factors(now, numeric, chosen),
            options=numeric,
            format_func=table.naming.column,
            placeholder="Numbers that are really codes",
            select_all=False,
            wrap=True,
            help="Each value gets its own estimate, in place of one slope.",
        )
    categorical = [
        name
        for name, profile in found.items()
        if (profile.kind == "categorical" or name in factors) and 1 < profile.distinct <= 1000
    ]
    for name in _given_boxes(workspace, categorical, "Choose the reference level of"):
        _reference_picker(workspace, model, name, fitted)


def _given_boxes(workspace: Workspace, columns: list[str], label: str) -> list[str]:
    """All of a few columns. Of many, the one that the user picks."""
    if len(columns) <= _MOST_BOXES:
        return columns
    picked = st.selectbox(
        label, columns, None, workspace.table.naming.column, scoped(label), placeholder="A predictor"
    )
    return [] if picked is None else [picked]


def _reference_picker(workspace: Workspace, model: SavedModel, column: str, fitted: Model | None) -> None:
    levels = cached(_LEVELS.key(workspace.table, column), lambda: levels_of(workspace.table.column(column)))
    reference = dict(model.spec.references).get(column, levels[0])
    # A subset, a split or missing cells can leave the fit fewer levels than the table has.
    if fitted and isinstance(coding := codings_by_column(fitted).get(column), Factor):
        reference = coding.levels[0]
        levels = list(dict.fromkeys([*filter(set(coding.levels).__contains__, levels), *coding.levels]))
    spec_widget(
        st.selectbox,
        f"Reference level of {show.code(workspace.table.naming.column(column))}",
        model,
        reference,
        lambda spec, level: editing.with_reference(spec, column, level),
        options=list(dict.fromkeys([*levels, reference])),
        format_func=lambda level: workspace.table.naming.level(column, level),
        help=show.help_for("reference"),
    )


def has_shapes(model: SavedModel) -> bool:
    return any(variable.transform not in ("", "factor", "woe") for variable in variables_of(model.spec.terms))


def shape_pickers(workspace: Workspace, model: SavedModel) -> None:
    spec, found = model.spec, profiles(workspace.table)
    factors = set(editing.factor_columns(spec))
    numeric = [
        name
        for name in spec.predictors
        if name in found and found[name].kind != "categorical" and found[name].distinct > 2
        if name not in factors
    ]
    show.note(
        GLOSSARY["transform"].help if numeric else "Add a numeric predictor, and choose its shape here."
    )
    for name in _given_boxes(workspace, numeric, "Choose the shape of"):
        used = [variable for variable in variables_of(spec.terms) if variable.column == name]
        offered = {Variable(name, *shape): label for shape, label in _SHAPES.items()}
        spec_widget(
            st.selectbox,
            f"Shape of {show.code(workspace.table.naming.column(name))}",
            model,
            used[0] if len(used) == 1 and used[0] in offered else None,
            lambda now, shape: now if shape is None else editing.with_shape(now, shape),
            options=list(offered),
            format_func=offered.get,
            placeholder="As in the formula",
        )
