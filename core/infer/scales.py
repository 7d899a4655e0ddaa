"""Every method as one or more linear predictors, and the probabilities that follow from them."""

import numpy as np
from scipy.special import expit, softmax

from ..arrays import Floats
from ..model.fitted import Model


def working_maps(model: Model) -> Floats:
    """Shape (linear predictors, working columns, params): each one's coefficients, from `params`.

    Multinomial: the log-odds of each class against the base. Ordinal: of lying above each threshold.
    """
    width, size = model.problem.matrix.shape[1], len(model.params)
    if not model.method.ordered:
        return np.eye(size).reshape(-1, width, size)
    maps = np.zeros((len(model.cases.classes) - 1, width, size))
    maps[:, 1:, : width - 1] = np.eye(width - 1)
    maps[:, 0, width - 1 :] = -np.eye(len(maps))
    return maps


def contrast_maps(model: Model) -> dict[str, Floats]:
    """Those of `working_maps` whose slopes differ, by class."""
    maps = working_maps(model)
    if model.method.single_score or model.method.ordered:
        return {"": maps[0]}
    return dict(zip(model.cases.classes[1:], maps, strict=True))


def reported_classes(model: Model) -> tuple[str, ...]:
    return ("",) if model.method.single_score else model.cases.classes


def class_response(model: Model, linear: Floats) -> tuple[Floats, Floats]:
    """Probabilities (rows, classes reported), and their slopes (rows, classes, linear predictors)."""
    if model.method.single_score:
        return model.method.probability(linear), model.method.slope(linear)[:, :, None]
    rows, width = linear.shape
    own = np.eye(width + 1, width, k=-1)
    if model.method.ordered:
        above = expit(linear)
        probability = -np.diff(above, axis=1, prepend=1, append=0)
        return probability, (own - np.eye(width + 1, width)) * (above * (1 - above))[:, None, :]
    probability = softmax(np.column_stack([np.zeros(rows), linear]), axis=1)
    return probability, probability[:, :, None] * (own - probability[:, None, 1:])
