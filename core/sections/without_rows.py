"""Results as a report without rows may show them: no small group, and no individual's own value."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.coding import Numeric
from ..diagnose.check import Check
from ..diagnose.collinearity import Collinearity
from ..diagnose.events import Events
from ..diagnose.interactions import Grouping, Interactions, RateGrid
from ..diagnose.linearity import Linearity, Shape
from ..diagnose.matched import SetInfluence
from ..diagnose.missing import Missing
from ..diagnose.proportional import Proportional
from ..diagnose.residuals import Residuals
from ..diagnose.separation import Separation
from ..evaluate.response import Response, codings_by_column, response_to
from ..explain.numbers import plain
from ..explain.sheet import Sheet, figure
from ..explore.baseline import Characteristic
from ..infer.changes import Change, Choices, held_values, pairs_of
from ..infer.predictor import Predictor, Value
from ..model.fitted import Model
from ..predict.disclosure import Disclosure
from ..table.rounding import LEAST_GROUP, is_small


def any_small(counts: pd.Series | Floats) -> bool:
    return any(map(is_small, counts))


def with_round_scores(sheet: Sheet, at: int) -> Sheet:
    """For a column that holds one row's score, from which its values could be worked back."""
    rows = [
        [*row[:at], figure(float(f"{row[at].values[0]:.2g}"), plain), *row[at + 1 :]] for row in sheet.rows
    ]
    return replace(sheet, rows=rows)


def characteristic(found: Characteristic) -> Characteristic:
    """Small levels join the next smallest: blanks would be filled in from the totals."""
    if is_small(found.missing.sum()):
        found = replace(found, missing=np.zeros_like(found.missing))
    if any(is_small(spread.count) for spread in found.spreads):
        blank = (
            replace(one, **dict.fromkeys(("mean", "sd", "median", "q1", "q3"), np.nan))
            for one in found.spreads
        )
        return replace(found, spreads=list(blank), p=np.nan, test="")
    if (groups := found.groups) is None or (sizes := groups.people) is None or not any_small(sizes):
        return found
    pooled, name = sizes < LEAST_GROUP, "rarer levels"
    if sizes[pooled].sum() < LEAST_GROUP and not pooled.all():
        partner = int(np.where(pooled, np.inf, sizes).argmin())
        pooled[partner], name = True, f"{groups.names[partner]}, with any rarer levels"
    names = [*(one for one, gone in zip(groups.names, pooled, strict=True) if not gone), name]
    counts, weighted = (
        None if one is None else np.vstack([one[~pooled], one[pooled].sum(axis=0)])
        for one in (groups.counts, found.weighted)
    )
    groups = replace(groups, names=names, counts=np.asarray(counts), people=None)
    return replace(found, groups=groups, weighted=weighted, p=np.nan, test="")


def contrasts(choices: Choices, predictors: dict[str, Predictor], disclosure: Disclosure) -> Choices:
    """With round numbers where the user left it to the medians and quartiles."""

    def rounded(predictor: Predictor, values: list[Value]) -> tuple[Value, ...]:
        return tuple(dict.fromkeys(disclosure.rounding(predictor.name).near(float(one)) for one in values))

    for name, predictor in predictors.items():
        if predictor.levels:
            continue
        if predictor.modifiers and not dict(choices.held).get(name):
            choices = choices.with_held(name, rounded(predictor, list(held_values(predictor, choices))))
        change = choices.change(name)
        pairs = [] if change.way == "values" else pairs_of(predictor, change)
        if pairs and np.isnan(pairs[0].unit):
            exact = [pairs[0].base, *(pair.value for pair in pairs)]
            values = rounded(predictor, exact)
            if change.way in ("unit", "sd") or len(values) < 2:  # the same rise, from a round start
                values = values[0], float(values[0]) + float(f"{float(exact[-1]) - float(exact[0]):.3g}")
            if list(values) != exact:
                choices = choices.with_change(Change(name, "values", values=values))
    return choices


def response(model: Model, column: str, disclosure: Disclosure) -> Response:
    """With one group gone, it could be worked out from the others, so the next smallest goes too."""
    numeric = isinstance(codings_by_column(model)[column], Numeric)
    found, observed = response_to(model, column, disclosure.rounding), {}
    for name, rates in found.observed.items():
        hidden = rates["size"] < LEAST_GROUP
        if is_small(rates["size"][hidden].sum()):
            hidden[rates["size"][~hidden].nsmallest(1).index] = True
        drawn = rates.assign(x=disclosure.rounding(column).to_draw(rates.x.to_numpy())) if numeric else rates
        observed[name] = drawn[~hidden]
    return replace(found, observed=observed)


def check_in_words(check: Check) -> Check:
    if isinstance(check, SetInfluence):
        return replace(check, named=False)
    if isinstance(check, Separation) and is_small(check.counts.loc[list(check.sparse)].to_numpy().sum()):
        return replace(check, sparse=())
    if isinstance(check, Missing) and is_small(check.lost):
        return replace(check, shares=check.shares.drop("lost"), score_test=None)
    return check


def check_to_draw(check: Check, disclosure: Disclosure) -> Check | None:
    """None for one whose picture and table show rows or small groups, or are not known here."""
    match check:
        case Events() | Collinearity() | Proportional():
            return check
        case Linearity():
            return replace(check, shapes=tuple(_shape(one, disclosure) for one in check.shapes))
        case Interactions():
            return replace(check, pictures=tuple(_grid(one, disclosure) for one in check.pictures))
        case Residuals():
            fits = (replace(one, bins=one.bins[one.bins.rows >= LEAST_GROUP]) for one in check.fits)
            return replace(check, fits=tuple(fits))
        case Separation() if not any_small(check.counts.sum(axis=1)):
            return check
        case Missing() if not is_small(check.lost):
            return check
    return None


def _shape(shape: Shape, disclosure: Disclosure) -> Shape:
    """The whole curve would end at the lowest and the highest value."""
    points = shape.points[shape.points.rows >= LEAST_GROUP]
    if points.x.dtype == float:
        points = points.assign(x=disclosure.rounding(shape.column).to_draw(points.x.to_numpy()))
    return replace(
        shape, points=points, curve=shape.curve[shape.curve.x.between(points.x.min(), points.x.max())]
    )


def _grid(grid: RateGrid, disclosure: Disclosure) -> RateGrid:
    def rounded(grouping: Grouping) -> Grouping:
        def end(value: float) -> float:
            rounding = disclosure.rounding(grouping.column)
            return dict(zip(rounding.extremes, rounding.range, strict=True)).get(value, rounding.near(value))

        groups = [one if isinstance(one, str) else (end(one[0]), end(one[1])) for one in grouping.groups]
        return replace(grouping, groups=groups)

    rates = grid.rates[grid.rates.rows >= LEAST_GROUP]
    return replace(grid, across=rounded(grid.across), lines=rounded(grid.lines), rates=rates)
