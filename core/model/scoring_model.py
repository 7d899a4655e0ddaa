"""The scoring model: all that turns a new row into probabilities, and no rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..design.basis import Basis
from ..design.matrix import Design
from ..errors import InputError, named
from ..lazy import cached_property
from ..numerics.blockwise import blocks
from ..prepare.originals import applied
from ..prepare.replay import replay, source_columns
from ..table.naming import NO_LABELS, Naming
from ..table.step import Step
from ..table.table import Table, standard_frame
from .method import Method
from .parameters import Layout, Parameter
from .points import PointScale
from .random_intercepts import KNOWN, NEW, KnownGroups, RandomIntercepts
from .risk_score import RiskScore, why_not_additive
from .scale import Scale
from .spec import Spec
from .uncertainty.wald import critical_value, standard_errors

_CELLS_AT_ONCE = 2_000_000  # of the design matrix of rows to score


@dataclass(frozen=True, eq=False)
class ScoringModel:
    """A row of the file is *prepared* by `steps`, and then made *ready* for the design by `learnt`."""

    spec: Spec
    method: Method  # the one used, which on separated data is not the one specified
    classes: tuple[str, ...]  # with a single score, the event comes last
    steps: tuple[Step, ...]  # the table's, in running order
    learnt: tuple[Step, ...]  # what the table's learnt steps made of the training rows
    inputs: tuple[str, ...]  # the columns of the prepared table that scoring reads
    design: Design
    basis: Basis
    params: Floats  # on the working basis, with any shift to a real prevalence
    covariance: Floats  # of `params`; NaN where there are no standard errors
    df: float = np.inf  # of the t distribution for intervals; infinite for z
    naming: Naming = NO_LABELS
    intercepts: RandomIntercepts | None = None
    risk_score: RiskScore | None = None  # where one was asked for, and can be had

    @property
    def scale(self) -> Scale:
        """The method's; with random intercepts, its curve is averaged over them."""
        return self.intercepts.scale if self.intercepts else self.method.scale

    @property
    def known_groups(self) -> KnownGroups | None:
        return self.intercepts.known if self.intercepts else None

    def inputs_in(self, frame: pd.DataFrame) -> tuple[str, ...]:
        """`inputs`, and the column of known groups if these rows of a file have it."""
        column = str(self.spec.own_group_column)
        if self.known_groups and set(source_columns(self.steps, [column])) <= set(frame.columns):
            return tuple(dict.fromkeys([*self.inputs, column]))
        return self.inputs

    @property
    def why_no_single_score(self) -> str:
        """Why nothing that needs one probability a row applies; empty when it does."""
        if self.method.single_score:
            return self.method.why_no_probability
        return (
            f"This model gives each row a probability for each of {len(self.classes)} classes, "
            "not one probability of an event."
        )

    @property
    def why_no_points(self) -> str:
        """Why its scores cannot be put on a scale of points; empty when they can."""
        if self.intercepts:
            return "With random intercepts a row's odds depend on its group, so points have no fixed odds."
        lacking = (
            "" if self.method.has_odds_ratios else self.method.sentence("has no log-odds to turn into points")
        )
        return self.why_no_single_score or lacking

    @property
    def point_scale(self) -> PointScale | None:
        """Of a model whose scored rows carry points."""
        wanted = self.spec.points or (PointScale() if self.spec.binned else None)
        return None if wanted is None or self.why_no_points else wanted

    @property
    def why_no_risk_score(self) -> str:
        return self.why_no_single_score or why_not_additive(self.design.terms, self.naming)

    @cached_property
    def layout(self) -> Layout:
        columns, change = self.design.columns, self.basis.to_original
        kept = np.isin(np.arange(len(columns)), self.basis.kept)
        if self.method.classes:
            return self.method.classes.layout(columns, kept, change, self.classes)
        shown = slice(0 if self.method.has_probability else 1, None)  # with the intercept, or without
        return Layout(tuple(map(Parameter, columns[shown])), kept[shown], change[shown])

    @cached_property
    def estimates(self) -> Floats:
        """One a parameter, in the predictors' own units; NaN where aliased."""
        return self.layout.spread(self.layout.to_original @ self.params + 0.0)

    def with_learnt_steps(self, frame: pd.DataFrame) -> pd.DataFrame:
        return applied(self.learnt, frame)

    def linear_predictor(self, frame: pd.DataFrame) -> Floats:
        """Of rows that are ready for the design; NaN where one cannot be scored."""
        return np.where(self.design.usable(frame), self.sum_of_terms(frame), np.nan)

    def sum_of_terms(self, frame: pd.DataFrame) -> Floats:
        """`linear_predictor`, for rows that are known to be usable."""
        if self.why_no_single_score:
            raise InputError(self.why_no_single_score)
        basis = self.basis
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
        probability = self.scale.probability(linear)
        # A group with exactly half events must score 0.5, not 0.49999999999999994 on one row
        # order and 0.5 on another. Scores near 0 or 1 keep the digits that rank them.
        extreme = (np.minimum(probability, 1 - probability) < 1e-3) & self.method.scale.bounded
        return np.where(extreme, probability, probability.round(12) + 0.0)

    def class_probabilities(self, frame: pd.DataFrame) -> Floats:
        """Shape (rows, classes), of rows that are ready for the design; NaN where one cannot be scored."""
        if self.method.classes is None:
            probability = self.probability(self.linear_predictor(frame))
            return np.column_stack([1 - probability, probability])
        usable, found = self.design.usable(frame), np.full((len(frame), len(self.classes)), np.nan)
        for rows, working in self._working_rows(frame, usable):
            # Rounded so that identical rows, and classes that are equally likely, tie exactly.
            found[rows] = _evened(self.method.classes.probabilities(working, self.params))
        return found

    def _working_rows(self, frame: pd.DataFrame, usable: Flags) -> Iterator[tuple[Ints, Floats]]:
        """Places in `frame` and their working matrix, in parts, so that a long file needs little memory."""
        places = np.flatnonzero(usable)
        for part in blocks(len(places), _CELLS_AT_ONCE // len(self.design.columns)):
            yield places[part], self.basis.working(self.design.matrix(frame.take(places[part])))

    def predict(self, new: pd.DataFrame | Table) -> pd.DataFrame:
        """Score new rows that are laid out like the source file. See `predict_prepared`."""
        frame = new.frame if isinstance(new, Table) else standard_frame(new)
        replayed = replay(frame, self.steps, self.inputs_in(frame), self.spec.outcome)
        scored, kept = self.predict_prepared(replayed.frame), (replayed.reasons == "").to_numpy()
        reasons = np.where(kept, scored["reason"], replayed.reasons)
        return scored.where(np.broadcast_to(kept[:, None], scored.shape)).assign(reason=reasons)

    def predict_prepared(self, frame: pd.DataFrame) -> pd.DataFrame:
        """One row a row: log_odds, odds, probability, ci_low, ci_high, and why it has none.

        With several classes: probability_<class> for each, and the likeliest class.
        """
        if why := self.method.why_no_probability:
            raise InputError(why)
        if absent := [name for name in self.inputs if name not in frame.columns]:
            raise InputError(f"The new rows have no column {named(absent)}, which the model needs.")
        return self.predict_ready(self.with_learnt_steps(frame), self.groups_of(frame))

    def groups_of(self, frame: pd.DataFrame) -> Ints:
        """Each prepared row's place among the known groups; -1 for any other."""
        known, column = self.known_groups, self.spec.own_group_column
        return known.places(frame[column]) if known and column in frame else np.full(len(frame), -1)

    def predict_ready(self, frame: pd.DataFrame, groups: Ints | None = None) -> pd.DataFrame:
        """As `predict_prepared`, for rows that are ready for the design."""
        usable, reasons = self.design.usable(frame), np.full(len(frame), "", object)
        reasons[~usable] = self.design.faults(frame[~usable])
        scored = self._scores(frame, usable) if self.method.single_score else self._likeliest(frame, usable)
        if self.intercepts:
            scored = self._in_known_groups(
                scored, frame, np.where(usable, -1 if groups is None else groups, -1)
            )
        return pd.DataFrame({**scored, **self._points(scored, frame, usable), "reason": reasons}, frame.index)

    def _points(self, scored: dict[str, Floats], frame: pd.DataFrame, usable: Flags) -> dict[str, Floats]:
        found = {"points": scale.of(scored["log_odds"])} if (scale := self.point_scale) else {}
        if self.risk_score:
            found["risk_score"] = np.where(usable, self.risk_score.totals(frame), np.nan)
        return found

    def _scores(self, frame: pd.DataFrame, usable: Flags) -> dict[str, Floats]:
        linear, half = np.where(usable, self.sum_of_terms(frame), np.nan), np.full(len(frame), np.nan)
        reach = critical_value(self.spec.confidence, self.df)
        # An interval would pass off a filled value as known.
        for rows, working in self._working_rows(frame, usable & ~self.design.filled(frame)):
            if self.intercepts:
                working = np.column_stack([working, self.intercepts.curve.pull(linear[rows])])
            half[rows] = reach * standard_errors(working, self.joint_covariance)
        log_odds = linear if self.method.has_odds_ratios else np.full(len(frame), np.nan)
        if self.intercepts:
            log_odds = self.intercepts.curve.log_odds(linear)
        with np.errstate(over="ignore"):
            odds = np.exp(log_odds)
        return {
            "log_odds": log_odds,
            "odds": odds,
            "probability": self.probability(linear),
            "ci_low": self.scale.probability(linear - half),
            "ci_high": self.scale.probability(linear + half),
        }

    @property
    def joint_covariance(self) -> Floats:
        """Of `params`, and then of the random intercepts' SD if there is one."""
        return self.intercepts.joint(self.covariance) if self.intercepts else self.covariance

    def _in_known_groups(
        self, scored: dict[str, Floats], frame: pd.DataFrame, groups: Ints
    ) -> dict[str, Floats]:
        """A known group's own intercept takes the place of the average over all."""
        kinds = np.array([NEW, KNOWN, None], object)[
            np.where(np.isnan(scored["probability"]), 2, groups >= 0)
        ]
        known, reach = self.known_groups, critical_value(self.spec.confidence)
        for rows, working in self._working_rows(frame, groups >= 0):
            assert known
            linear = self.sum_of_terms(frame.take(rows)) + known.intercepts[groups[rows]]
            half = reach * known.errors(groups[rows], working, self.joint_covariance)
            with np.errstate(over="ignore"):
                scored["log_odds"][rows], scored["odds"][rows] = linear, np.exp(linear)
            for name, side in (("probability", 0), ("ci_low", -1), ("ci_high", 1)):
                scored[name][rows] = self.method.scale.probability(linear + side * half)
        return scored | {"prediction_for": kinds}

    def _likeliest(self, frame: pd.DataFrame, usable: Flags) -> dict[str, Floats]:
        classes, found = self.classes, self.class_probabilities(frame)
        likeliest = np.array([*classes, None], object)[np.where(usable, found.argmax(axis=1), -1)]
        names = (f"probability_{level}" for level in classes)
        return {**dict(zip(names, found.T, strict=True)), "class": likeliest}


def _evened(probabilities: Floats) -> Floats:
    """To 12 significant digits."""
    fractions, exponents = np.frexp(probabilities)
    return np.asarray(np.ldexp(fractions.round(12), exponents))
