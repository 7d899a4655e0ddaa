"""Adjusted probabilities, risk ratios and risk differences, as sentences and tables."""

import math
from collections.abc import Iterator, Sequence

from ...errors import named, quoted
from ...infer.by_group import ByGroup, Line, Risk, lines_of
from ...infer.changes import Setting
from ...infer.predictor import Predictor, Value
from ...infer.probabilities import AdjustedProbability, Contrast, change_difference, risk_difference
from ...model.fitted import Model
from ..names import target_name
from ..numbers import fixed, interval_name, number, percent, ratio
from ..sheet import LIMITS, Cell, Format, Heading, Sheet, figure, named_heading, span
from ..significance import p_cell
from .contrast_names import pair_label, value_label
from .effect_sheets import averaged_over, note

_NO_DIFFERENCE = " The data cannot rule out no difference."
_TOO_COLLINEAR = " Other predictors follow this one so closely that these figures could be far off."


def at_value(predictor: Predictor, value: Value) -> str:
    return f"{predictor.label} = {value_label(predictor, value)}"


def where_label(found: ByGroup, setting: Setting) -> str:
    held = zip(found.by, setting, strict=True)
    return ", ".join(at_value(other, value) for other, (_, value) in held)


def line_label(found: ByGroup, line: Line) -> str:
    setting, outcome = line
    parts = [outcome and target_name(found.predictor.model, outcome), where_label(found, setting)]
    return ", ".join(filter(None, parts))


def risk_label(found: ByGroup, risk: Risk) -> str:
    return f"{found.predictor.label}: {pair_label(found.predictor, risk.pair)}"


def points(difference: float) -> str:
    """In percentage points."""
    return number(difference, 2) if 0 < abs(difference) < 0.1 else fixed(difference, 1)


def in_points(difference: Contrast) -> Contrast:
    return Contrast(100 * difference.estimate, 100 * difference.low, 100 * difference.high, difference.p)


def widest_change(found: ByGroup) -> tuple[AdjustedProbability, AdjustedProbability] | None:
    """The two values of one line whose probabilities differ most, the earlier level or lower number first."""
    known = [row for row in found.rows if not math.isnan(row.estimate)]
    ends = [
        (min(rows, key=lambda row: row.estimate), max(reversed(rows), key=lambda row: row.estimate))
        for rows in lines_of(known).values()
        if len(rows) > 1
    ]
    if not ends:
        return None
    widest = max(ends, key=lambda pair: pair[1].estimate - pair[0].estimate)
    first, second = sorted(
        widest, key=known.index if found.predictor.levels else lambda row: float(row.value)
    )
    return first, second


def probabilities_verdict(found: ByGroup) -> str:
    predictor, model = found.predictor, found.predictor.model
    if (ends := widest_change(found)) is None:
        return f"These rows cannot tell how the probability differs with {quoted(predictor.name)}."
    first, second = ends
    target = f"probability of {target_name(model, first.outcome)}"
    start, end = at_value(predictor, first.value), value_label(predictor, second.value)
    changes = [
        (at[first.value], at[second.value])
        for (_, outcome), rows in lines_of(found.rows).items()
        if outcome == first.outcome
        if (at := {row.value: row for row in rows})
        if not math.isnan(at[first.value].estimate + at[second.value].estimate)
    ]
    if len(changes) == 1:
        difference = risk_difference(model, first, second)
        where = f"Where {where_label(found, first.setting)}, the" if first.setting else "The"
        return (
            f"{where} {target} is {percent(first.estimate)} with {start}, and "
            f"{percent(second.estimate)} with {at_value(predictor, second.value)}."
            + _NO_DIFFERENCE * (difference.low <= 0 <= difference.high)
            + _TOO_COLLINEAR * first.is_too_collinear
        )
    changes.sort(key=lambda pair: pair[0].estimate - pair[1].estimate)
    upper, lower = changes[0], changes[-1]
    joint = "and" if _verb(*upper) == _verb(*lower) else "but"
    gap = change_difference(model, upper, lower)
    # Without an interaction the lines are parallel by assumption, so their gap tests nothing.
    interacts = {other.name for other in predictor.modifiers} & {other.name for other in found.by}
    return (
        f"From {start} to {end}, the {target} {_move(found, *upper)}, "
        f"{joint} {_move(found, *lower)}."
        + " The data cannot rule out the same change in both, in percentage points."
        * bool(interacts and gap.low <= 0 <= gap.high)
        + _TOO_COLLINEAR * first.is_too_collinear
    )


def _verb(first: AdjustedProbability, second: AdjustedProbability) -> str:
    if percent(first.estimate) == percent(second.estimate):
        return "stays"
    return "rises" if second.estimate > first.estimate else "falls"


def _move(found: ByGroup, first: AdjustedProbability, second: AdjustedProbability) -> str:
    verb, start = _verb(first, second), percent(first.estimate)
    how = f"at {start}" if verb == "stays" else f"from {start} to {percent(second.estimate)}"
    return f"{verb} {how} where {where_label(found, first.setting)}"


