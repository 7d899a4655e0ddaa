"""Goodness of fit for a model of a yes/no outcome. Pseudo-R² follow R's DescTools."""

import numpy as np
from scipy.special import chdtrc, expit, log_expit, xlogy

from ..arrays import Floats, quantiles, share
from .method import Estimate, Problem

RESIDUAL_KEYS = ("residual_min", "residual_q1", "residual_median", "residual_q3", "residual_max")

# Latent values drawn in all. The surrogate R² then has a standard error of about 0.001.
_SURROGATE_DRAWS = 300_000


def information_criteria(log_likelihood: float, parameters: int, n: float) -> dict[str, float]:
    deviance = -2 * log_likelihood
    return {
        "log_likelihood": log_likelihood,
        "aic": deviance + 2 * parameters,
        "bic": deviance + np.log(n) * parameters,
    }


def residual_quartiles(residuals: Floats, weight: Floats) -> dict[str, float]:
    return dict(zip(RESIDUAL_KEYS, quantiles(residuals, np.linspace(0, 1, 5), weight).tolist(), strict=True))


def logistic_measures(problem: Problem, estimate: Estimate, log_odds: Floats) -> dict[str, float]:
    events, weight, totals = problem.events, problem.cases.weight, problem.cases.class_totals
    n, width = totals.sum(), problem.matrix.shape[1]
    deviance, null_deviance = 0 - 2 * estimate.log_likelihood, -2 * xlogy(totals, totals / n).sum()
    gain = max(null_deviance - deviance, 0) if width > 1 else 0.0
    cox_snell = -np.expm1(-gain / n)
    explained = np.average((log_odds - np.average(log_odds, weights=weight)) ** 2, weights=weight)
    class_means = np.bincount(problem.cases.outcome, weight * expit(log_odds)) / totals
    sign = 2 * events - 1
    return {
        **information_criteria(estimate.log_likelihood, width, n),
        "deviance": deviance,
        "df_residual": n - width,
        "null_deviance": null_deviance,
        "df_null": n - 1,
        "mean_deviance": share(deviance, n - width),
        "lr_statistic": gain,
        "lr_df": width - 1,
        "lr_p": chdtrc(width - 1, gain) if width > 1 else np.nan,
        "r2_mcfadden": gain / null_deviance,
        "r2_mckelvey_zavoina": explained / (explained + np.pi**2 / 3),
        "r2_surrogate": surrogate_r2(problem, log_odds),
        "r2_cox_snell": cox_snell,
        "r2_nagelkerke": cox_snell / -np.expm1(-null_deviance / n),
        "r2_tjur": class_means[1] - class_means[0],
        **residual_quartiles(sign * np.sqrt(-2 * log_expit(sign * log_odds)), weight),
    }


def surrogate_r2(problem: Problem, log_odds: Floats) -> float:
    """Liu et al. (2023): the mean OLS R² of latent responses that agree with each outcome.

    `log_odds` may come from a fuller model than `problem`'s, as nested comparisons require.
    """
    if problem.matrix.shape[1] == 1:
        return 0.0
    # Draws are dealt out in score order, so that the order of the rows cannot matter.
    order = np.lexsort((problem.cases.outcome, log_odds.round(9)))
    matrix, weight = problem.matrix, problem.cases.weight
    if (weight != 1).any():
        ends = np.cumsum(weight[order])
        size = min(problem.cases.size, max(len(order), _SURROGATE_DRAWS))
        chosen = order[np.searchsorted(ends, (np.arange(size) + 0.5) * ends[-1] / size)]
        matrix, log_odds, sign = matrix[chosen], log_odds[chosen], 2 * problem.events[chosen] - 1
        order = np.arange(size)
    else:
        sign = 2 * problem.events - 1
    uniform = np.empty((len(order), -(-_SURROGATE_DRAWS // len(order))))
    uniform[order] = 1 - np.random.default_rng(1).random(uniform.shape)
    margin = (sign * log_odds)[:, None]
    log_tail = np.log(uniform) + log_expit(margin)
    latent = sign[:, None] * (margin - log_tail + np.log(-np.expm1(np.minimum(log_tail, -1e-300))))
    latent -= latent.mean(axis=0)
    overlap = matrix.T @ latent
    explained = (overlap * np.linalg.lstsq(matrix.T @ matrix, overlap)[0]).sum(axis=0)
    return float(np.mean(explained / (latent**2).sum(axis=0)))
