"""Ridge and lasso in words and numbers."""

import pandas as pd

from ...errors import counted
from ...model.fitted import Model
from ...model.method import PenaltyPath
from ..names import coefficient_label
from ..numbers import number


def penalty_verdict(model: Model, path: PenaltyPath) -> str:
    used, kept, slopes = model.measures["penalty"], int(model.measures["nonzero"]), len(model.params) - 1
    keeps = f"keeps {kept:,} of {counted(slopes, 'coefficient')}" if kept < slopes else "drops no coefficient"
    if model.estimate.path:
        return f"Cross-validation chose a penalty of {number(used, 3)}, which {keeps}."
    best = f" Cross-validation would choose {number(path.penalties[path.best], 3)}." if path.folds else ""
    return f"Your penalty of {number(used, 3)} {keeps}.{best}"


def path_frame(model: Model, path: PenaltyPath) -> pd.DataFrame:
    """One row a penalty, with the coefficients in the predictors' own units."""
    estimates = path.params @ model.to_original.T
    estimates[:, 0] += model.shift
    tried = {
        "Penalty": path.penalties,
        "Cross-validated deviance": path.deviance,
        "Std. error": path.deviance_se,
    }
    labels = [coefficient_label(column, model.naming) for column in model.problem.columns]
    return pd.concat([pd.DataFrame(tried), pd.DataFrame(estimates, columns=labels)], axis=1)
