"""What a model does with rows that lack a predictor."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.model.imputation_spec import FEWEST_IMPUTATIONS, MOST_IMPUTATIONS, Imputation
from core.model.imputing import why_not_imputed
from core.model.spec import Spec
from core.workspace.workspace import SavedModel, Workspace

from .. import show
from ..results import profiles
from .editing import spec_widget


def has_gaps(workspace: Workspace, model: SavedModel) -> bool:
    found = profiles(workspace.table)
    return any(found[name].missing for name in model.spec.predictors if name in found)


def imputation_pickers(workspace: Workspace, model: SavedModel) -> None:
    spec, table = model.spec, workspace.table
    if (why := why_not_imputed(table, spec)) and not spec.imputation:
        show.note(f"Incomplete rows are left out. {why}")
        return
    pooled = f"Pool the file's {len(table.imputations):,} imputations" if table.imputations else "Impute"
    spec_widget(
        st.radio,
        "Incomplete rows",
        model,
        spec.imputation is not None,
        lambda now, chosen: replace(now, imputation=(now.imputation or Imputation()) if chosen else None),
        options=[False, True],
        format_func={False: "Leave them out", True: pooled}.get,
        help=show.help_for("imputation"),
    )
    if (asked := spec.imputation) is None or table.imputations:
        return
    spec_widget(
        partial(st.number_input, value=None),
        "Imputations",
        model,
        asked.count,
        _setting("count"),
        min_value=FEWEST_IMPUTATIONS,
        max_value=MOST_IMPUTATIONS,
        step=10,
        placeholder="Automatic",
        help="Automatic is the percentage of incomplete rows, rounded up, and from 20 to 100.",
    )
    taken = {spec.outcome, *spec.predictors, *spec.roles, *workspace.reserved} - set(workspace.left_out)
    offered = [one.name for one in profiles(table).values() if not (one.unsuited or one.name in taken)]
    spec_widget(
        st.multiselect,
        "Also learn from",
        model,
        list(asked.auxiliary),
        _setting("auxiliary", tuple),
        options=list(dict.fromkeys([*offered, *asked.auxiliary])),
        placeholder="No other column",
        select_all=False,
        wrap=True,
        help=show.help_for("auxiliary"),
    )
    spec_widget(
        st.number_input,
        "Seed",
        model,
        asked.seed,
        _setting("seed"),
        key="Imputation seed",
        min_value=0,
        max_value=2**32 - 1,
        help="The same seed gives the same imputations. Another shows how much is owed to chance.",
    )


def _setting(name: str, kind: Callable[[Any], Any] = lambda value: value) -> Callable[[Spec, Any], Spec]:
    def edit(spec: Spec, value: Any) -> Spec:
        return replace(spec, imputation=spec.imputation and replace(spec.imputation, **{name: kind(value)}))

    return edit
