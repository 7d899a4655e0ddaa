"""What pages compute from the workspace, each thing once a session."""

from collections.abc import Sequence

from core.errors import InputError, Notice, quoted
from core.evaluate.assessment import Assessment, assess
from core.evaluate.scores import Scores, on_shared_rows
from core.table.profile import Profile, profile_columns
from core.table.table import Table
from core.workspace import SavedModel, Workspace

from . import show
from .background import required
from .memory import Key, entries, forget, remembered

# Fits hold their design matrix, so only a few are kept beyond those of the models in hand.
_SPARE_FITS = 3


def profiles(table: Table) -> dict[str, Profile]:
    return remembered(("profiles", table), lambda: profile_columns(table))


def _fit_key(workspace: Workspace, model: SavedModel) -> Key:
    return "fit", workspace.table, model.spec, workspace.split


def assessed(workspace: Workspace, model: SavedModel) -> Assessment:
    """The fitted model. Raises InputError when it cannot be fitted."""
    in_hand = {_fit_key(workspace, other) for other in workspace.models}
    for key in [key for key in entries() if key[0] == "fit" and key not in in_hand][:-_SPARE_FITS]:
        forget(key)
    table, split = workspace.table, workspace.split
    return required(
        _fit_key(workspace, model),
        lambda _: assess(table, model.spec, split),
        f"Fitting {quoted(model.name)}",
    )


def assessed_all(workspace: Workspace, models: Sequence[SavedModel]) -> dict[str, Assessment]:
    """By name. A model that cannot be fitted is named on the page and left out."""
    fitted = {}
    for model in models:
        try:
            fitted[model.name] = assessed(workspace, model)
        except InputError as error:
            show.notice(Notice("not_fitted", f"{quoted(model.name)} is left out. {error}", serious=True))
    if not fitted:
        show.dead_end("None of the chosen models can be fitted.", "model", "Mend them on the Model page")
    return fitted


def overlaid(assessments: dict[str, Assessment]) -> dict[str, dict[str, Scores]]:
    """Each model's scores by row set, on the rows that all of them can score."""
    fitted = tuple(assessments.values())

    def share_rows() -> list[dict[str, Scores]]:
        shared = {rows: on_shared_rows([one.scores[rows] for one in fitted]) for rows in fitted[0].scores}
        return [{rows: scores[at] for rows, scores in shared.items()} for at in range(len(fitted))]

    found = remembered(("overlaid", fitted), share_rows)
    if any(
        sets[rows] is not one.scores[rows] for sets, one in zip(found, fitted, strict=True) for rows in sets
    ):
        show.note("These models use different rows, so all are scored here on the rows they share.")
    return dict(zip(assessments, found, strict=True))


def colours(workspace: Workspace) -> dict[str, int]:
    return {model.name: model.colour for model in workspace.models}
