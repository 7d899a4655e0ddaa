"""The table that a journal asks for: counts, then crude and adjusted odds ratios."""

import math
from collections.abc import Iterator, Sequence

from ...errors import named
from ...infer.changes import Pair
from ...infer.crude import ClassCounts, CrudeAndAdjusted
from ...infer.ratios import Ratio
from ...model.fitted import Model
from ..names import class_levels, with_unit
from ..numbers import count, interval_name, percent
from ..sheet import LIMITS, Cell, Heading, Sheet, figure
from ..significance import p_cell
from .contrast_names import measure_name, measure_text, on_scale, pair_label, setting_label, value_label
from .effect_sheets import note, ratio_cells, ratio_remarks


def crude_sheet(model: Model, found: Sequence[CrudeAndAdjusted]) -> Sheet:
    has_ratios = model.method.has_odds_ratios
    measure = (
        f"{'OR' if has_ratios else measure_name(model).lower()} ({interval_name(model.spec.confidence)})"
    )
    classes = ["Events"] if model.method.single_score else class_levels(model)
    headings = [
        Heading("Predictor"),
        Heading("n"),
        *(Heading(name, parts=("n", "share")) for name in classes),
        Heading(f"Crude {measure}", "crude_ratio", ("estimate", *LIMITS)),
        Heading("Crude p", "p"),
        Heading(f"Adjusted {measure}", "adjusted_ratio", ("estimate", *LIMITS)),
        Heading("Adjusted p", "p"),
    ]
    rows = [row for entry in found for row in _rows(model, entry)]
    title = f"Crude and adjusted {'odds ratios' if has_ratios else 'differences'}"
    return Sheet(title, headings, rows, note(model, *_remarks(model, found)))


def _rows(model: Model, entry: CrudeAndAdjusted) -> Iterator[list[Cell]]:
    predictor = entry.adjusted.predictor
    name = with_unit(model.naming, predictor.name)
    blank = [Cell()] * (2 if model.method.single_score else 1 + len(model.cases.classes))
    pairs = list(dict.fromkeys(row.pair for row in entry.crude.rows))
    if predictor.levels:
        base = str(pairs[0].base) if pairs else predictor.levels[0]
        null = on_scale(model, 0)
        reference = [Cell(f"{null:g} (reference)", (null,), quiet=True), Cell()]
        yield [
            Cell(f"{name}: {value_label(predictor, base)}"),
            *_counts(model, entry.tallies[base]),
            *reference * 2,
        ]
    for pair in pairs:
        if predictor.levels:
            label, counts = value_label(predictor, pair.value), _counts(model, entry.tallies[str(pair.value)])
        else:
            label = pair_label(predictor, pair)
            counts = _counts(model, entry.tallies[""]) if pair == pairs[0] else blank
        lines = _lines(entry, pair)
        yield [Cell(f"{name}: {label}"), *counts, *lines.pop("", [Cell()] * 4)]
        yield from ([Cell(f"↳ {where}", quiet=True), *blank, *cells] for where, cells in lines.items())


def _lines(entry: CrudeAndAdjusted, pair: Pair) -> dict[str, list[Cell]]:
    """By where each holds. Under an interaction the crude and adjusted figures part company."""
    lines: dict[str, list[Cell]] = {}
    for at, ratios in ((0, entry.crude), (2, entry.adjusted)):
        for row in ratios.rows:
            if row.pair == pair:
                where = setting_label(ratios.predictor, row.setting, row.outcome)
                lines.setdefault(where, [Cell()] * 4)[at : at + 2] = _figures(
                    entry.adjusted.predictor.model, row
                )
    return lines


def _counts(model: Model, tally: ClassCounts) -> list[Cell]:
    shown = slice(1 if model.method.single_score else 0, None)
    pairs = zip(tally.individuals[shown].tolist(), tally.shares[shown].tolist(), strict=True)
    cells = (Cell(f"{count(many)} ({percent(share)})", (many, share)) for many, share in pairs)
    return [figure(int(tally.individuals.sum()), count), *cells]


def _figures(model: Model, row: Ratio) -> list[Cell]:
    estimate, limits, _ = ratio_cells(model, row)
    text = measure_text(model, math.nan) if math.isnan(row.estimate) else f"{estimate.text} ({limits.text})"
    return [Cell(text, estimate.values + limits.values), p_cell(model, row.p)]


def _remarks(model: Model, found: Sequence[CrudeAndAdjusted]) -> Iterator[str]:
    yield (
        "Crude: each predictor alone. Adjusted: for all the other terms. Both are from the same "
        f"{model.cases.counted(model.n)}."
    )
    if model.spec.sample_design.has_sampling_weights:
        yield "Counts are unweighted, and percentages weighted."
    adjusted = next((entry.adjusted.description for entry in found if entry.adjusted.description), "")
    others: dict[str, list[str]] = {}
    for entry in found:
        if entry.crude.description not in (adjusted, ""):
            label = f"{entry.crude.predictor.model.method.label} models. {entry.crude.description}"
            others.setdefault(label, []).append(entry.crude.predictor.name)
    if adjusted:
        yield f"{model.method.label} {'adjusted model' if others else 'models'}. {adjusted}."
    yield from (f"Crude figures of {named(names)}: {label}." for label, names in others.items())
    yield from ratio_remarks(model, [entry.adjusted for entry in found])
