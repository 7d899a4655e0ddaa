"""The bootstrap correction for optimism (Efron, Harrell).

The model is learnt again on each draw. How much better it looks on that draw than on all the
rows is how much training figures flatter.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Flags, Floats, Ints
from ..errors import InputError, Notice
from ..jobs import Progress, unwatched
from ..model.fitted import Model
from ..numerics.batch import batched_newton
from ..numerics.blockwise import blocks
from ..numerics.newton import newton
from ..table.cases import Cases
from ..table.resampling import bootstrap_draws
from .assessment import Assessment
from .calibration import log_odds_of
from .folds import kept_together
from .metrics import log_losses
from .refitting import RefitIssue, Resample, Rescored, batches, issue_notices, rescored, weights_of
from .scores import Scores
from .validation import Validation

MEASURES = ("auc", "brier", "log_loss", "calibration_slope")
_BATCH_CELLS = 40_000
_PLAIN_STEPS = 6


@dataclass(frozen=True, eq=False)
class Optimism:
    """Each measure on the training rows, how much that overstates it, and its corrected value."""

    validation: Validation
    table: pd.DataFrame  # one row a measure: name, apparent, optimism, corrected, draws
    issues: tuple[RefitIssue, ...]
    one_class: int  # draws of whole groups that held only one outcome
    apparent: Scores  # the training scores, whose figures are corrected

    @property
    def notices(self) -> Iterator[Notice]:
        draws = self.validation.draws
        yield from issue_notices(self.issues, draws, "draw")
        if self.one_class:
            message = f"{self.one_class:,} of {draws:,} draws held only one outcome, and were left out."
            yield Notice("draws_left_out", message)


def bootstrap_optimism(
    assessment: Assessment, validation: Validation, progress: Progress = unwatched
) -> Optimism:
    """Refits on each draw, and averages how much better it scores that draw than the original rows."""
    model = assessment.model
    if model.why_no_single_score:
        raise InputError(f"The bootstrap correction needs one probability a row. {model.why_no_single_score}")
    validation = assessment.keeping_groups(replace(validation, fold_column=None))
    cases, prevalence = model.cases, model.spec.prevalence
    gaps, issues = [np.empty((0, len(MEASURES)))], list[RefitIssue]()
    for batch in batches(bootstrapped(model, validation, progress), max(_BATCH_CELLS // len(cases), 1)):
        probability = np.array([draw.probability for draw in batch])
        drawn = weights_of(cases, [draw.resample for draw in batch])
        on_draw, on_all = _measured(cases, probability, [drawn, cases.weight], prevalence)
        gaps.append(on_draw - on_all)
        issues += [issue for draw in batch for issue in draw.issues]
    ((apparent,),) = _measured(cases, assessment.train.probability[None], [cases.weight], prevalence)
    found = pd.DataFrame(np.concatenate(gaps), columns=MEASURES)
    optimism = found.mean().to_numpy()
    columns = {"name": MEASURES, "apparent": apparent, "optimism": optimism, "corrected": apparent - optimism}
    table = pd.DataFrame(columns | {"draws": found.count().to_numpy()})
    return Optimism(validation, table, tuple(issues), validation.draws - len(found), assessment.train)


def bootstrapped(model: Model, validation: Validation, progress: Progress = unwatched) -> Iterator[Rescored]:
    """The model learnt again on each draw that has both outcomes, with its scores for all of its cases."""
    cases, everyone = model.cases, np.arange(len(model.cases))
    draws = bootstrap_draws(kept_together(model.table, cases, validation), validation.draws, validation.seed)
    resamples = (Resample(draw, everyone) for draw in draws if np.bincount(cases.outcome, draw, 2).all())
    return rescored(model, resamples, validation.draws, progress)


def _measured(
    cases: Cases, probability: Floats, weightings: list[Floats], prevalence: float | None
) -> Iterator[Floats]:
    """For each weighting, MEASURES of each row of `probability`: what `Scores` gives, many at a time."""
    is_event = cases.outcome == 1
    order = np.argsort(probability, axis=1)
    rises = np.diff(np.take_along_axis(probability, order, axis=1), axis=1) > 0
    errors, losses = (is_event - probability) ** 2, log_losses(is_event, probability)
    log_odds = np.where(np.isnan(losses), np.nan, log_odds_of(probability))
    for weights in weightings:
        weights = np.broadcast_to(weights, probability.shape)
        events, non_events = (
            part / part.sum(axis=1, keepdims=True) for part in (weights * is_event, weights * ~is_event)
        )
        if prevalence is None:
            shares = weights / weights.sum(axis=1, keepdims=True)
        else:
            shares = prevalence * events + (1 - prevalence) * non_events
        yield np.column_stack(
            [
                _areas(np.take_along_axis(events, order, 1), np.take_along_axis(non_events, order, 1), rises),
                np.vecdot(shares, errors),
                np.vecdot(shares, losses),
                _slopes(log_odds, is_event.astype(float), shares),
            ]
        )


def _areas(events: Floats, non_events: Floats, rises: Flags) -> Floats:
    """AUC, from each class's shares in order of score. `rises` is False between tied scores."""
    passed = non_events.cumsum(axis=1)
    below, through = np.zeros_like(passed), np.ones_like(passed)
    below[:, 1:] = np.maximum.accumulate(np.where(rises, passed[:, :-1], 0), axis=1)
    through[:, -2::-1] = np.minimum.accumulate(np.where(rises, passed[:, :-1], 1)[:, ::-1], axis=1)
    return np.asarray(np.vecdot(events, below + through) / 2)


def _slopes(log_odds: Floats, events: Floats, shares: Floats) -> Floats:
    """Calibration slopes by plain Newton steps from a perfect one; NaN where there is none."""
    centres = np.vecdot(shares, log_odds)
    centred = log_odds - centres[:, None]  # so that the determinant below keeps its digits

    def propose(active: Ints, params: Floats) -> tuple[Floats, Floats, Flags]:
        fits = active if len(active) < len(shares) else slice(None)  # a slice copies nothing
        sums = np.zeros((5, len(active)))
        for rows in blocks(len(events)):
            x, weight = centred[fits, rows], shares[fits, rows]
            fitted = 1 / (1 + np.exp(-params[:, :1] - params[:, 1:] * x))
            pull, curvature = weight * (events[rows] - fitted), weight * fitted * (1 - fitted)
            sums[:2] += pull.sum(axis=1), np.vecdot(pull, x)
            sums[2:] += curvature.sum(axis=1), np.vecdot(curvature, x), np.vecdot(curvature * x, x)
        u, v, a, b, c = sums  # the score (u, v) and the information [[a, b], [b, c]]
        step = np.column_stack([c * u - b * v, a * v - b * u]) / (a * c - b * b)[:, None]
        return np.zeros(len(step)), step, np.abs(step).sum(axis=1) < 1e-5

    perfect = np.column_stack([centres, np.ones(len(shares))])
    with np.errstate(all="ignore"):  # a fit that runs away is done again below
        _, params, converged = batched_newton(propose, perfect, np.zeros(len(shares)), perfect, _PLAIN_STEPS)
    slopes = np.where(exists := np.ptp(log_odds, axis=1) > 0, params[:, 1], np.nan)
    for at in np.flatnonzero(exists & ~converged):
        held = shares[at] > 0
        solution = newton(
            np.column_stack([np.ones(held.sum()), log_odds[at, held]]), events[held], shares[at, held]
        )
        slopes[at] = solution.last.params[1] if solution.converged else np.nan
    return slopes
