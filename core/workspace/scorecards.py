"""Making a scorecard beside the model that it comes from."""

from ..errors import InputError
from ..model import editing
from ..model.imputing import pooling_supplied
from ..model.methods import LOGIT, method_named
from ..model.rules import why_impossible
from ..model.spec import Spec
from .workspace import Workspace

MOST_PREDICTORS = 200


def scorecard_spec(workspace: Workspace, spec: Spec) -> Spec:
    """Of the same predictors. It is logistic, unless the model's own method can give points to bins."""
    method = method_named(spec.method)
    if method.single_score and not spec.groups and (method.given or not method.has_odds_ratios):
        spec = editing.with_method(spec, LOGIT.name, [], spec.event)
    return pooling_supplied(workspace.table, editing.all_binned(spec))


def why_not_made(workspace: Workspace, spec: Spec) -> str:
    if not spec.terms:
        return "The model has no predictor to give points to."
    if len(spec.predictors) > MOST_PREDICTORS:
        return (
            f"A scorecard is added up by hand, so it is made from at most {MOST_PREDICTORS} predictors. "
            f"This model has {len(spec.predictors):,}."
        )
    return why_impossible(scorecard_spec(workspace, spec))


def add_scorecard(workspace: Workspace, model_id: int) -> Workspace:
    spec = workspace.model(model_id).spec
    if why := why_not_made(workspace, spec):
        raise InputError(why)
    return workspace.add_model(scorecard_spec(workspace, spec), "Scorecard")
