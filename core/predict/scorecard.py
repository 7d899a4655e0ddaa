"""A scorecard's points, the risk at each score, and what rounding to a risk score costs."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit

from ..arrays import Floats, Ints
from ..design.coding import Woe
from ..design.terms import Variable, term_label
from ..design.woe import bins_in
from ..errors import InputError, quoted
from ..evaluate.assessment import Assessment
from ..evaluate.calibration import log_odds_of
from ..evaluate.scores import Scores
from ..model.fitted import Model
from ..model.points import PointScale
from ..model.risk_score import RiskScore
from ..model.scoring_model import ScoringModel
from ..prepare.binned import IntoBins
from ..table.rounding import edges_far_enough_apart

USUAL_RISK_POINTS = 5

_MOST_BANDS = 12


@dataclass(frozen=True, eq=False)
class CardPredictor:
    """One predictor of a scorecard. The arrays have an entry for each bin."""

    bins: IntoBins
    coding: Woe
    points: Floats
    rows: Floats | None = None  # this and the next are None without the data
    rates: Floats | None = None  # of the event, at any real prevalence


@dataclass(frozen=True, eq=False)
class Scorecard:
    """A case has `base_points`, plus those of its bin in each characteristic."""

    scale: PointScale
    base_points: float
    characteristics: tuple[CardPredictor, ...]


def why_no_scorecard(model: ScoringModel) -> str:
    terms = model.spec.terms
    if why := model.why_no_points:
        return why
    if other := next((term for term in terms if len(term) > 1 or term[0].transform != "woe"), None):
        name = quoted(term_label(other, model.naming))
        return f"Each term of a scorecard is one predictor in woe(), and {name} is not."
    return "" if terms else "The model has no predictor to give points to."


def scorecard(model: ScoringModel) -> Scorecard:
    if why := why_no_scorecard(model):
        raise InputError(why)
    scale, (intercept, *slopes) = model.point_scale or PointScale(), np.nan_to_num(model.estimates)
    found = []
    for (name, bins), slope in zip(bins_in(model.learnt).items(), slopes, strict=True):
        coding = woe_of(model, name)
        found.append(CardPredictor(bins, coding, 0.0 - scale.factor * slope * np.array(coding.weights)))
    return Scorecard(scale, scale.of(float(intercept)), tuple(found))


def woe_of(model: Model | ScoringModel, column: str) -> Woe:
    coding = model.design.codings[Variable(column, "woe")]
    assert isinstance(coding, Woe)
    return coding


def counted_scorecard(model: Model) -> Scorecard:
    """With each bin's training rows and event rate."""
    card, cases = scorecard(model.scoring), model.cases
    frame, weight = model.frame_of(cases), cases.weight * np.exp(model.shift * cases.outcome)

    def counted(one: CardPredictor) -> CardPredictor:
        codes = one.coding.codes(frame[one.bins.column])
        rates = np.bincount(codes, weight * cases.outcome) / np.bincount(codes, weight)
        return replace(one, rows=np.bincount(codes, cases.individuals).astype(float), rates=rates)

    return replace(card, characteristics=tuple(map(counted, card.characteristics)))


def points_at(scale: PointScale, probability: Floats | float) -> Floats:
    return np.asarray(scale.of(log_odds_of(np.asarray(probability))))


def risk_at(scale: PointScale, points: Floats | float) -> Floats:
    return np.asarray(expit(scale.log_odds(np.asarray(points))))


def score_bands(scale: PointScale, scores: Scores) -> pd.DataFrame:
    """From the fewest points up: low, high, rows, predicted, observed. The outer bands are open."""
    points = points_at(scale, scores.probability)
    low, high = np.quantile(points, [0.005, 0.995])
    steps = (scale.doubling * 2.0**power for power in range(-2, 12))
    step = next((one for one in steps if (high - low) / one < _MOST_BANDS - 1), high - low)
    first, last = np.ceil((low - scale.points) / step), np.floor((high - scale.points) / step)
    return _bands(points, scale.points + step * np.arange(first, last + 1), scores)


def _bands(values: Floats, edges: Floats, scores: Scores) -> pd.DataFrame:
    """A band of too few individuals joins the next."""
    individuals = scores.cases.individuals / scores.repeats
    below = np.bincount(np.searchsorted(edges, values, "right"), individuals, len(edges) + 1).cumsum()
    kept = edges_far_enough_apart(edges, below)
    band, weight = np.searchsorted(kept, values, "right"), scores.population_weight
    total = np.bincount(band, weight)
    return pd.DataFrame(
        {
            "low": [-np.inf, *kept],
            "high": [*kept, np.inf],
            "rows": np.bincount(band, individuals).round(),
            "predicted": np.bincount(band, weight * scores.probability) / total,
            "observed": np.bincount(band, weight * scores.cases.outcome) / total,
        }
    )


@dataclass(frozen=True, eq=False)
class Rounded:
    """A risk score beside its model, on the same rows: the test rows if there are any."""

    score: RiskScore
    risks: Floats  # of each total, from 0 up
    exact: Scores
    rounded: Scores
    totals: Ints  # of each case

    @property
    def gaps(self) -> Floats:
        """How far rounding moves each case's probability."""
        return np.abs(self.rounded.probability - self.exact.probability)

    @property
    def bands(self) -> pd.DataFrame:
        step = -(-len(self.risks) // (2 * _MOST_BANDS))
        edges = np.arange(step, len(self.risks), step, dtype=float)
        return _bands(self.totals.astype(float), edges, self.rounded)


def total_risks(model: ScoringModel, score: RiskScore) -> Floats:
    """The probability at each total, from 0 up."""
    return model.probability(score.linear(np.arange(score.highest + 1.0)))


def rounded_model(assessment: Assessment, most: int) -> Rounded:
    model = assessment.model
    if why := model.scoring.why_no_risk_score:
        raise InputError(why)
    test = assessment.test
    exact = test if test and test.cases.class_totals.all() else assessment.train
    score = model.rounded(model.estimates, most)
    totals = score.totals(model.as_observed(exact.cases))
    # A model that imputes scores rows with gaps, which have no points.
    exact, whole = exact.where(~np.isnan(totals)), totals[~np.isnan(totals)].astype(int)
    if not exact.cases.class_totals.all():
        raise InputError("Too few rows have every predictor to judge a risk score on.")
    risks = total_risks(model.scoring, score)
    return Rounded(score, risks, exact, replace(exact, probability=risks[whole]), whole)
