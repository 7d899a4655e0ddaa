"""Every row of the table with its probability, residuals and influence."""

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..evaluate.assessment import Assessment
from ..model.fitted import Model
from ..model.uncertainty.wald import standard_errors
from .fits import BinaryFit, binary_fits
from .influence import RowFits, row_fits


def why_no_residuals(model: Model) -> str:
    why = model.why_no_single_score
    return why and f"Residuals need one probability a row. {why}"


def has_influence(model: Model) -> bool:
    """Leaving out a row means nothing for coefficients that were shrunk or entered by hand."""
    return "diagnostics" in model.method.accepts and not model.method.checked_as


def each_row(assessment: Assessment) -> pd.DataFrame:
    """In the table's order and with its index. Only a complete training row has residuals and influence."""
    model = assessment.model
    if why := why_no_residuals(model):
        raise InputError(why)
    frame, (fit,) = model.table.frame, binary_fits(model)
    found = row_fits(model, fit)
    figures = {
        "residual": found.observed - found.probability,
        "pearson_residual": found.pearson,
        "deviance_residual": found.deviance,
    }
    if has_influence(model):
        figures |= {
            "standardized_residual": found.standardized,
            "leverage": found.leverage,
            "cook": found.cook,
        } | _coefficient_changes(model, fit, found)
    used = np.zeros(len(frame), np.int8)
    if assessment.test is not None:
        used[assessment.test.cases.rows] = 2
    used[model.cases.rows] = 1
    scored = model.predict_prepared(frame)
    front = {
        "row": frame.index.to_numpy() + 1,
        "used_for": pd.Categorical.from_codes(used, pd.Index(["nothing", "training", "test"])),
        **{name: scored[name].to_numpy() for name in ("probability", "prediction_for") if name in scored},
    }
    fitted = pd.DataFrame(figures, frame.index[model.cases.rows[found.at]], copy=False)
    if model.is_pooled:
        fitted = fitted[~model.design.filled(model.as_observed(model.cases))[found.at]]
    return pd.concat([pd.DataFrame(front, frame.index), fitted.reindex(frame.index)], axis=1)


def _coefficient_changes(model: Model, fit: BinaryFit, found: RowFits) -> dict[str, Floats]:
    """DFBETA is Pregibon's (1981) one-step change, as in SPSS.

    DFBETAS is R's `dfbetas`, which puts the deviance residual in the place of Pearson's, and divides by
    the standard error that the other rows' deviance gives.
    """
    directions = (fit.matrix @ (fit.covariance @ model.to_original.T))[found.at]
    directions *= (found.root_weight / found.free)[:, None]
    copies = np.ones(len(found.at))
    if model.cases.sample_design.weights == "frequency":
        copies = found.individuals.astype(float)
    left = copies @ found.deviance**2 - found.deviance**2 / found.free
    with np.errstate(divide="ignore", invalid="ignore"):
        scaled = found.deviance / np.sqrt(left / (copies.sum() - len(fit.params) - 1))
    errors = standard_errors(model.to_original, fit.covariance)
    names = [one.name for one, kept in zip(model.parameters, model.layout.estimable, strict=True) if kept]
    # Two coefficients can share a name, as `a` = "b1" and `ab` = "1" do.
    names = [name + f" ({at + 1})" * (names.count(name) > 1) for at, name in enumerate(names)]
    return {f"dfbeta_{name}": directions[:, at] * found.pearson for at, name in enumerate(names)} | {
        f"dfbetas_{name}": directions[:, at] * scaled / errors[at] for at, name in enumerate(names)
    }
