"""Tests of whole terms, marginal effects, and odds ratios between chosen values, as tables."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from ...design.terms import term_label
from ...errors import listed, named
from ...infer.changes import Pair
from ...infer.marginal_effects import Margin
from ...infer.ratios import Ratio, Ratios
from ...infer.terms import TermTests
from ...model.fitted import Model
from ...model.uncertainty.significance import uses_wald
from ..model.group_variation import bartlett_note
from ..names import option_notes, outcome_note
from ..numbers import count, fixed, interval_name, number
from ..scored_on import prevalence_text
from ..sheet import LIMITS, Cell, Heading, Sheet, figure, named_heading, span
from ..significance import legend_of, p_cell
from .contrast_names import measure_name, measure_text, on_scale, pair_label, setting_label


def note(model: Model, *sentences: str, stars: bool = True) -> str:
    legend = f"{legend_of(model)}." if stars and legend_of(model) else ""
    return " ".join(filter(None, [outcome_note(model), *sentences, legend, *option_notes(model)]))


def averaged_over(model: Model) -> str:
    prevalence = model.spec.prevalence
    reweighted = "" if prevalence is None else f", weighted to a prevalence of {prevalence_text(prevalence)}"
    return f"averaged over the {model.cases.role} rows{reweighted}"


def terms_sheet(found: TermTests) -> Sheet:
    model, tests = found.model, found.tests
    headings = [
        Heading("Term", "term_test"),
        Heading("F" if found.is_f else "χ²", "statistic"),
        named_heading("df"),
        named_heading("p"),
    ]
    rows = [
        [
            Cell(term_label(term, model.naming)),
            figure(test.statistic, fixed),
            figure(test.df, count),
            p_cell(model, test.p),
        ]
        for term, test in tests.items()
    ]
    if found.wald and not (uses_wald(model) or model.method.penalised):
        headings += [named_heading("wald"), Heading("Wald p", "p")]
        for row, test in zip(rows, found.wald.values(), strict=True):
            row += [figure(test.statistic, fixed), p_cell(model, test.p)]
    aliased = [term_label(term, model.naming) for term, test in tests.items() if not test.df]
    starved = [
        term_label(term, model.naming) for term, test in tests.items() if test.df and math.isnan(test.p)
    ]
    remark = note(
        model,
        f"{found.name} tests{' with robust errors' * model.robust}{_denominator(found)}, Type II: each term "
        "is tested after all the others but its own interactions." + bartlett_note(model),
        f"The other terms already hold all that is in {named(aliased)}." if aliased else "",
        f"There are too few clusters or rows to test {named(starved)}." if starved else "",
    )
    return Sheet("Tests of whole terms", headings, rows, remark)


def _denominator(found: TermTests) -> str:
    model, estimate = found.model, found.model.estimate
    if model.is_pooled:
        return " (D1, which pools the imputations)"
    if estimate.hotelling:
        kind = "the cluster jackknife, and Hotelling's" if estimate.jackknife else "a survey's adjusted Wald"
        less = "less those of the term and its interactions"
        return f" ({kind} F with {estimate.df + 1:,.0f} df in the denominator, {less})"
    return f" ({estimate.df:,.0f} df in the denominator)" * (found.is_f and model.robust)


def margin_label(margin: Margin, unit: float | None = None) -> str:
    predictor, unit = margin.predictor, margin.unit if unit is None else unit
    if margin.level:
        return f"{predictor.label}: {pair_label(predictor, Pair(predictor.levels[0], margin.level))}"
    return f"{predictor.label}: {pair_label(predictor, Pair(0.0, unit, 'unit', unit))}"


def margins_sheet(model: Model, margins: Sequence[Margin]) -> Sheet:
    headings = [Heading("Predictor"), Heading("Percentage points", "marginal_effect")]
    if not model.why_no_errors:
        interval = Heading(interval_name(model.spec.confidence), "interval", LIMITS)
        headings += [named_heading("se"), interval, named_heading("p")]
    show = partial(number, digits=3)
    rows: list[list[Cell]] = []
    for outcome in dict.fromkeys(margin.outcome for margin in margins):
        rows += [[Cell(model.naming.equals(model.spec.outcome, outcome))]] if outcome else []
        rows += [
            [
                Cell(margin_label(m)),
                figure(100 * m.unit * m.estimate, show, strong=True),
                figure(100 * m.unit * m.se, show),
                span(100 * m.unit * m.low, 100 * m.unit * m.high, show),
                p_cell(model, m.p),
            ][: len(headings)]
            for m in margins
            if m.outcome == outcome
        ]
    target = "the event" if model.method.single_score else "each class"
    undefined = dict.fromkeys(margin_label(m) for m in margins if math.isnan(m.estimate))
    starved = dict.fromkeys(
        margin_label(m) for m in margins if math.isnan(m.p) and not math.isnan(m.estimate)
    )
    remark = note(
        model,
        f"Change in the probability of {target}, {averaged_over(model)}.",
        model.why_no_errors
        or f"Delta-method intervals and tests{', from robust errors' if model.robust else ''}.",
        f"There are too few clusters to test {named(starved)}."
        if starved and model.estimate.jackknife
        else "",
        f"No average exists for {named(undefined)}: a coefficient that it needs is aliased, or its "
        "transform has no slope at 0."
        if undefined
        else "",
    )
    return Sheet("Average marginal effects", headings, rows, remark)


def ratio_cells(model: Model, row: Ratio) -> list[Cell]:
    """The figure, its interval and its p-value."""
    show = partial(measure_text, model)
    estimate, low, high = (on_scale(model, value) for value in (row.estimate, row.low, row.high))
    return [figure(estimate, show, strong=True), span(low, high, show), p_cell(model, row.p)]


def ratio_remarks(model: Model, found: Sequence[Ratios]) -> Iterator[str]:
    if not model.method.has_odds_ratios:
        yield model.method.sentence("has no odds ratios, so these are differences")
    if model.method.ordered:
        yield "The odds are those of a higher class."
    if outside := [ratios.predictor.name for ratios in found if ratios.extrapolated]:
        yield f"Some values chosen for {named(outside)} lie outside the rows fitted, so are extrapolated."
    if unknown := [r.predictor.name for r in found if any(math.isnan(row.estimate) for row in r.rows)]:
        yield f"A dash marks a comparison of {named(unknown)} that the rows cannot tell: it is aliased."


def pairwise_sheet(model: Model, found: Sequence[Ratios]) -> Sheet:
    holm = "The p-values have Holm's adjustment within each predictor; the intervals have none."
    sheet = ratios_sheet(model, found, holm * model.has_errors)
    headings = [named_heading("holm_p") if one.help == "p" else one for one in sheet.headings]
    return replace(sheet, title="Every pair of levels", headings=headings)


def ratios_sheet(model: Model, found: Sequence[Ratios], *remarks: str) -> Sheet:
    held = any(row.setting or row.outcome for ratios in found for row in ratios.rows)
    figures = [Heading(measure_name(model), "chosen_ratio")]
    if not model.why_no_errors:
        figures += [Heading(interval_name(model.spec.confidence), "interval", LIMITS), named_heading("p")]
    rows = [
        [
            Cell(f"{ratios.predictor.label}: {pair_label(ratios.predictor, row.pair)}"),
            *([Cell(setting_label(ratios.predictor, row.setting, row.outcome))] if held else []),
            *ratio_cells(model, row)[: len(figures)],
        ]
        for ratios in found
        for row in ratios.rows
    ]
    described = listed(dict.fromkeys(ratios.description for ratios in found if ratios.description))
    remark = note(
        model,
        model.why_no_errors or (described and f"{described}."),
        *remarks,
        *ratio_remarks(model, found),
    )
    headings = [
        Heading("Comparison"),
        *([Heading("Where", "held_at", is_text=True)] if held else []),
        *figures,
    ]
    title = "Odds ratios" if model.method.has_odds_ratios else "Differences"
    return Sheet(f"{title} between chosen values", headings, rows, remark)
