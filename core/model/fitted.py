"""A fitted model. Costly parts are computed when first asked for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import logit

from ..arrays import Floats
from ..design.matrix import Design
from ..errors import InputError, Notice, named
from ..table.cases import Cases
from ..table.step import LearntStep, Step
from ..table.table import Table, standard_frame
from .method import Estimate, Inference, Method, Problem
from .rules import why_no_likelihood
from .spec import Spec
from .wald import critical_value, standard_errors


@dataclass(frozen=True, eq=False)
class Model:
    table: Table
    problem: Problem
    estimate: Estimate
    learnt: tuple[Step, ...]  # what the table's learnt steps made of the training rows
    inputs: tuple[str, ...]  # the columns of the prepared table that scoring reads
    notices: tuple[Notice, ...]

    @property
    def spec(self) -> Spec:
        return self.problem.spec

    @property
    def method(self) -> Method:
        """The method used, which on separated data is not the one specified."""
        return self.estimate.method

    @property
    def design(self) -> Design:
        return self.problem.design

    @property
    def cases(self) -> Cases:
        """The cases fitted."""
        return self.problem.cases

    @property
    def n(self) -> int:
        return self.cases.n

    @property
    def why_no_errors(self) -> str:
        """Why there are no standard errors, intervals or p-values; empty when there are."""
        if self.method.has_errors:
            return ""
        return f"{self.method.label} estimates are shrunk, so they have no standard errors or p-values."

    @property
    def why_no_likelihood(self) -> str:
        """Why there is no AIC, BIC or likelihood-ratio test; empty when there are."""
        return why_no_likelihood(self.spec)

    @property
    def why_no_single_score(self) -> str:
        """Why nothing that needs one probability a row applies; empty when it does."""
        if self.method.single_score:
            return ""
        return (
            f"This model gives each row a probability for each of {len(self.cases.classes)} classes, "
            "not one probability of an event."
        )

    @property
    def aic(self) -> float:
        return self.measures["aic"]

    @cached_property
    def shift(self) -> float:
        """What the population's prevalence adds to the intercept."""
        if self.spec.prevalence is None:
            return 0.0
        non_events, events = self.cases.class_totals
        return float(logit(self.spec.prevalence) - np.log(events / non_events))

    @cached_property
    def params(self) -> Floats:
        """The coefficients on the working basis, with the shift."""
        return np.r_[self.estimate.params[0] + self.shift, self.estimate.params[1:]]

    @cached_property
    def estimates(self) -> Floats:
        """One a design column, in the predictors' own units; NaN where aliased."""
        return self._by_design_column(self.problem.basis.to_original @ self.params)

    @cached_property
    def inference(self) -> Inference:
        return self.method.infer(self.problem, self.estimate)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """One row a design column: term, estimate, se, statistic, p, ci_low, ci_high."""
        tests = self.inference
        errors = standard_errors(self.problem.basis.to_original, self.estimate.covariance)
        found = {
            "se": errors,
            "statistic": tests.statistic,
            "p": tests.p,
            "ci_low": tests.low,
            "ci_high": tests.high,
        }
        table = pd.DataFrame(
            {"term": [column.name for column in self.design.columns], "estimate": self.estimates}
            | {name: self._by_design_column(values) for name, values in found.items()}
        )
        if self.method.has_odds_ratios:
            with np.errstate(over="ignore"):
                table[["odds_ratio", "odds_ratio_low", "odds_ratio_high"]] = np.exp(
                    table[["estimate", "ci_low", "ci_high"]]
                )
        return table

    @cached_property
    def measures(self) -> dict[str, float]:
        found = self.method.measure(self.problem, self.estimate, self.sample_linear)
        counted = {} if self.estimate.iterations is None else {"iterations": self.estimate.iterations}
        return {name: float(value) for name, value in {**found, **counted}.items()}

    @cached_property
    def fitted_linear(self) -> Floats:
        """The linear predictor of each case fitted."""
        return self.linear_predictor(self.frame_of(self.cases))

    @property
    def sample_linear(self) -> Floats:
        """`fitted_linear` without the shift: what residuals and measures of fit are made of."""
        return self.fitted_linear - self.shift if self.shift else self.fitted_linear

    def frame_of(self, cases: Cases) -> pd.DataFrame:
        """The predictors of some of the table's cases, ready for the design."""
        return self.with_learnt_steps(self.table.take(cases.rows, self.inputs))

    def with_learnt_steps(self, frame: pd.DataFrame) -> pd.DataFrame:
        for step in self.learnt:
            frame = step.apply(frame)
        return frame

    def linear_predictor(self, frame: pd.DataFrame) -> Floats:
        """Of rows that are ready for the design; NaN where one cannot be scored."""
        basis = self.problem.basis
        slopes = dict(
            zip(basis.kept, zip(basis.centre, basis.rotation @ self.params, strict=True), strict=True)
        )
        total = np.zeros(len(frame))
        # Summed column by column: a matrix product can round identical rows differently.
        with np.errstate(invalid="ignore"):
            for at, values in enumerate(self.design.each_column(frame)):
                if at in slopes:
                    centre, slope = slopes[at]
                    total += (values - centre) * slope
        return np.where(self.design.usable(frame), total, np.nan)

    def probability(self, linear: Floats) -> Floats:
        probability = self.method.probability(linear)
        # A group with exactly half events must score 0.5, not 0.49999999999999994 on one row
        # order and 0.5 on another. Scores near 0 or 1 keep the digits that rank them.
        extreme = (np.minimum(probability, 1 - probability) < 1e-3) & (self.method.scale != "probability")
        return np.where(extreme, probability, probability.round(12) + 0.0)

    def predict(self, new: pd.DataFrame | Table) -> pd.DataFrame:
        """Score new rows that are laid out like the source file. See `predict_prepared`."""
        frame = new.frame if isinstance(new, Table) else standard_frame(new)
        for step in self.table.steps:
            if not isinstance(step, LearntStep):
                frame = step.apply(frame)
        return self.predict_prepared(frame)

    def predict_prepared(self, frame: pd.DataFrame) -> pd.DataFrame:
        """One row a row: log_odds, odds, probability, ci_low, ci_high, and why it has none."""
        if absent := [name for name in self.inputs if name not in frame.columns]:
            raise InputError(f"The new rows have no column {named(absent)}, which the model needs.")
        return self.predict_ready(self.with_learnt_steps(frame))

    def predict_ready(self, frame: pd.DataFrame) -> pd.DataFrame:
        """As `predict_prepared`, for rows that are ready for the design."""
        linear = self.linear_predictor(frame)
        usable, half = ~np.isnan(linear), np.full(len(frame), np.nan)
        working = self.problem.basis.working(self.design.matrix(frame[usable]))
        reach = critical_value(self.spec.confidence, self.estimate.df)
        half[usable] = reach * standard_errors(working, self.estimate.covariance)
        log_odds = linear if self.method.has_odds_ratios else np.full(len(frame), np.nan)
        with np.errstate(over="ignore"):
            odds = np.exp(log_odds)
        reasons = np.full(len(frame), "", object)
        reasons[~usable] = self.design.faults(frame[~usable])
        scored = {
            "log_odds": log_odds,
            "odds": odds,
            "probability": self.probability(linear),
            "ci_low": self.method.probability(linear - half),
            "ci_high": self.method.probability(linear + half),
            "reason": reasons,
        }
        return pd.DataFrame(scored, frame.index)

    def _by_design_column(self, values: Floats) -> Floats:
        spread = np.full(len(self.design.columns), np.nan)
        spread[self.problem.basis.kept] = values
        return spread
