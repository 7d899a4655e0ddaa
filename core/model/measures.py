"""Goodness of fit. Pseudo-R² follow R's DescTools."""

import math
from collections.abc import Mapping

import numpy as np
from scipy.special import chdtrc, xlogy

from ..arrays import Floats, quantiles, share
from ..jobs import checkpoint
from ..numerics.blockwise import gram
from ..table.cases import Cases
from .method import Estimate, Method, Problem
from .spec import Spec

RESIDUAL_KEYS = ("residual_min", "residual_q1", "residual_median", "residual_q3", "residual_max")

# Tests that take the rows to be independent and the likelihood to be true.
_TESTS = {"lr_statistic", "lr_df", "lr_p", "f_statistic", "f_df", "f_p"}

# Latent values drawn for each row, and in all. The surrogate R² then has a standard error of about 0.001.
_DRAWS_A_ROW, _FEWEST_DRAWS, _MOST_DRAWS = 40, 20_000, 300_000


def information_criteria(log_likelihood: float, parameters: int, n: float) -> dict[str, float]:
    """The log-likelihood with Akaike's AIC and Schwarz's BIC."""
    deviance = -2 * log_likelihood
    return {
        "log_likelihood": log_likelihood,
        "aic": deviance + 2 * parameters,
        "bic": deviance + np.log(n) * parameters,
    }


def charged(measures: dict[str, float], df: int, n: float) -> dict[str, float]:
    """With `df` parameters besides the coefficients, in the criteria and the likelihood-ratio test."""
    prices = {"aic": 2.0, "bic": math.log(n), "lr_df": 1.0}
    found = measures | {key: measures[key] + price * df for key, price in prices.items() if key in measures}
    return found | ({"lr_p": chdtrc(found["lr_df"], found["lr_statistic"])} if "lr_df" in found else {})


def residual_quartiles(residuals: Floats, weight: Floats) -> dict[str, float]:
    """The minimum, three quartiles and maximum."""
    return dict(zip(RESIDUAL_KEYS, quantiles(residuals, np.linspace(0, 1, 5), weight).tolist(), strict=True))


def likelihood_measures(problem: Problem, estimate: Estimate) -> dict[str, float]:
    """With trials, deviances and criteria are R's for the rows; R² stay those of the single trials."""
    cases, totals = problem.cases, np.bincount(problem.cases.outcome, problem.weight)
    size, width, cuts = totals.sum(), len(estimate.params), len(totals) - 1
    deviance, null_deviance = 0 - 2 * estimate.log_likelihood, -2 * xlogy(totals, totals / size).sum()
    gain = null_deviance - deviance
    # Only coefficients from elsewhere can do worse than none.
    if not (estimate.method.given or estimate.original):
        gain = max(gain, 0) if width > cuts else 0.0
    cox_snell, floor = -np.expm1(min(-gain / size, 700)), _saturated_deviance(cases)
    return {
        **information_criteria(estimate.log_likelihood + cases.log_orderings, width, cases.n),
        **({"trials": size} if cases.sample_design.has_trials else {}),
        "deviance": max(deviance - floor, 0),
        "df_residual": cases.n - width,
        "null_deviance": null_deviance - floor,
        "df_null": cases.n - cuts,
        "mean_deviance": share(max(deviance - floor, 0), cases.n - width),
        "lr_statistic": gain,
        "lr_df": width - cuts,
        "lr_p": chdtrc(width - cuts, gain) if width > cuts else np.nan,
        "r2_mcfadden": gain / null_deviance,
        "r2_cox_snell": cox_snell,
        "r2_nagelkerke": cox_snell / -np.expm1(-null_deviance / size),
    }


def binary_measures(problem: Problem, estimate: Estimate, linear: Floats) -> dict[str, float]:
    """Of a method whose scale has a `Latent`."""
    method, cases, weight = estimate.method, problem.cases, problem.cases.weight
    explained = np.average((linear - np.average(linear, weights=weight)) ** 2, weights=weight)
    assert method.scale.latent
    class_means = np.bincount(cases.outcome, weight * method.scale.probability(linear)) / cases.class_totals
    # The surrogate R² refits by least squares, which knows neither a penalty nor a sampling design.
    plain = method.has_errors and not cases.sample_design.why_no_likelihood
    return {
        **likelihood_measures(problem, estimate),
        "r2_mckelvey_zavoina": explained / (explained + method.scale.latent.variance),
        **({"r2_surrogate": surrogate_r2(problem, linear, method)} if plain else {}),
        "r2_tjur": class_means[1] - class_means[0],
        **deviance_residuals(problem, linear, method),
    }


