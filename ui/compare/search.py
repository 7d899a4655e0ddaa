"""The Compare page's search among the terms of the active model."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.charts.search import path_plot
from core.design.terms import term_label
from core.errors import quoted
from core.explain.compare.search_sheets import kept_name, path_sheet, search_verdict, step_label
from core.jobs import Progress
from core.model.fitting import divide
from core.model.search_spec import CRITERIA, DIRECTIONS, Search
from core.search.path import Path
from core.search.searching import candidates_of, run_search, search_in, usual_criterion, why_not
from core.workspace.workspace import SavedModel, Workspace

from .. import rewording, show
from ..runtime import state
from ..runtime.background import when_ready
from ..runtime.cache import Topic
from ..widgets import bound, button, scoped

_SEARCH: Topic[Path] = Topic()


def search(workspace: Workspace, saved: SavedModel) -> None:
    scope = candidates_of(saved.spec)
    if not scope:
        show.answer(f"{quoted(saved.name)} has no terms to search among.")
        show.link("model", "Add every candidate on the Model page")
        return
    asked = _asked(workspace, saved)
    whose = "terms of" if scope == saved.spec.terms else "candidates behind"
    show.note(f"Searching among the {len(scope):,} {whose} the active model, {quoted(saved.name)}.")
    table, split, spec = workspace.table, workspace.split, replace(saved.spec, terms=scope, search=None)
    key = _SEARCH.latest(workspace.source, table, spec, split, asked)
    if reason := why_not(saved.spec, asked):
        show.answer(reason)
        return

    def work(progress: Progress) -> Path:
        return run_search(table, spec, asked, divide(table, spec, split)[0], progress)

    if path := when_ready(key, work, "Searching"):
        show.answer(search_verdict(path))
        rewording.notices(path.notices)
        _keep(workspace, path)
        if figure := path_plot(path, saved.colour):
            rows = path.cases.counted(path.cases.size, "trial" if spec.has_trials else "row")
            show.chart(figure, "Search path", f"{table.name}: the {rows} that every candidate has.")
        show.sheet(path_sheet(path))


def _asked(workspace: Workspace, saved: SavedModel) -> Search:
    key, scope = scoped("search asked"), candidates_of(saved.spec)
    last: Search = (
        st.session_state.get(key)
        or saved.spec.search
        or Search(scope, "backward", usual_criterion(saved.spec))
    )
    asked = search_in(saved.spec, last.direction, last.criterion, set(last.locked) & set(scope))

    def ask(**changes: Any) -> None:
        st.session_state[key] = replace(st.session_state.get(key) or asked, **changes)

    with st.container(horizontal=True, gap="medium"):
        for label, field, names in (("Direction", "direction", DIRECTIONS), ("By", "criterion", CRITERIA)):
            bound(
                st.segmented_control,
                label,
                getattr(asked, field),
                partial(lambda field, value: ask(**{field: value}), field),
                key=f"search {field}",
                options=list(names),
                format_func=names.get,
                required=True,
                help=show.help_for(f"search_{field}"),
            )
        bound(
            st.multiselect,
            "Locked in",
            list(asked.locked),
            lambda terms: ask(locked=tuple(terms)),
            key="search locked",
            options=scope,
            format_func=partial(term_label, naming=workspace.table.naming),
            placeholder="Terms that must stay",
            help=show.help_for("locked_term"),
        )
    return asked


def _keep(workspace: Workspace, path: Path) -> None:
    steps = {step.number: step for step in path.steps if not step.separated}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = st.selectbox(
            "Step to keep",
            list(steps),
            list(steps).index(path.best.number),
            format_func=lambda number: f"{number}: {step_label(path, steps[number])}",
            key=f"step to keep {hash((path.spec, path.search))}",
            width=380,
        )
        spec, name = path.spec_at(steps[number]), kept_name(path, steps[number])
        if workspace.active and workspace.active.spec == spec:
            show.link("model", f"Kept as {show.code(workspace.active.name)}")
        elif kept := next((model for model in workspace.models if model.spec == spec), None):
            show.note(f"Kept as {quoted(kept.name)}.")
        else:
            button(
                "Keep as a model",
                state.change,
                lambda now: now.add_model(spec, name),
                type="primary",
                key=f"keep {hash(spec)}",
            )
