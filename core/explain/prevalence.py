"""Which models are not at the data set's real prevalence, and why."""

from collections.abc import Iterable

from ..workspace.prevalence import why_uncorrected
from ..workspace.workspace import SavedModel, Workspace
from .attribution import attributed
from .scored_on import prevalence_text


def prevalence_exceptions(workspace: Workspace, models: Iterable[SavedModel]) -> str:
    """Empty when all of these models follow it, or there is none."""
    found = {model.name: [_exception(model, workspace.prevalence_of(model.spec))] for model in models}
    return " ".join(attributed(found, always=True))


def _exception(model: SavedModel, real: float | None) -> str:
    own = model.spec.prevalence
    if own == real and not (model.own_prevalence and own and model.spec.subset.conditions):
        return ""
    if own is not None and (model.own_prevalence or real is None):
        return f"Saved with a prevalence of its own, {prevalence_text(own)}."
    whole = f"the real prevalence of {prevalence_text(real or 0)}"
    if own is not None:
        return f"In this subset, {whole} comes to {prevalence_text(own)}."
    return f"Not corrected to {whole}. {why_uncorrected(model.spec) or 'It was saved without one.'}"
