"""A fitted model. Costly parts are computed when first asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from scipy.special import logit

from ..arrays import Flags, Floats, Ints
from ..design.matrix import Design
from ..errors import InputError, Notice, named
from ..lazy import cached_property
from ..numerics.blockwise import blocks
from ..prepare.replay import replay
from ..table.cases import Cases
from ..table.step import Step
from ..table.table import Table, standard_frame
from .measures import meaningful
from .method import Estimate, Inference, Method, PenaltyPath, Problem
from .parameters import Layout, Parameter, layout_of
from .profile import profile_inference
from .rules import why_no_likelihood
from .sandwich import errors_name, joint_wald
from .spec import Spec
from .wald import critical_value, standard_errors, wald_inference

_CELLS_AT_ONCE = 2_000_000  # of the design matrix of rows to score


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
    def robust(self) -> bool:
        """Whether the covariance is a sandwich. A Firth fit of separated data has none."""
        return self.spec.robust and self.method.gradients is not None

    @property
    def why_no_errors(self) -> str:
        """Why there are no standard errors, intervals or p-values; empty when there are."""
        if self.method.has_errors:
            return ""
        if self.method.given:
            return "These coefficients were entered by hand, so they have no standard errors or p-values."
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
        return self.measures.get("aic", np.nan)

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
        params = self.estimate.params.copy()
        params[0] += self.shift
        return params

    @cached_property
    def layout(self) -> Layout:
        return layout_of(self.problem, self.method)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        """What each row of `coefficients` is. With a single score, one a design column."""
        return self.layout.parameters

    @property
    def to_original(self) -> Floats:
        """Multiplies `params` into the parameters that are not aliased."""
        return self.layout.to_original

    @cached_property
    def estimates(self) -> Floats:
        """One a parameter, in the predictors' own units; NaN where aliased."""
        return self.layout.spread(self.to_original @ self.params + 0.0)

    def infer(self, combinations: Floats) -> Inference:
        """The model's own kind of test and interval, for each row times `params`."""
        method, values = self.method, combinations @ self.params
        asked = self.estimate, combinations, values, self.spec.confidence
        if method.objective and (method.penalised or self.spec.intervals == "profile"):
            return profile_inference(*asked, partial(method.objective, self.problem), len(self.cases))
        found = wald_inference(*asked)
        if self.robust:
            return replace(found, description=f"{found.description}, with {errors_name(self.problem)}")
        return found if method.has_errors else replace(found, description=self.why_no_errors.rstrip("."))

    @cached_property
    def inference(self) -> Inference:
        return self.infer(self.to_original)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        """One row a parameter: term, estimate, se, statistic, p, ci_low, ci_high."""
        tests = self.inference
        found = {
            "se": standard_errors(self.to_original, self.estimate.covariance),
            "statistic": tests.statistic,
            "p": tests.p,
            "ci_low": tests.low,
            "ci_high": tests.high,
        }
        table = {"estimate": self.estimates} | {name: self.layout.spread(one) for name, one in found.items()}
        if self.method.has_odds_ratios:
            with np.errstate(over="ignore"):
                ratios = np.exp([table["estimate"], table["ci_low"], table["ci_high"]])
            ratios[:, [parameter.column is None for parameter in self.parameters]] = np.nan
            table |= zip(("odds_ratio", "odds_ratio_low", "odds_ratio_high"), ratios, strict=True)
        return pd.DataFrame({"term": [parameter.name for parameter in self.parameters], **table})

    @cached_property
    def measures(self) -> dict[str, float]:
        """Of the sample. A measure that has no meaning for this model is absent."""
        linear = self.sample_linear if self.method.single_score else np.empty(0)
        found = dict(self.method.measure(self.problem, self.estimate, linear))
        if self.robust:
            slopes = np.array([parameter.is_slope for parameter in self.parameters])
            tested = self.to_original[slopes[self.layout.estimable]]
            test = joint_wald(tested, self.estimate.params, self.estimate.covariance)
            found |= dict(zip(("wald_statistic", "wald_df", "wald_p"), test, strict=True))
        if self.estimate.iterations is not None:
            found["iterations"] = self.estimate.iterations
        return meaningful(found, self.spec, self.method)

    @cached_property
    def path(self) -> PenaltyPath | None:
        """Of ridge and lasso: the fits at every penalty."""
        return self.estimate.path or (self.method.trace(self.problem) if self.method.trace else None)

    @cached_property
    def fitted_linear(self) -> Floats:
        """The linear predictor of each case fitted."""
        return self._summed(self.frame_of(self.cases))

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
        return np.where(self.design.usable(frame), self._summed(frame), np.nan)

    def _summed(self, frame: pd.DataFrame) -> Floats:
        if self.why_no_single_score:
            raise InputError(self.why_no_single_score)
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
        return total

    def probability(self, linear: Floats) -> Floats:
        probability = self.method.probability(linear)
        # A group with exactly half events must score 0.5, not 0.49999999999999994 on one row
        # order and 0.5 on another. Scores near 0 or 1 keep the digits that rank them.
        extreme = (np.minimum(probability, 1 - probability) < 1e-3) & (self.method.scale != "probability")
        return np.where(extreme, probability, probability.round(12) + 0.0)

    def class_probabilities(self, frame: pd.DataFrame) -> Floats:
        """Shape (rows, classes), of rows that are ready for the design; NaN where one cannot be scored."""
        if self.method.class_probabilities is None:
            probability = self.probability(self.linear_predictor(frame))
            return np.column_stack([1 - probability, probability])
        usable, found = self.design.usable(frame), np.full((len(frame), len(self.cases.classes)), np.nan)
        for rows, working in self._working_rows(frame, usable):
            # Rounded so that identical rows, and classes that are equally likely, tie exactly.
            found[rows] = _evened(self.method.class_probabilities(working, self.params))
        return found

    def _working_rows(self, frame: pd.DataFrame, usable: Flags) -> Iterator[tuple[Ints, Floats]]:
        """Places in `frame` and their working matrix, in parts, so that a long file needs little memory."""
        places = np.flatnonzero(usable)
        for part in blocks(len(places), _CELLS_AT_ONCE // len(self.design.columns)):
            yield places[part], self.problem.basis.working(self.design.matrix(frame.take(places[part])))

    def predict(self, new: pd.DataFrame | Table) -> pd.DataFrame:
        """Score new rows that are laid out like the source file. See `predict_prepared`."""
        frame = new.frame if isinstance(new, Table) else standard_frame(new)
        replayed = replay(frame, self.table.steps, self.inputs, self.spec.outcome)
        scored, kept = self.predict_prepared(replayed.frame), (replayed.reasons == "").to_numpy()
        reasons = np.where(kept, scored["reason"], replayed.reasons)
        return scored.where(np.broadcast_to(kept[:, None], scored.shape)).assign(reason=reasons)

    def predict_prepared(self, frame: pd.DataFrame) -> pd.DataFrame:
        """One row a row: log_odds, odds, probability, ci_low, ci_high, and why it has none.

        With several classes: probability_<class> for each, and the likeliest class.
        """
        if absent := [name for name in self.inputs if name not in frame.columns]:
            raise InputError(f"The new rows have no column {named(absent)}, which the model needs.")
        return self.predict_ready(self.with_learnt_steps(frame))

    def predict_ready(self, frame: pd.DataFrame) -> pd.DataFrame:
        """As `predict_prepared`, for rows that are ready for the design."""
        usable, reasons = self.design.usable(frame), np.full(len(frame), "", object)
        reasons[~usable] = self.design.faults(frame[~usable])
        scored = self._scores(frame, usable) if self.method.single_score else self._classes(frame, usable)
        return pd.DataFrame({**scored, "reason": reasons}, frame.index)

    def _scores(self, frame: pd.DataFrame, usable: Flags) -> dict[str, Floats]:
        linear, half = np.where(usable, self._summed(frame), np.nan), np.full(len(frame), np.nan)
        reach = critical_value(self.spec.confidence, self.estimate.df)
        for rows, working in self._working_rows(frame, usable):
            half[rows] = reach * standard_errors(working, self.estimate.covariance)
        log_odds = linear if self.method.has_odds_ratios else np.full(len(frame), np.nan)
        with np.errstate(over="ignore"):
            odds = np.exp(log_odds)
        return {
            "log_odds": log_odds,
            "odds": odds,
            "probability": self.probability(linear),
            "ci_low": self.method.probability(linear - half),
            "ci_high": self.method.probability(linear + half),
        }

    def _classes(self, frame: pd.DataFrame, usable: Flags) -> dict[str, Floats]:
        classes, found = self.cases.classes, self.class_probabilities(frame)
        likeliest = np.array([*classes, None], object)[np.where(usable, found.argmax(axis=1), -1)]
        names = (f"probability_{level}" for level in classes)
        return {**dict(zip(names, found.T, strict=True)), "class": likeliest}


def _evened(probabilities: Floats) -> Floats:
    """To 12 significant digits."""
    fractions, exponents = np.frexp(probabilities)
    return np.asarray(np.ldexp(fractions.round(12), exponents))
