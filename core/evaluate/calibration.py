"""Calibration: whether events happen as often as their probabilities say."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import chdtrc, expit, logit

from ..arrays import Floats, quantiles
from ..design.basis import standardise
from ..design.matrix import learn_design
from ..design.splines import knots_tie
from ..design.terms import Variable
from ..errors import InputError, quoted
from ..lazy import cached_property
from ..model.uncertainty.wald import critical_value, standard_errors
from ..numerics.newton import newton
from .curves import UNDEFINED, Interval, around
from .metrics import LEAST_PROBABILITY
from .scores import Scores

GROUPS = 10
_CURVE_POINTS = 60
_TAIL_ROWS = 10  # at each end: too few for the curve to be drawn over
_ROWS_A_BEND = 15  # of the rarer class, for each degree of freedom of the smooth curve
_MOST_BENDS = 4
_SLACK = 1.2  # how much larger the curve's error may be between the scores than at any of them
_MOST_ERROR = 10  # in log-odds, at which the band runs from 0 to 1


def log_odds_of(probability: Floats) -> Floats:
    """Always finite: probabilities are first moved just inside 0 and 1."""
    return np.asarray(logit(np.clip(probability, LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)))


@dataclass(frozen=True)
class HosmerLemeshow:
    """Hosmer and Lemeshow's (1980) chi-square test of observed against expected events, by risk group."""

    statistic: float = np.nan
    df: float = np.nan
    p: float = np.nan


