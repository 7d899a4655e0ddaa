"""A scorecard and a risk score, in words and tables."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

import numpy as np
import pandas as pd

from ...arrays import Floats, share
from ...design.woe import bins_in
from ...errors import listed
from ...evaluate.calibration import Calibration
from ...evaluate.metrics import METRICS
from ...evaluate.scores import Scores
from ...model.binning import is_by_hand
from ...model.fitted import Model
from ...model.points import PointScale
from ...model.risk_score import RiskItem
from ...model.scoring_model import ScoringModel
from ...numerics.binning import LEAST_SHARE
from ...predict.nomogram import Nomogram
from ...predict.scorecard import Rounded, Scorecard, points_at, risk_at
from ...prepare.binned import range_names
from ...table.rounding import is_small
from ..names import event_words
from ..numbers import count, fixed, percent, plain, proportion
from ..scored_on import on_population, on_rows, rows_name, shifted_to, size_heading
from ..sheet import LIMITS, Cell, Heading, Sheet, figure, named_cell, named_heading, span

_MOST_NAMED = 30
_tenths, _thousandths = partial(fixed, places=1), partial(fixed, places=3)


def binning_sentences(model: Model) -> Iterator[str]:
    """For a methods paragraph."""
    by_hand = {name for name, step in bins_in(model.learnt).items() if is_by_hand(model.spec, step)}
    learnt, given = (
        listed((model.naming.column(c) for c in model.spec.binned if (c in by_hand) == hand), _MOST_NAMED)
        for hand in (False, True)
    )
    if learnt:
        yield (
            f"The bins of {learnt} were chosen on the {model.cases.role} rows for their information value, "
            f"with at least {LEAST_SHARE:.0%} of the rows each and, for numbers, event rates in order."
        )
    if given:
        yield f"The bins of {given} were set by hand."
    if model.spec.binned:
        yield "Each bin entered the model as its weight of evidence, and missing cells had their own bin."
        if "aic" in model.measures:
            yield "AIC, BIC and likelihood-ratio tests counted each learnt rate and edge as a parameter."


def scale_sentence(scale: PointScale, model: Model | ScoringModel) -> str:
    return (
        f"{plain(scale.points)} points stand for odds of {plain(scale.odds)} to 1 against "
        f"{event_words(model)}{shifted_to(model.spec)}, and every {plain(scale.doubling)} more "
        "double those odds."
    )


def card_verdict(card: Scorecard, model: Model | ScoringModel) -> str:
    low, high = (
        card.base_points + sum(end(one.points) for one in card.characteristics) for end in (min, max)
    )
    return (
        f"Start from {_tenths(card.base_points)} points and add those of each predictor's bin. Scores "
        f"run from {fixed(low, 0)} to {fixed(high, 0)}. More points make {event_words(model)} less likely."
    )


def card_sheet(card: Scorecard, model: Model | ScoringModel, *, hide_small: bool = False) -> Sheet:
    """`hide_small` leaves out the counts and rates of a predictor with a bin of very few rows."""
    counted = all(one.rows is not None for one in card.characteristics)
    size = "Trials" if model.spec.has_trials else "Rows"
    headings = [Heading("Predictor"), Heading("Bin", is_text=True), Heading("Points"), named_heading("woe")]
    headings += [Heading(size), Heading("Event rate")] * counted + [named_heading("information_value")]
    blank = [Cell()] * (len(headings) - 3)
    rows = [[Cell("Base points"), Cell(), figure(card.base_points, _tenths, strong=True), *blank]]
    for one in card.characteristics:
        name = one.bins.column
        for at, label in enumerate(one.bins.labels(model.naming, _MOST_NAMED)):
            row = [_predictor(model, name, at), Cell(label)]
            row += [
                figure(one.points[at], _tenths, strong=True),
                figure(one.coding.weights[at], _thousandths),
            ]
            if one.rows is not None and one.rates is not None:
                hidden = hide_small and any(map(is_small, one.rows))
                row += (
                    [Cell()] * 2 if hidden else [figure(one.rows[at], count), figure(one.rates[at], percent)]
                )
            rows.append([*row, Cell() if at else figure(one.coding.information_value, _thousandths)])
    return Sheet("Scorecard", headings, rows, scale_sentence(card.scale, model))


def _predictor(model: Model | ScoringModel, column: str, at: int) -> Cell:
    """Named on its first row. A download names it on every row."""
    return Cell("" if at else model.naming.full(column), name=column)


def reversed_sentence(card: Scorecard, model: Model | ScoringModel) -> str:
    """Of predictors whose riskier bins get more points; empty if there are none."""
    turned = (one for one in card.characteristics if one.points @ np.array(one.coding.weights) > 0)
    names = listed(model.naming.column(one.bins.column) for one in turned)
    return names and (
        f"The riskier bins of {names} get more points, since the other predictors already tell the same. "
        "Consider a scorecard with fewer predictors."
    )


def ranking_verdict(model: Model, scores: Scores) -> str:
    gini, ks = (fixed(METRICS[key].on(scores)) for key in ("gini", "ks"))
    found = f"{on_rows(scores)}, the scorecard has a Gini of {gini} and a KS of {ks}."
    if scores.fitted_here:
        return f"{found} The bins were made for these rows, so expect less on new ones."
    if scores.row_set == "cross_validated" and model.spec.bins:
        return f"{found} Bins that you set stay the same in every fold, so this may flatter them."
    return found


def points_or_fewer(scale: PointScale, cutoff: float) -> str:
    return f"{plain(round(float(points_at(scale, cutoff)), 1))} points or fewer"


def cutoff_verdict(scale: PointScale, model: Model, scores: Scores, cutoff: float) -> str:
    counts, event = scores.population.at(cutoff), event_words(model)
    limit = points_or_fewer(scale, cutoff) if 0 < cutoff < 1 else "this cutoff"
    opening = (
        f"{on_population(scores)}, {limit} (a risk of {percent(cutoff)} or more) flags "
        f"{percent(share(counts.flagged, counts.total))} of cases, which hold "
        f"{percent(share(counts.tp, counts.events))} of those with {event}."
    )
    rest = f" Among the others, the rate is {percent(share(counts.fn, counts.unflagged))}."
    return opening + rest * bool(counts.unflagged)


def bands_sheet(scale: PointScale, bands: pd.DataFrame, scores: Scores) -> Sheet:
    headings = [Heading("Points"), Heading("Risk", parts=LIMITS), size_heading([scores])]
    headings += [Heading("Mean risk"), Heading("Observed rate")]
    names = range_names(tuple(bands["low"].round(6).iloc[1:]))
    rows = [
        [
            Cell(name),
            _risk_range(*risk_at(scale, np.array([band["high"], band["low"]]))),
            *_band_cells(band["rows"], band["predicted"], band["observed"]),
        ]
        for name, band in zip(names, bands.to_dict("records"), strict=True)
    ]
    return Sheet("From score to risk", headings, rows, f"{on_population(scores)}.")


def _risk_range(low: float, high: float) -> Cell:
    if (low > 0) == (high < 1):
        return span(low, high, percent)
    return Cell(f"over {percent(low)}" if low > 0 else f"up to {percent(high)}", (low, high))


def _band_cells(rows: float, predicted: float, observed: float) -> list[Cell]:
    return [figure(rows, count), figure(predicted, percent), figure(observed, percent, strong=True)]


def _item_labels(item: RiskItem, model: Model | ScoringModel) -> tuple[str, ...]:
    if bins := bins_in(model.learnt).get(item.column):
        return bins.labels(model.naming, _MOST_NAMED)
    levels = tuple(model.naming.level(item.column, level) for level in item.levels)
    return levels or range_names(item.edges, item.is_date)


def _item_rows(item: RiskItem, model: Model | ScoringModel) -> list[tuple[str, int]]:
    """Ranges in their order, joined where they have the same points; and levels by their points."""
    rows = list(zip(_item_labels(item, model), item.points, strict=True))
    if (bins := bins_in(model.learnt).get(item.column)) and bins.edges:
        ranges = len(bins.edges) + 1  # and then perhaps the missing cells
        steps = np.flatnonzero(np.diff(item.points[:ranges])).tolist()
        names = range_names(tuple(bins.edges[at] for at in steps), bins.is_date)
        return [*zip(names, (item.points[at] for at in (*steps, ranges - 1)), strict=True), *rows[ranges:]]
    return sorted(rows, key=lambda row: row[1]) if item.levels else rows


def items_sheet(items: tuple[RiskItem, ...], model: Model | ScoringModel) -> Sheet:
    rows = [
        [_predictor(model, item.column, at), Cell(label), figure(points, count, strong=True)]
        for item in items
        if any(item.points)
        for at, (label, points) in enumerate(_item_rows(item, model))
    ]
    idle = listed(model.naming.column(item.column) for item in items if not any(item.points))
    headings = [Heading("Predictor"), Heading("Value", is_text=True), Heading("Points")]
    return Sheet("Risk score", headings, rows, idle and f"Too weak for a point at this size: {idle}.")


def totals_sheet(by_total: Floats, model: Model | ScoringModel) -> Sheet:
    """Neighbouring totals whose risks read the same share a row."""
    rows = []
    for _, run in groupby(enumerate(by_total.tolist()), lambda pair: percent(pair[1])):
        totals, risks = zip(*run, strict=True)
        rows.append([Cell(_span(totals[0], totals[-1])), figure(float(np.mean(risks)), percent, strong=True)])
    note = f"The probability of {event_words(model)}{shifted_to(model.spec)}."
    return Sheet("From total to risk", [Heading("Total"), Heading("Risk")], rows, note)


def _span(first: int, last: int) -> str:
    return str(first) if first == last else f"{first} to {last}"


def observed_sheet(found: Rounded) -> Sheet:
    rows = [
        [
            Cell(_span(int(max(band["low"], 0)), int(min(band["high"] - 1, found.score.highest)))),
            *_band_cells(band["rows"], band["predicted"], band["observed"]),
        ]
        for band in found.bands.to_dict("records")
    ]
    headings = [Heading("Total"), size_heading([found.exact]), Heading("Mean risk"), Heading("Observed rate")]
    return Sheet("Observed rate by total", headings, rows, f"{on_population(found.exact)}.")


def rounding_figures(scores: Scores) -> dict[str, float]:
    calibration = Calibration(scores)
    return {
        **{key: METRICS[key].on(scores) for key in ("auc", "brier")},
        "calibration_intercept": calibration.intercept.value,
        "calibration_slope": calibration.slope.value,
    }


def mean_gap(found: Rounded) -> float:
    return float(np.average(found.gaps, weights=found.exact.population_weight))


def rounding_verdict(found: Rounded) -> str:
    before, after = (proportion(one.auc.value) for one in (found.exact, found.rounded))
    return (
        f"Add up the points, for a total of 0 to {found.score.highest}: more points mean more risk. "
        f"{on_rows(found.exact)}, the score has an AUC of {after} to the model's {before}, and its risks are "
        f"{_tenths(100 * mean_gap(found))} percentage points from the model's on average."
    )


def rounding_sheet(found: Rounded) -> Sheet:
    exact, rounded = rounding_figures(found.exact), rounding_figures(found.rounded)
    rows = [
        [
            named_cell(key),
            *(figure(v, _thousandths) for v in (exact[key], rounded[key], rounded[key] - exact[key])),
        ]
        for key in exact
    ]
    flattering = (
        " Both were made from those rows, so expect less of each on new ones." * found.exact.fitted_here
    )
    headings = [Heading(name) for name in ("Measure", "Model", "Risk score", "Change")]
    return Sheet("What the rounding costs", headings, rows, f"On {rows_name(found.exact)}.{flattering}")


def nomogram_sheet(found: Nomogram, model: Model) -> Sheet:
    rows = [
        [_predictor(model, axis.column, at), Cell(label), figure(float(points), _tenths)]
        for axis in found.axes
        for at, (label, points) in enumerate(zip(axis.labels, axis.points, strict=True))
    ]
    rows += [
        [Cell("" if at else "Total for a risk of"), Cell(percent(risk)), figure(float(total), _tenths)]
        for at, (risk, total) in enumerate(zip(found.risks, found.totals, strict=True))
    ]
    headings = [Heading("Axis"), Heading("Value", is_text=True), Heading("Points")]
    return Sheet("The nomogram's points", headings, rows)