def risks_verdict(groups: Sequence[ByGroup], measure: str) -> str:
    """Quotes the largest difference, of those that collinearity leaves sound if there are any."""
    known = [(one, risk) for one in groups for risk in one.risks if not math.isnan(risk.difference.estimate)]
    if not known:
        return "These rows cannot tell how the probability differs."
    sound = [pair for pair in known if not pair[1].base.is_too_collinear]
    found, risk = max(sound or known, key=lambda pair: abs(pair[1].difference.estimate))
    predictor, change = found.predictor, risk.difference
    direction = "higher" if change.estimate > 0 else "lower"
    size, joint = f"{points(abs(100 * change.estimate))} percentage points {direction}", "than"
    if abs(change.estimate) < 1e-12:
        size, joint = "the same", "as"
    elif measure != "difference" and not math.isnan(risk.ratio.estimate):
        size, joint, change = f"{ratio(risk.ratio.estimate)} times as high", "as", risk.ratio
    where = f"Where {where_label(found, risk.base.setting)}, the" if found.by else "The"
    base, other = (at_value(predictor, row.value) for row in (risk.base, risk.other))
    return (
        f"{where} probability of {target_name(predictor.model, risk.base.outcome)} is {size} with {other} "
        f"({percent(risk.other.estimate)}) {joint} with {base} ({percent(risk.base.estimate)})."
        + _NO_DIFFERENCE * (change.low <= (change is risk.ratio) <= change.high)
        + _TOO_COLLINEAR * risk.base.is_too_collinear
    )


def probabilities_sheet(model: Model, groups: Sequence[ByGroup]) -> Sheet:
    headings = [named_heading("adjusted_probability")]
    if model.has_errors:
        headings.append(_interval_heading(model))
    rows = [
        (
            at_value(found.predictor, row.value),
            _subheading(found, line),
            [figure(row.estimate, percent, strong=True), span(row.low, row.high, percent)][: len(headings)],
        )
        for found in groups
        for line, along in lines_of(found.rows).items()
        for row in (along if found.predictor.levels else sorted(along, key=lambda row: row.value))
    ]
    scale = ", on the log-odds scale" * model.method.scale.bounded
    remark = note(model, *_remarks(model, groups, f"Delta-method intervals{scale}"), stars=False)
    return _sheet("Adjusted probabilities", "With every row at", headings, rows, remark)


def risks_sheet(model: Model, groups: Sequence[ByGroup], measure: str) -> Sheet:
    """With both measures, the p-value is the ratio's."""
    shows: dict[str, Format] = {"difference": points, "ratio": ratio}
    measures, headings = [measure] if measure else list(shows), []
    for name in measures:
        headings.append(named_heading(f"risk_{name}"))
        if model.has_errors:
            headings.append(_interval_heading(model, "" if measure else f" of the {name}"))

    def cells(risk: Risk) -> Iterator[Cell]:
        for name in measures:
            found = risk.ratio if name == "ratio" else in_points(risk.difference)
            yield figure(found.estimate, shows[name], strong=True)
            if model.has_errors:
                yield span(found.low, found.high, shows[name])
        if model.has_errors:
            yield p_cell(model, found.p)

    rows = [
        (risk_label(one, risk), _subheading(one, risk.line), list(cells(risk)))
        for one in groups
        for risk in one.risks
    ]
    intervals = "Delta-method intervals and tests" + ", on the log scale for a ratio" * ("ratio" in measures)
    remark = note(
        model,
        *_remarks(model, groups, intervals),
        "The p-value is the ratio's." if model.has_errors and not measure else "",
    )
    title = f"Adjusted risk {' and '.join(f'{name}s' for name in measures)}"
    return _sheet(title, "Comparison", headings + [named_heading("p")] * model.has_errors, rows, remark)


def _subheading(found: ByGroup, line: Line) -> str:
    setting, outcome = line
    where = where_label(found, setting)
    if not outcome:
        return where and f"Where {where}"
    return f"Probability of {target_name(found.predictor.model, outcome)}{where and f', where {where}'}"


def _interval_heading(model: Model, of: str = "") -> Heading:
    return Heading(interval_name(model.spec.confidence) + of, "interval", LIMITS)


def _sheet(
    title: str, first: str, headings: list[Heading], rows: list[tuple[str, str, list[Cell]]], remark: str
) -> Sheet:
    """Each row is a name, the line that it is on, and its figures. A line becomes a subheading."""
    body: list[list[Cell]] = []
    previous = ""
    for name, line, cells in rows:
        if line != previous:
            body.append([Cell(line or "Overall")])
        body.append([Cell(name), *cells])
        previous = line
    return Sheet(title, [Heading(first), *headings], body, remark)


def _remarks(model: Model, groups: Sequence[ByGroup], intervals: str) -> Iterator[str]:
    yield f"Probabilities are {averaged_over(model)}, with the other predictors as they are."
    yield model.why_no_errors or f"{intervals}{', from robust errors' * model.robust}."
    if model.spec.prevalence is None and not model.cases.sample_design.has_sampling_weights:
        yield "If rows were sampled by outcome, as in a case-control study, these need the real prevalence."
    if outside := dict.fromkeys(name for found in groups for name in found.extrapolated):
        yield f"Some values of {named(outside)} lie outside the rows fitted, so are extrapolated."
    if any(found.withheld for found in groups):
        yield "A group of fewer than five is left blank."
    elif any(math.isnan(row.estimate) for found in groups for row in found.rows):
        yield "A dash marks what the rows cannot tell, such as a combination that none of them has."
    if close := [one.predictor.name for one in groups if any(row.is_too_collinear for row in one.rows)]:
        yield (
            f"Other predictors follow {named(dict.fromkeys(close))} too closely for an interval to hold. "
            "Keep one of those that repeat each other."
        )
    rows = (row for found in groups for row in found.rows if not row.is_too_collinear)
    if model.has_errors and any(math.isnan(row.se) and not math.isnan(row.estimate) for row in rows):
        yield "There are too few clusters for some of the intervals."