def _saturated_deviance(cases: Cases) -> float:
    """What even a model that matched every row's share of events would leave."""
    if not cases.sample_design.has_trials:
        return 0.0
    events, trials = cases.by_row
    return float(-2 * (xlogy(events, events / trials) + xlogy(trials - events, 1 - events / trials)).sum())


def deviance_residuals(problem: Problem, linear: Floats, method: Method) -> dict[str, float]:
    cases = problem.cases
    if not cases.sample_design.has_trials:
        sign = 2.0 * cases.outcome - 1
        return residual_quartiles(sign * np.sqrt(-2 * method.scale.link(sign * linear)[0]), problem.weight)
    (events, trials), linear = cases.by_row, linear[cases.counts > 0]
    halves = sum(
        xlogy(count, count / trials) - count * method.scale.link(side * linear)[0]
        for count, side in ((events, 1), (trials - events, -1))
    )
    sign = np.sign(events / trials - method.scale.probability(linear))
    return residual_quartiles(sign * np.sqrt(2 * np.maximum(halves, 0)), np.ones(len(trials)))


def meaningful(measures: Mapping[str, float], spec: Spec, method: Method) -> dict[str, float]:
    """Leaves out the measures that the method or the sampling design gives no meaning."""
    void: set[str] = set()
    design = spec.sample_design
    if not method.likelihood or design.why_no_likelihood:
        void |= {"aic", "bic", "df_residual", "df_null", "mean_deviance", *_TESTS}
    if design.why_no_likelihood:
        void |= {"log_likelihood", "deviance", "null_deviance", "sigma"}
    if design.complications:
        void |= _TESTS
    return {key: float(value) for key, value in measures.items() if key not in void}


def _uniform_draws(rows: int) -> Floats:
    """Shape (rows, draws), in (0, 1]. Each row's draws cover that evenly, so that few are needed."""
    draws = math.ceil(np.clip(_DRAWS_A_ROW * rows, _FEWEST_DRAWS, _MOST_DRAWS) / rows)
    random = np.random.default_rng(1)
    strata = random.permuted(np.tile(np.arange(1, draws + 1), (rows, 1)), axis=1)
    return np.asarray((strata - random.random(strata.shape)) / draws)


def surrogate_r2(problem: Problem, log_odds: Floats, method: Method) -> float:
    """Liu et al. (2023): the mean OLS R² of latent responses that agree with each outcome.

    `log_odds` may come from a fuller model than `problem`'s, as nested comparisons require.
    """
    if problem.working.shape[1] == 1:
        return 0.0
    checkpoint()
    # Draws are dealt out in score order, so that the order of the rows cannot matter.
    order = np.lexsort((problem.cases.outcome, log_odds.round(9)))
    matrix, weight = problem.working, problem.cases.weight
    if (weight != 1).any():
        ends = np.cumsum(weight[order])
        size = min(problem.cases.size, max(len(order), _MOST_DRAWS))
        chosen = order[np.searchsorted(ends, (np.arange(size) + 0.5) * ends[-1] / size)]
        matrix, log_odds, sign = matrix[chosen], log_odds[chosen], 2 * problem.events[chosen] - 1
        order = np.arange(size)
    else:
        sign = 2 * problem.events - 1
    uniform = _uniform_draws(len(order))
    uniform[order] = uniform.copy()
    checkpoint()
    margin = (sign * log_odds)[:, None]
    log_tail = np.minimum(np.log(uniform) + method.scale.link(margin)[0], -1e-300)
    assert method.scale.latent
    latent = sign[:, None] * (margin - method.scale.latent.quantile(log_tail))
    latent -= latent.mean(axis=0)
    overlap = (latent.T @ matrix).T
    explained = (overlap * np.linalg.lstsq(gram(matrix, np.ones(len(matrix))), overlap)[0]).sum(axis=0)
    return float(np.mean(explained / (latent**2).sum(axis=0)))
