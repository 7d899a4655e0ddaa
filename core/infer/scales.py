"""Every method as one or more linear predictors, and the probabilities that follow from them."""

import numpy as np

from ..arrays import Floats
from ..model.fitted import Model


def working_maps(model: Model) -> Floats:
    """Shape (linear predictors, working columns, params): each one's coefficients, from `params`.

    Multinomial: the log-odds of each class against the base. Ordinal: of lying above each threshold.
    """
    width, classes = model.problem.working.shape[1], model.method.classes
    return classes.maps(width, len(model.classes)) if classes else np.eye(width)[None]


def contrast_maps(model: Model) -> dict[str, Floats]:
    """Those of `working_maps` whose slopes differ, by class."""
    maps = working_maps(model)
    if len(maps) == 1 or model.method.ordered:
        return {"": maps[0]}
    return dict(zip(model.cases.classes[1:], maps, strict=True))


def reported_classes(model: Model) -> tuple[str, ...]:
    """The classes that each get an effect. A yes/no model has one, with no name."""
    return ("",) if model.method.single_score else model.cases.classes


def class_response(model: Model, linear: Floats) -> tuple[Floats, Floats]:
    """Probabilities (rows, classes reported), and their slopes (rows, classes, linear predictors)."""
    if model.method.classes:
        return model.method.classes.response(linear)
    scale = model.scoring.scale
    return scale.probability(linear), scale.slope(linear)[:, :, None]


def with_sd_gradient(model: Model, gradients: Floats, by_sd: Floats) -> Floats:
    """One more column where the probabilities are averaged over random intercepts, whose SD is estimated."""
    return np.column_stack([gradients, by_sd]) if model.estimate.intercepts else gradients


def sd_slopes(model: Model, linear: Floats, slopes: Floats, weight: Floats) -> Floats:
    """How the weighted total of each column of probabilities follows that SD, given their `slopes`."""
    intercepts = model.scoring.intercepts
    if intercepts is None:
        return np.zeros(1)
    return np.asarray(
        weight @ (intercepts.curve.pull(linear).ravel() * slopes.ravel()).reshape(len(weight), -1)
    )
