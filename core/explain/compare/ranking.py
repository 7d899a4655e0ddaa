"""The ranking's labels and its table."""

import math
from collections.abc import Callable, Iterable, Mapping

from ...design.coding import Factor, has_dummies
from ...design.terms import term_label
from ...infer.comparable import Roundings, comparable_values, readable
from ...infer.predictor import Predictor, Value, predictors_of
from ...infer.ranking import ComparableStep, Ranked, RankedRatios, TermRanking
from ...infer.ratios import Ratio
from ...model.fitted import Model
from ...table.naming import Naming
from ..infer.contrast_names import measure_name, measure_text, on_scale, value_label
from ..names import level_words
from ..numbers import fixed, interval_name
from ..sheet import LIMITS, Cell, Heading, Sheet, figure, named_heading, span
from ..significance import p_cell

STEPS_NOTE = "Each number is compared at a high and a low value, usually its quartiles."


def rounding_note(model: Model, roundings: Roundings, columns: Iterable[str] | None = None) -> str:
    """To follow a note on the steps, where a report without rows compares other values than a page does."""
    if roundings is None:
        return ""
    predictors = predictors_of(model)
    drawn = (predictors[name] for name in (predictors if columns is None else columns))
    moved = any(
        readable(comparable_values(one, roundings)) != readable(comparable_values(one))
        for one in drawn
        if not one.levels
    )
    return " The values are rounded here, so that none is an individual's own." * moved


def step_label(
    predictor: Predictor,
    base: Value,
    value: Value,
    cut: Callable[[str], str] = str,
    naming: Naming | None = None,
) -> str:
    """Such as "140 vs 99". `cut` shortens each of the user's words on its own, so that the "vs" stays."""
    low, high = (cut(value_label(predictor, one, naming)) for one in readable([base, value]))
    return f"{high} vs {low}"


def comparison_label(step: ComparableStep, row: Ratio, cut: Callable[[str], str] = str) -> str:
    """With the modifier's value and, in a multinomial model, the class."""
    parts = [step_label(step.predictor, row.pair.base, row.pair.value, cut)]
    if modifier := step.modifier:
        shown = dict(zip(step.at, readable(step.at), strict=True))[dict(row.setting)[modifier.name]]
        parts.append(f"at {cut(modifier.label)} {cut(value_label(modifier, shown))}")
    return ", ".join(
        [*parts, *([f"for {cut(level_words(step.predictor.model, row.outcome))}"] if row.outcome else [])]
    )


def steps_note(model: Model, rounding: str = "") -> str:
    """Empty for a model of categories alone."""
    return (STEPS_NOTE + rounding) * any(not has_dummies(one) for one in model.design.codings.values())


def ranking_note(model: Model, ranking: TermRanking, rounding: str = "") -> str:
    order = "Strongest evidence first." if ranking.test_name else "Largest change first."
    several = any(isinstance(one, Factor) and len(one.levels) > 2 for one in model.design.codings.values())
    levels = " A category is compared at its two most different common levels." * several
    steps = f" {steps_note(model, rounding)}".rstrip()
    return f"{order}{steps}{levels}" + " Odds ratios are within a group." * bool(model.estimate.intercepts)


def ranked_label(one: Ranked, naming: Naming) -> str:
    return " + ".join(term_label(term, naming) for term in one.terms)


def ranking_sheet(
    model: Model, ranking: TermRanking, ratios: Mapping[str, RankedRatios], rounding: str = ""
) -> Sheet:
    tested = bool(ranking.test_name) and not model.spec.tuned
    headings = [Heading("Term"), Heading("Rank")]
    headings += [Heading("χ² − df")] * bool(ranking.test_name) + [named_heading("p")] * tested
    lead = len(headings)
    headings += [Heading("Comparison", is_text=True), Heading(measure_name(model))]
    headings += [Heading(interval_name(model.spec.confidence), "interval", LIMITS)] * model.has_errors
    rows = []
    ranked = [one for one in ranking.ranked if len(one.columns) > 1 or one.columns[0] in ratios]
    for rank, one in enumerate(ranked, 1):
        first = [Cell(ranked_label(one, model.naming)), Cell(str(rank), (rank,))]
        if one.test:
            first += [figure(one.score, fixed), p_cell(model, one.test.p)]
        own = ratios[one.columns[0]] if len(one.columns) == 1 else None
        figures = [_cells(model, own.step, row) for row in own.shown] if own else []
        for at, cells in enumerate(figures or [[Cell()] * 3]):
            rows.append([*([Cell()] * lead if at else first[:lead]), *cells][: len(headings)])
    test = f" {ranking.test_name} tests of whole terms." * bool(ranking.test_name)
    rest = len(ranking.ranked) - len(ranked)
    unlisted = f" The penalty leaves out {rest:,} more." * bool(rest)
    return Sheet(
        "Predictors ranked", headings, rows, ranking_note(model, ranking, rounding) + test + unlisted
    )


def _cells(model: Model, step: ComparableStep, row: Ratio) -> list[Cell]:
    def text(value: float) -> str:
        return measure_text(model, value)

    estimate, low, high = (on_scale(model, value) for value in (row.estimate, row.low, row.high))
    limits = Cell() if math.isnan(low) else span(low, high, text)
    return [Cell(comparison_label(step, row)), figure(estimate, text), limits]
