"""Estimating an update: recalibration on a second file, or shrinkage by the bootstrap (Steyerberg, 2019)."""

from dataclasses import replace
from typing import get_args

import numpy as np
from scipy.special import logit

from ..errors import InputError, listed, quoted
from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..model.spec import Spec
from ..model.update_spec import Update, UpdateKind
from ..model.updating import fit_summary, why_not_updatable
from ..numerics.newton import newton
from ..table.overlap import Fingerprint
from ..table.table import Table
from .assessment import Assessment, assess
from .external import External, frozen_on, validate_externally
from .optimism import Optimism, bootstrap_optimism
from .reuse import scored_hashes
from .validation import Validation

KINDS: tuple[UpdateKind, ...] = get_args(UpdateKind)
USUAL_DRAWS = 200
SUFFIXES = {"intercept": "new intercept", "slope": "new intercept and slope", "shrink": "shrunk"}


def why_not_recalibrated(model: Model, external: External) -> str:
    if why := why_not_updatable(model):
        return why
    codes = {notice.code for notice in external.notices}
    if "not_external" in codes:
        return "The second file repeats rows of the first, so it cannot recalibrate the model."
    if not external.scores.cases.class_totals.all():
        return "The second file has only one of the outcomes, so it cannot recalibrate the model."
    return ""


def recalibrated(model: Model, external: External, kind: UpdateKind, name: str = "") -> Spec:
    """With the intercept, or the intercept and the slope, that suit the second file."""
    if why := why_not_recalibrated(model, external):
        raise InputError(why)
    scores, frozen = external.scores, frozen_on(model, external.table)
    cases, weight = scores.cases, scores.population_weight
    events = cases.outcome.astype(float)
    linear = model.scoring.sum_of_terms(frozen.as_observed(cases)) - model.shift
    centre, spread = float(np.average(linear, weights=weight)), float(linear.std())
    ones, start = np.ones((len(linear), 1)), logit(np.average(events, weights=weight))
    if kind == "intercept":
        found, slope = newton(ones, events, weight, np.array([start]), linear - centre), 1.0
    elif np.ptp(linear) == 0:
        raise InputError("Every row has the same probability, so there is no slope. Update the intercept.")
    else:
        found = newton(np.column_stack([ones, (linear - centre) / spread]), events, weight)
        slope = float(found.last.params[1] / spread)
    if not found.converged:
        raise InputError("The probabilities separate the second file's outcomes, so no update is finite.")
    if slope <= 0:
        raise InputError(
            f"The calibration slope is {slope:.2f}, so the update would turn the model's ranking round. "
            "Check that the second file codes its outcome and predictors as the first does."
        )
    update = Update(
        kind,
        float(found.last.params[0] - slope * centre),
        slope,
        name,
        cases.size,
        fit_summary(model),
        external.table.name,
        Fingerprint.of(scored_hashes(frozen, cases)),
    )
    return replace(model.spec, updates=(*model.spec.updates, update))


def why_not_shrunk(model: Model) -> str:
    if model.spec.updates:
        return "This model is already updated. Shrink its original instead."
    if model.method.given:
        return "A model entered by hand learnt nothing from these rows, so there is no overfitting to shrink."
    if model.method.shrinks:
        return "The penalty already shrinks this model."
    if not model.spec.terms:
        return "A model without predictors has nothing to shrink."
    return why_not_updatable(model)


def shrunk(model: Model, optimism: Optimism, name: str = "") -> Spec:
    """With the corrected calibration slope as its factor."""
    if why := why_not_shrunk(model):
        raise InputError(why)
    row = optimism.table.set_index("name").to_dict("index")["calibration_slope"]
    slope = float(row["corrected"])
    if not slope > 0:
        raise InputError(
            "The bootstrap finds no calibration slope above 0, so shrinking would leave nothing of the "
            "predictors. Use fewer of them, or ridge."
        )
    if slope >= 1:
        raise InputError(f"The corrected calibration slope is {slope:.3f}, so there is nothing to shrink.")
    update = Update("shrink", 0.0, slope, name, int(row["draws"]), fit_summary(model))
    return replace(model.spec, updates=(update,))


def updated(
    assessment: Assessment,
    kind: UpdateKind,
    second: Table | None,
    validation: Validation,
    *,
    sampled: bool = False,
    name: str = "",
    progress: Progress = unwatched,
) -> Assessment:
    """The new model. Recalibration needs `second`, and shrinkage takes its draws from `validation`."""
    model = assessment.model
    if kind not in KINDS:
        raise InputError(f"There is no update {quoted(kind)}. Choose {listed(KINDS, last='or')}.")
    if why := why_not_shrunk(model) if kind == "shrink" else why_not_updatable(model):
        raise InputError(why)
    if kind == "shrink":
        draws = replace(validation, draws=validation.draws or USUAL_DRAWS)
        spec = shrunk(model, bootstrap_optimism(assessment, draws, progress), name)
    elif second is None:
        raise InputError(f"A new {kind} is estimated on a second file, so give an external one.")
    else:
        spec = recalibrated(model, validate_externally(model, second, sampled), kind, name)
    return assess(model.table, spec, assessment.split)
