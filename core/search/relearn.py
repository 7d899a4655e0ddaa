"""Fitting a specification as if for the first time, which is what a fold or a bootstrap draw needs."""

from dataclasses import replace

from ..design.terms import arranged
from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..model.nested import Terms
from ..model.spec import Spec
from ..table.cases import Cases
from ..table.table import Table
from .searching import run_search


def relearn(table: Table, spec: Spec, cases: Cases, progress: Progress = unwatched) -> Model:
    """Redoes the search up to the step that was kept, and then any hand edits."""
    # Robust errors change no score, and can fail to exist on part of the rows.
    search, scoring = spec.search, replace(spec, errors="model")
    if search is None or not search.explains(spec.terms):
        return fit_model(table, scoring, cases, progress, is_refit=True)
    found = (
        run_search(table, replace(spec, imputation=None), search, cases, progress)
        .step_near(search.stop)
        .terms
    )
    terms = _edited(found, search.chosen, spec.terms)
    return fit_model(
        table, replace(scoring, terms=terms, search=replace(search, chosen=found)), cases, is_refit=True
    )


def _edited(found: Terms, before: Terms, after: Terms) -> Terms:
    """`found`, changed in the way that made `after` out of `before`."""
    old, new = {frozenset(term) for term in before}, {frozenset(term) for term in after}
    removed, added = old - new, new - old
    kept = (term for term in found if frozenset(term) in new or not any(r <= set(term) for r in removed))
    return arranged([*kept, *(term for term in after if any(a >= set(term) for a in added))])
