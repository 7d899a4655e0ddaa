"""The remedies for a model that cannot be fitted."""

from dataclasses import replace

from ..design.matrix import TooWideError
from ..errors import InputError
from ..model.editing import with_usual_inference
from ..model.methods import LASSO, RIDGE
from ..model.rules import why_impossible
from ..model.separation import SeparatedError
from ..table.split import Split
from ..table.table import Table
from ..workspace.remedies import ChangeModels, Refit, Remedy
from ..workspace.workspace import SavedModel
from .separation import remedies_without_fit


def remedies_for_refusal(
    table: Table, model: SavedModel, split: Split | None, refusal: InputError
) -> tuple[Remedy, ...]:
    spec = model.spec
    if isinstance(refusal, SeparatedError):
        ridge = replace(with_usual_inference(spec), method=RIDGE.name)
        shrunk = [Refit("Refit by ridge", "ridge", ridge)] if spec.event and not why_impossible(ridge) else []
        return (*remedies_without_fit(table, spec, split, refusal), *shrunk)
    if isinstance(refusal, TooWideError) and refusal.coefficients <= LASSO.most_coefficients:
        lasso = replace(with_usual_inference(replace(spec, method=LASSO.name)), cluster=spec.cluster)
        if spec.event and not why_impossible(lasso):
            return (ChangeModels("Let the lasso choose among them", ((model.id, lasso),)),)
    if spec.imputation and not why_impossible(complete := replace(spec, imputation=None)):
        wald = replace(spec, intervals="wald")
        keeping = [ChangeModels("Use Wald intervals", ((model.id, wald),))] * (wald != spec)
        return *keeping, ChangeModels("Leave out the incomplete rows", ((model.id, complete),))
    resets = {
        "Use Wald intervals": replace(spec, intervals="wald"),
        "Use the usual errors and intervals": with_usual_inference(spec),
    }
    for label, reset in resets.items():
        if (fault := why_impossible(spec)) and why_impossible(reset) != fault:
            return (ChangeModels(label, ((model.id, reset),)),)
    return ()
