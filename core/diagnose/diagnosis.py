"""Every check on one model."""

from dataclasses import dataclass, replace

from ..errors import InputError
from ..evaluate.assessment import Assessment
from ..jobs import Progress, stage, unwatched
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..model.method import Method
from .check import Check, skipped
from .collinearity import check_collinearity
from .events import check_events
from .fits import binary_fits
from .influence import check_influence
from .interactions import check_interactions
from .linearity import check_linearity
from .matched import NO_RESIDUAL_BINS, MatchedFit, check_informative_events, check_sets
from .missing import check_missing
from .mixed import GroupedFit
from .proportional import check_proportional_odds
from .residuals import check_residuals
from .separation import check_separation

CHECKS = (
    "events",
    "separation",
    "collinearity",
    "influence",  # before the checks that one bad row can set off
    "linearity",
    "interactions",
    "residuals",
    "missing",
)


@dataclass(frozen=True, eq=False)
class Diagnosis:
    model: Model
    checks: dict[str, Check]  # CHECKS, and for an ordinal model "proportional_odds"

    @property
    def warnings(self) -> list[str]:
        return [name for name, check in self.checks.items() if check.status == "warning"]


def diagnose(assessment: Assessment, progress: Progress = unwatched) -> Diagnosis:
    """Of the training rows: test rows are kept for judging the model that comes out."""
    progress(0)
    model = next(assessment.model.imputations(), assessment.model)
    checks: dict[str, Check] = {"missing": check_missing(assessment)}
    if refused := model.method.why_not("diagnostics"):
        reason = refused
    elif model.problem.working.shape[1] == 1:
        reason = "The model has no predictor with an estimate."
    elif model.method.group_kind == "matched":
        return Diagnosis(model, _check_matched(model, progress) | checks)
    else:
        checks["events"] = check_events(model)
        reason = _check_fit(model, checks, progress)
    progress(1)
    found = {name: checks.get(name) or skipped(reason) for name in CHECKS}
    if "brant" in model.method.accepts:
        found["proportional_odds"] = check_proportional_odds(assessment.model)
    return Diagnosis(model, found)


def _check_fit(model: Model, checks: dict[str, Check], progress: Progress) -> str:
    """Adds the checks that read the fit, or says why the rest cannot be run."""
    if unshrunk := model.method.checked_as:
        checks["separation"] = skipped(
            "The penalty keeps estimates finite, even where classes are separated."
        )
        try:
            model = _unshrunk(model, unshrunk)
        except InputError:
            return "This check needs a fit without the penalty, which these rows cannot support."
    frame, fits = model.frame_of(model.cases), binary_fits(model)
    if "separation" not in checks:
        checks["separation"] = check_separation(model, frame, fits[0])
    fits = [fit for fit in fits if fit.evidence > 1e-6]
    if model.estimate.separated_completely or not fits:
        return "The predictors can foretell every outcome, which leaves no errors to examine."
    checks["influence"] = check_influence(model, fits)
    progress(0.08)
    fits = [GroupedFit.of(model)] if model.estimate.intercepts else fits
    checks["collinearity"] = check_collinearity(model, fits)
    progress(0.16)
    checks["residuals"] = check_residuals(model, fits)
    checks["linearity"] = check_linearity(model, frame, fits, stage(progress, 1, 4))
    checks["interactions"] = check_interactions(model, frame, fits, stage(progress, 1, 2))
    return ""


def _check_matched(model: Model, progress: Progress) -> dict[str, Check]:
    """The same questions, asked of the conditional likelihood. A set is left out whole."""
    frame, fit = model.frame_of(model.cases), MatchedFit.of(model)
    return {
        "events": check_informative_events(model),
        "separation": check_separation(model, frame, fit),
        "collinearity": check_collinearity(model, [fit]),
        "sets": check_sets(model, fit),
        "linearity": check_linearity(model, frame, [fit], stage(progress, 1, 4)),
        "interactions": check_interactions(model, frame, [fit], stage(progress, 1, 2)),
        "residuals": skipped(NO_RESIDUAL_BINS),
    }


def _unshrunk(model: Model, method: Method) -> Model:
    """Shrinkage is itself a departure that every test would find, so the checks do without it.

    The specification stays the user's, since remedies are made from it.
    """
    plain = fit_model(model.table, replace(model.spec, method=method.name, penalty=None), model.cases)
    return replace(plain, problem=replace(plain.problem, spec=model.spec))
