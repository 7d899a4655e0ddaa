"""Words for how the rows were collected, and for the models that were saved with another answer."""

from collections.abc import Iterable

from ...errors import counted, listed, quoted, unknown_column
from ...table.survey import strata_counted
from ...table.table import Table
from ...workspace.study_design import StudyDesign
from ...workspace.workspace import SavedModel, Workspace
from ..attribution import attributed

_WEIGHTS = {"frequency": "frequencies", "sampling": "sampling weights", "trials": "trials"}
_WANTED = {
    "grouped": "the column that names each row's person or site",
    "matched": "the column that names each row's set",
    "survey": "the column of sampling weights",
    "counts": "the column of counts, and what it counts",
}


def design_sentence(table: Table, design: StudyDesign) -> str:
    """What the answer comes to in this table, or what it still needs."""
    if absent := [name for name in design.columns if name not in table.frame]:
        return str(unknown_column(absent[0], table.columns))
    if not (design.weighting if design.kind in ("survey", "counts") else design.group):
        return f"Choose {_WANTED[design.kind]}."
    found = []
    if design.weighting and design.kind == "counts":
        noun = "trial" if design.weighting.kind == "trials" else "individual"
        found.append(counted(int(table.column(design.weighting.column).sum()), noun))
    else:
        found.append(counted(len(table), "respondent" if design.kind == "survey" else "row"))
    if design.group:
        groups = len(
            table.frame[list(filter(None, [design.strata, design.group]))].dropna().drop_duplicates()
        )
        found.append(counted(groups, {"survey": "cluster", "matched": "set"}.get(design.kind, "group")))
    if design.strata:
        found.append(strata_counted(table.column(design.strata).nunique()))
    return f"{' in '.join(found)}. Every model, split and table follows this."


def design_exceptions(workspace: Workspace, models: Iterable[SavedModel]) -> str:
    """Empty when all of these models follow the data set's answer."""
    return " ".join(attributed({one.name: [_exception(workspace, one)] for one in models}, always=True))


def _exception(workspace: Workspace, model: SavedModel) -> str:
    if not workspace.follows_design(model):
        return f"Saved with {_own_design(StudyDesign.of(model.spec))}."
    if workspace.design.kind == "matched" and workspace.design.group and not model.spec.groups:
        return "Ignores the matching, which biases its odds ratios."
    return ""


def _own_design(design: StudyDesign) -> str:
    weighting = design.weighting
    roles = (
        (_WEIGHTS[weighting.kind], weighting.column) if weighting else ("", None),
        ("strata", design.strata),
        ("clusters", design.group),
    )
    own = listed(f"{role} in {quoted(name)}" for role, name in roles if name)
    return f"its own {own}" if own else "no weights"