@dataclass(frozen=True, eq=False)
class Calibration:
    """Undefined figures are NaN, and `why_undefined` says why."""

    scores: Scores

    @cached_property
    def why_unfit(self) -> str:
        """Why no line can be fitted to the log-odds; empty when one may be."""
        probability = self.scores.probability
        if not self.scores.cases.class_totals.all():
            return "These rows lack one of the outcomes."
        if probability.min() < 0 or probability.max() > 1:
            return "Some “probabilities” are below 0 or above 1, so they have no log-odds."
        return ""

    @property
    def why_undefined(self) -> str:
        if self.why_unfit or not np.isnan(self.slope.value):
            return self.why_unfit
        if np.ptp(self.scores.probability) == 0:
            return "Every row has the same probability, so there is no slope."
        return "The probabilities separate the outcomes of these rows, so the slope is infinite."

    @property
    def why_untested(self) -> str:
        """Why the sample design leaves no Hosmer-Lemeshow test; empty when it does not."""
        if (column := self.scores.cases.sample_design.group_column) is None:
            return ""
        return f"The Hosmer-Lemeshow test needs independent rows, and these are grouped by {quoted(column)}."

    @cached_property
    def log_odds(self) -> Floats:
        return log_odds_of(self.scores.probability)

    @cached_property
    def _weight(self) -> Floats:
        """For quantiles of the scores."""
        return self.scores.cases.fit_weight

    @cached_property
    def intercept(self) -> Interval:
        """With the slope held at 1."""
        if self.why_unfit:
            return UNDEFINED
        return self._last_coefficient(np.ones((len(self.log_odds), 1)), self.log_odds, 1)

    @cached_property
    def slope(self) -> Interval:
        if self.why_unfit or np.ptp(self.log_odds) == 0:
            return UNDEFINED
        spread = float(self.log_odds.std())
        matrix = np.column_stack(
            [np.ones(len(self.log_odds)), (self.log_odds - self.log_odds.mean()) / spread]
        )
        return self._last_coefficient(matrix, None, spread)

    @property
    def intercept_error(self) -> int:
        """1 or -1 where its interval lies above or below the ideal of 0; otherwise 0."""
        return int(self.intercept.low > 0) - int(self.intercept.high < 0)

    @property
    def slope_error(self) -> int:
        """1 or -1 where its interval lies above or below the ideal of 1; otherwise 0."""
        return int(self.slope.low > 1) - int(self.slope.high < 1)

    def _last_coefficient(self, matrix: Floats, offset: Floats | None, unit: float) -> Interval:
        if (fit := self._fit(matrix, offset)) is None:
            return UNDEFINED
        params, covariance = fit
        variance, scores = covariance[-1, -1] / unit**2, self.scores
        return around(params[-1] / unit, variance, scores.confidence, df=scores.cases.interval_df)

    def _fit(self, matrix: Floats, offset: Floats | None = None) -> tuple[Floats, Floats] | None:
        """Coefficients and covariance of a logistic fit to the outcomes; None where there is no maximum."""
        scores, events = self.scores, self.scores.cases.outcome.astype(float)
        weight = scores.population_weight
        start = None
        if offset is not None:
            start = np.array([logit(np.average(events, weights=weight)) - np.average(offset, weights=weight)])
        solution = newton(matrix, events, weight, start, offset)
        if not solution.converged:
            return None
        params, covariance = solution.last.params, solution.last.covariance
        if scores.cases.sample_design.complications or scores.reweighted:
            residuals = events - expit(matrix @ params + (0 if offset is None else offset))
            # Row by row: with a far-out score, a product of three matrices is all rounding.
            covariance = population_variance(scores, matrix @ covariance * residuals[:, None])
        return params, covariance

    @cached_property
    def curve(self) -> pd.DataFrame:
        """predicted, observed, low, high: a logistic fit to a natural spline of the log-odds."""
        if np.isnan(self.slope.value):
            return pd.DataFrame(columns=["predicted", "observed", "low", "high"], dtype=float)
        cases, probability = self.scores.cases, expit(self.log_odds)
        rarer = np.bincount(cases.outcome, cases.individuals).min() / self.scores.repeats
        tail = min(_TAIL_ROWS / self.scores.size, 0.02)
        # Evenly spaced, and also where the rows are, since rare events crowd into one corner.
        crowded = quantiles(probability, np.linspace(tail, 1 - tail, _CURVE_POINTS), self._weight)
        grid = np.union1d(crowded, np.linspace(crowded[0], crowded[-1], _CURVE_POINTS))
        bends = range(int(np.clip(rarer // _ROWS_A_BEND, 1, _MOST_BENDS)), 0, -1)
        curves = (self._spline(df, grid) for df in bends)
        return next(curve for curve in curves if curve is not None)

    def _spline(self, df: int, grid: Floats) -> pd.DataFrame | None:
        frame, drawn = pd.DataFrame({"x": self.log_odds}), pd.DataFrame({"x": log_odds_of(grid)})
        if df > 1 and knots_tie(self.log_odds, self._weight, df):
            return None
        variable = Variable("x", "ns", df) if df > 1 else Variable("x")
        try:
            design = learn_design(((variable,),), frame, self._weight)
        except InputError:  # too few different scores for this many knots
            return None
        basis, matrix = standardise(design.matrix(frame))
        if (fit := self._fit(matrix)) is None:
            return None
        at = basis.working(design.matrix(drawn))
        errors = standard_errors(at, fit[1])
        if df > 1:
            # Scores from a few categories leave gaps, across which a spline swings wherever it likes.
            is_drawn = (self.log_odds >= drawn["x"].min()) & (self.log_odds <= drawn["x"].max())
            at_scores = standard_errors(np.vstack([at[[0, -1]], matrix[is_drawn]]), fit[1])
            if errors.max() > min(_SLACK * at_scores.max(), _MOST_ERROR):
                return None
        reach = critical_value(self.scores.confidence, self.scores.cases.interval_df)
        centre, half = at @ fit[0], reach * errors
        limits = {"observed": centre, "low": centre - half, "high": centre + half}
        return pd.DataFrame({"predicted": grid} | {name: expit(linear) for name, linear in limits.items()})

    @cached_property
    def bins(self) -> pd.DataFrame:
        """One row a tenth of the probabilities: n, events, predicted, observed, low, high, chi_square."""
        scores, probability = self.scores, self.scores.probability
        records = []
        if len(probability):
            edges = np.unique(quantiles(probability, np.arange(GROUPS + 1) / GROUPS, self._weight))
            groups = np.searchsorted(edges[1:-1], probability, side="left")
            records = [self._bin(scores.where(groups == group)) for group in np.unique(groups)]
        return pd.DataFrame(
            records, columns=["n", "events", "predicted", "observed", "low", "high", "chi_square"]
        )

    def _bin(self, part: Scores) -> tuple[float, ...]:
        outcome, class_weights = part.cases.outcome, self.scores.class_weights
        observed, weight = part.event_rate(class_weights), part.weight * class_weights[outcome]
        predicted = float(np.average(part.probability, weights=weight))
        # How much a unit of weight varies against one individual: 1 without sampling weights or a prevalence.
        inflation = part.squares.sum() / part.weight.sum() * (class_weights @ [predicted, 1 - predicted])
        variance = predicted * (1 - predicted) * inflation / weight.sum()
        chi_square = (observed.value - predicted) ** 2 / variance if variance > 0 else np.nan
        rows = np.bincount(outcome, part.cases.individuals, 2) / part.repeats
        return rows.sum(), rows[1], predicted, observed.value, observed.low, observed.high, chi_square

    @cached_property
    def hosmer_lemeshow(self) -> HosmerLemeshow:
        df = len(self.bins) - 2 * self.scores.fitted_here
        if df < 1 or self.why_unfit or self.why_untested:
            return HosmerLemeshow()
        statistic = float(self.bins["chi_square"].sum(skipna=False))
        return HosmerLemeshow(statistic, df, float(chdtrc(df, statistic)))

    @property
    def figures(self) -> dict[str, float]:
        test = self.hosmer_lemeshow
        return {
            "n": self.scores.size,
            **self.intercept.named("intercept"),
            **self.slope.named("slope"),
            "hosmer_lemeshow": test.statistic,
            "hosmer_lemeshow_df": test.df,
            "hosmer_lemeshow_p": test.p,
        }


def population_variance(scores: Scores, pulls: Floats) -> Floats:
    """Of the weighted totals of `pulls`, (cases, k). With a prevalence, each class was sampled on its own."""
    outcome = scores.cases.outcome
    if scores.reweighted:
        means = [np.average(pulls[outcome == at], 0, scores.weight[outcome == at]) for at in (0, 1)]
        pulls = pulls - np.array(means)[outcome]
    return scores.covariance(pulls * scores.class_weights[outcome, None])


def calibrations(scores: dict[str, Scores]) -> dict[str, Calibration]:
    """By row set."""
    return {rows: Calibration(one) for rows, one in scores.items()}
