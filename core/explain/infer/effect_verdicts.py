"""The sentence that opens each table of effects."""

import math
from collections.abc import Sequence

from ...design.terms import term_label
from ...errors import named, quoted
from ...infer.crude import CrudeAndAdjusted
from ...infer.marginal_effects import Margin
from ...infer.ratios import Ratios
from ...infer.terms import TermTests
from ...model.fitted import Model
from ..model.effects import doubt
from ..names import target_name
from ..numbers import interval_name, number, plain
from .contrast_names import measure_text, on_scale, ratio_label, value_label

_CONFOUNDED = math.log(1.1)  # the customary change in an odds ratio


def ratios_verdict(ratios: Ratios) -> str:
    predictor, model = ratios.predictor, ratios.predictor.model
    known = [row for row in ratios.rows if not math.isnan(row.estimate)]
    if not known:
        return f"These rows cannot tell the effect of {quoted(predictor.name)}."
    measure = "odds ratio" if model.method.has_odds_ratios else "difference"
    units = f" {model.method.scale.unit}".rstrip()

    def shown(value: float) -> str:
        return measure_text(model, on_scale(model, value))

    if len(known) == 1:
        (row,) = known
        limits = f" ({interval_name(model.spec.confidence)} {shown(row.low)} to {shown(row.high)})"
        found = f"{shown(row.estimate)}{units}{'' if model.why_no_errors or math.isnan(row.low) else limits}"
        return f"The {measure} for {quoted(ratio_label(predictor, row))} is {found}."
    ends = (pick(known, key=lambda row: row.estimate) for pick in (min, max))
    low, high = (f"{shown(row.estimate)}{units} ({ratio_label(predictor, row, False)})" for row in ends)
    return f"The {measure} for {quoted(predictor.name)} runs from {low} to {high}."


def crude_verdict(model: Model, found: Sequence[CrudeAndAdjusted]) -> str:
    if len(found) == 1:
        return "With one predictor there is nothing to adjust for, so crude and adjusted are the same."
    if not model.method.has_odds_ratios:
        return "Each predictor alone, and adjusted for the others."
    moved = [entry.crude.predictor.name for entry in found if _largest_shift(entry) > _CONFOUNDED]
    numbers = any(not math.isnan(row.pair.unit) for entry in found for row in entry.crude.rows)
    by = "by more than 10%" + (" (taking numbers per standard deviation)" if numbers else "")
    return f"Adjusting moves {f'an odds ratio of {named(moved)}' if moved else 'no odds ratio'} {by}."


def _largest_shift(entry: CrudeAndAdjusted) -> float:
    """Slopes are taken per SD, since a small enough unit would hide any shift."""
    crude = {(row.pair, row.outcome): row.estimate for row in entry.crude.rows}
    shifts = (
        abs(row.estimate - crude[row.pair, row.outcome])
        * (1 if math.isnan(row.pair.unit) else entry.crude.predictor.sd / abs(row.pair.unit))
        for row in entry.adjusted.rows
    )
    return max((shift for shift in shifts if not math.isnan(shift)), default=0.0)


def margins_verdict(model: Model, margins: Sequence[Margin]) -> str:
    known = [margin for margin in margins if not math.isnan(margin.estimate)]
    if not known:
        return "No average effect exists for this model."
    if not (known := [margin for margin in known if margin.estimate]):
        return "No predictor moves this model's probability."
    # Sizes in different units cannot be ranked, so the example is the surest effect.
    one = known[0] if model.why_no_errors else min(known, key=lambda margin: margin.p)
    target = target_name(model, one.outcome)
    name = one.predictor.label
    change = f"each rise of {plain(one.unit)}{' day' if one.predictor.is_date else ''} in {name}"
    if one.level:
        level, base = (value_label(one.predictor, value) for value in (one.level, one.predictor.levels[0]))
        change = f"{name} = {level} rather than {base}"
    points = 100 * one.unit * one.estimate
    return (
        f"On average, the probability of {target} is "
        f"{number(abs(points), 3)} percentage points {'higher' if points > 0 else 'lower'} with {change}."
        f"{doubt(one.low, one.high)}"
    )


def terms_verdict(found: TermTests) -> str:
    if found.model.spec.searched:
        return (
            "A search chose these terms for their small p-values, so the tests cannot show that they matter."
        )
    if found.model.spec.tuned:
        return f"{found.model.spec.tuned}, so these tests are only a rough guide."
    level = round(1 - found.model.spec.confidence, 12)
    clear = [term_label(term, found.model.naming) for term, test in found.tests.items() if test.p < level]
    tested = [not math.isnan(test.p) for test in found.tests.values()]
    if not any(tested):
        return "No term can be tested."
    if not clear:
        return f"No term {'' if all(tested) else 'that can be tested '}adds to the others at p < {level:g}."
    return f"{named(clear)} {'adds' if len(clear) == 1 else 'each add'} to the other terms at p < {level:g}."
