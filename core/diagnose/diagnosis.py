"""Every check on one model."""

from dataclasses import dataclass

from ..evaluate.assessment import Assessment
from ..jobs import Progress, stage, unwatched
from ..model.fitted import Model
from .check import Check, skipped
from .collinearity import check_collinearity
from .events import check_events
from .fits import binary_fits
from .influence import check_influence
from .interactions import check_interactions
from .linearity import check_linearity
from .missing import check_missing
from .residuals import check_residuals
from .separation import check_separation

CHECKS = (
    "events",
    "separation",
    "collinearity",
    "linearity",
    "interactions",
    "influence",
    "residuals",
    "missing",
)


@dataclass(frozen=True, eq=False)
class Diagnosis:
    model: Model
    checks: dict[str, Check]  # in the order of CHECKS

    @property
    def warnings(self) -> list[str]:
        return [name for name, check in self.checks.items() if check.status == "warning"]


def diagnose(assessment: Assessment, progress: Progress = unwatched) -> Diagnosis:
    """Of the training rows: test rows are kept for judging the model that comes out."""
    model = assessment.model
    checks: dict[str, Check] = {"missing": check_missing(assessment)}
    reason = "The model has no predictor with an estimate."
    if model.problem.matrix.shape[1] > 1:
        checks |= _of_predictors(model, progress)
        reason = "The predictors foretell every outcome, which leaves no errors to examine."
    progress(1)
    return Diagnosis(model, {name: checks.get(name) or skipped(reason) for name in CHECKS})


def _of_predictors(model: Model, progress: Progress) -> dict[str, Check]:
    progress(0)
    frame, fits = model.frame_of(model.cases), binary_fits(model)
    checks = {"events": check_events(model), "separation": check_separation(model, frame, fits[0])}
    fits = [fit for fit in fits if fit.evidence > 1e-6]
    if model.estimate.separated_completely or not fits:
        return checks
    checks["collinearity"] = check_collinearity(model, fits)
    progress(0.08)
    checks["influence"] = check_influence(model, fits)
    progress(0.16)
    checks["residuals"] = check_residuals(model, fits)
    checks["linearity"] = check_linearity(model, frame, fits, stage(progress, 1, 4))
    checks["interactions"] = check_interactions(model, frame, fits, stage(progress, 1, 2))
    return checks
