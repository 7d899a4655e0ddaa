"""The answer at the top of the Model page: a sentence and four figures."""

from core.evaluate.assessment import ROW_SETS, Assessment
from core.explain.numbers import fixed, percent, proportion
from core.explain.sheet import Cell, named_cell
from core.explain.verdicts import model_verdict
from core.workspace import Workspace

from .. import show


def headline(workspace: Workspace, assessment: Assessment) -> None:
    show.answer(model_verdict(assessment, workspace.cutoff))
    show.notices(assessment.notices)
    model = assessment.model
    (rows, figures), *others = (
        (ROW_SETS[rows].lower(), one.figures(workspace.cutoff)) for rows, one in assessment.scores.items()
    )
    r2 = "r2" if "r2" in model.measures else "r2_mcfadden"
    tiles = [
        (named_cell("aic"), Cell(fixed(model.aic), below=f"{model.method.label}, {model.n:,} rows")),
        (named_cell(r2), Cell(proportion(model.measures[r2]), below=rows)),
    ]
    for key, format_ in (("accuracy", percent), ("auc", proportion)):
        beside = "".join(f"; {name} {format_(found[key])}" for name, found in others)
        tiles.append((named_cell(key), Cell(format_(figures[key]), below=rows + beside)))
    show.tiles(tiles)
