"""The tables that put models side by side."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping

import numpy as np

from ...compare.comparison import ComparedModel, Comparison
from ...compare.nesting import ChiSquare, nested_pairs, r2_key, term_blocks
from ...design.terms import term_label
from ...errors import listed
from ...evaluate.assessment import ROW_SETS
from ...evaluate.classes import class_scores
from ...model.fitted import Model
from ...model.parameters import Parameter
from ..attribution import attributed
from ..glossary import GLOSSARY
from ..intervals import allowing_for_groups, f_note, penalty_note
from ..model.effects import MOST_ZEROS_LISTED, interacting_curves
from ..model.group_variation import bartlett_note
from ..model.model_sheets import R2_KEYS, likelihood_note
from ..names import option_notes, outcome_note, parameter_label
from ..numbers import (
    STAR_LEVELS,
    UNDEFINED,
    count,
    cutoff_text,
    fixed,
    interval_name,
    number,
    p_value,
    proportion,
    ratio,
)
from ..scored_on import models_note
from ..sheet import LIMITS, Cell, Format, Heading, Sheet, figure, named_cell, named_heading, span
from ..significance import legend_of, stars_of

DELONG_NEEDS = (
    "The test needs two models of the same rows, weights and groups; "
    "for nested models, it also needs a test set."
)

_FORMATS: dict[str, Format] = dict.fromkeys(("aic", "delta_aic", "bic", "log_likelihood"), fixed)
_BEST_BY = {"aic": "delta_aic", "delta_aic": "delta_aic", "akaike_weight": "delta_aic", "bic": "delta_bic"}
# Two for a likelihood, and two for least squares.
_USUAL_R2 = ("r2_mcfadden", "r2_nagelkerke", "r2_marginal", "r2", "r2_adjusted")
_SCORED_BY = ("auc", "mean_auc", "accuracy", "baseline_accuracy")

Models = tuple[ComparedModel, ...]


def summary_sheet(comparison: Comparison, cutoff: float, colours: Mapping[str, int]) -> Sheet:
    """A column a model: what most people choose by, scored on the rows least used in fitting."""
    entries, scored = comparison.entries, _scored(comparison.entries, cutoff)
    methods = [entry.model.method.label for entry in entries]
    fairest = {
        next((rows for rows in ("test", "cross_validated") if rows in sets), "train")
        for sets in scored
        if sets
    }
    rows = [
        *_fit_rows(comparison, ("aic", "delta_aic", "bic", *_USUAL_R2)),
        *_scored_rows(scored, _SCORED_BY, fairest, _role(entries)),
        [named_cell("n"), *(figure(entry.model.n, count) for entry in entries)],
        *[[Cell("Method"), *(Cell(label, quiet=True) for label in methods)]] * (len(set(methods)) > 1),
    ]
    notes = [
        f"The fit and R² are of the {_role(entries)} rows.",
        *_scoring_notes(entries, cutoff, "Accuracies"),
        *_attributed(entries, lambda model: [likelihood_note(model)]),
    ]
    return Sheet("Models side by side", _headings(entries, colours), rows, _joined(notes))


def further_sheet(comparison: Comparison, cutoff: float, colours: Mapping[str, int]) -> Sheet:
    """The rarer measures of fit, and classification on every set of rows."""
    entries = comparison.entries
    rarer = ("log_likelihood", "akaike_weight", *(key for key in R2_KEYS if key not in _USUAL_R2))
    fit = _fit_rows(comparison, rarer)
    scored = _scored_rows(_scored(entries, cutoff), (*_SCORED_BY, "log_loss"), ROW_SETS, _role(entries))
    rows = [
        *[[Cell(f"Fit on {_role(entries)} rows")]] * bool(fit),
        *fit,
        *[[Cell("Classification")]] * bool(scored),
        *scored,
    ]
    note = _joined(_scoring_notes(entries, cutoff, "Accuracy and log loss"))
    return Sheet("More measures of each model", _headings(entries, colours), rows, note)


def journal_sheet(
    comparison: Comparison,
    colours: Mapping[str, int],
    star_levels: tuple[float, ...] = STAR_LEVELS["R"],
    odds_ratios: bool = False,
) -> Sheet:
    """A column a model: estimates over their errors or, where it has them, odds ratios over their limits."""
    entries = comparison.entries
    as_ratios = [odds_ratios and entry.model.method.has_odds_ratios for entry in entries]
    headings = [Heading("")]
    rows: dict[tuple[bool, object], list[Cell]] = {}
    in_use = set()
    for place, (entry, as_ratio) in enumerate(zip(entries, as_ratios, strict=True), 1):
        model, label = entry.model, entry.name + " (estimates)" * (any(as_ratios) and not as_ratio)
        parts = ("", *LIMITS, "p") if as_ratio else ("", "std. error", "p")
        headings.append(Heading(label, parts=parts, colour=colours.get(entry.name)))
        for parameter, found in zip(model.parameters, model.coefficients.to_dict("records"), strict=True):
            if parameter.is_slope or not any(as_ratios):
                key = not parameter.is_slope, parameter.meaning
                row = rows.setdefault(
                    key, [Cell(parameter_label(parameter, model)), *[Cell()] * len(entries)]
                )
                row[place] = _estimate_cell(model, parameter, found, star_levels, as_ratio)
                if found["estimate"] or not (model.method.shrinks and parameter.is_slope):
                    in_use.add(key)
    notes = list(_estimate_notes(entries, star_levels, as_ratios))
    if (zeros := len(rows) - len(in_use)) > MOST_ZEROS_LISTED:
        rows = {key: row for key, row in rows.items() if key in in_use}
        notes.append(f"{zeros:,} more coefficients are 0 in every model that has them.")
    title = "Odds ratios of each model" if any(as_ratios) else "Coefficients of each model"
    body = [rows[key] for key in sorted(rows, key=lambda key: key[0])]
    return Sheet(title, headings, body, _joined(notes))


def _role(entries: Models) -> str:
    return entries[0].model.cases.role


def _joined(notes: Iterable[str]) -> str:
    return " ".join(filter(None, notes))


def _headings(entries: Models, colours: Mapping[str, int]) -> list[Heading]:
    return [Heading(""), *(Heading(entry.name, colour=colours.get(entry.name)) for entry in entries)]


def _estimate_cell(
    model: Model,
    parameter: Parameter,
    found: Mapping[Hashable, float],
    star_levels: tuple[float, ...],
    as_ratio: bool,
) -> Cell:
    column, estimate, se, p = parameter.column, found["estimate"], found["se"], found["p"]
    if np.isnan(estimate):
        return Cell("aliased", quiet=True)
    stars = stars_of(model, p, star_levels) if column else ""
    if not (as_ratio and column):
        return Cell(number(estimate), (estimate, se, p), stars, "" if np.isnan(se) else f"({number(se)})")
    if column.is_curve_piece or interacting_curves(model, column):
        return Cell("part of a curve", quiet=True)
    odds, limits = found["odds_ratio"], span(found["odds_ratio_low"], found["odds_ratio_high"], ratio)
    below = "" if limits.text == UNDEFINED else f"({limits.text})"
    return Cell(ratio(odds), (odds, *limits.values, p), stars, below)


def _estimate_notes(entries: Models, star_levels: tuple[float, ...], as_ratios: list[bool]) -> Iterator[str]:
    yield from _attributed(entries, lambda model: [outcome_note(model)])

    def bracketed(model: Model) -> list[str]:
        if any(as_ratios) and model.method.has_odds_ratios:
            limits = f", with the {interval_name(model.spec.confidence)} in brackets" * model.has_errors
            return [f"Odds ratios for one more unit, or against the reference level{limits}."]
        return ["Standard errors in brackets."] * model.has_errors

    yield from _attributed(entries, bracketed)
    if legend := legend_of(*(entry.model for entry in entries), levels=star_levels):
        yield f"{legend[0].upper()}{legend[1:]}."
    if len({(entry.model.method.scale, entry.model.method.ordered) for entry in entries}) > 1:
        yield "The methods differ, so the estimates are not on one scale."
    if any(e.apart for e in entries) and any(
        c.is_curve_piece for e in entries for c in e.model.design.columns
    ):
        yield "The parts of a curve depend on the rows fitted, so compare the curves and not their parts."
    yield from _attributed(entries, lambda model: [f"With {model.errors_name}."] * model.robust)
    yield from _attributed(entries, option_notes)


def _scoring_notes(entries: Models, cutoff: float, reweighted: str) -> Iterator[str]:
    if not (entries := tuple(entry for entry in entries if entry.model.method.has_probability)):
        return
    single = entries[0].model.method.single_score
    yield (
        f"Accuracy is at a cutoff of {cutoff_text(cutoff)}."
        if single
        else "Accuracy is by the likeliest class."
    )
    scores = {e.name: e.assessment.scores.values() for e in entries if e.model.method.single_score}
    yield models_note(scores, reweighted)


def _attributed(entries: Models, notes_of: Callable[[Model], Iterable[str]]) -> Iterator[str]:
    return attributed({entry.name: notes_of(entry.model) for entry in entries})


def _fit_rows(comparison: Comparison, keys: Iterable[str]) -> list[list[Cell]]:
    entries, ranks = comparison.entries, len(comparison.ranked) > 1

    def cell(entry: ComparedModel, key: str) -> Cell:
        best = ranks and key in _BEST_BY and entry.measures[_BEST_BY[key]] == 0
        return figure(entry.measures.get(key, np.nan), _FORMATS.get(key, proportion), strong=best)

    return [
        [named_cell(key), *(cell(entry, key) for entry in entries)]
        for key in keys
        if any(not np.isnan(entry.measures.get(key, np.nan)) for entry in entries)
        and (ranks or key not in ("delta_aic", "akaike_weight"))
    ]


def _scored(entries: Models, cutoff: float) -> list[dict[str, dict[str, float]]]:
    """Each model's figures, by row set."""
    return [
        {rows: one.figures(cutoff) for rows, one in entry.assessment.scores.items()}
        or {rows: one.figures for rows, one in class_scores(entry.assessment).items()}
        for entry in entries
    ]


def _scored_rows(
    scored: list[dict[str, dict[str, float]]], keys: Iterable[str], row_sets: Collection[str], role: str
) -> list[list[Cell]]:
    return [
        [
            Cell(f"{GLOSSARY[key].name}, {name.lower()}", help=key, quiet=key == "baseline_accuracy"),
            *(figure(found.get(rows, {}).get(key, np.nan), proportion) for found in scored),
        ]
        for key in keys
        for rows, name in (ROW_SETS | {"train": role}).items()
        if rows in row_sets and any(key in found.get(rows, {}) for found in scored)
    ]


def blocks_sheet(comparison: Comparison, colours: Mapping[str, int]) -> Sheet:
    """One row for each step from a model to the next that contains it."""
    entries, blocks = comparison.entries, term_blocks(comparison)
    robust = any(block.test.robust for block in blocks)
    headings = [
        Heading("Model"),
        Heading("Adds", is_text=True),
        Heading("To", is_text=True),
        named_heading("delta_r2"),
        *_test_headings(named_heading("delta_chi2"), robust),
    ]
    rows = []
    for block in blocks:
        entry, base = entries[block.model], [] if block.base is None else [entries[block.base]]
        rows.append(
            [
                _name_cell(entry, colours),
                Cell(listed((term_label(term, entry.model.naming) for term in block.added), most=6)),
                _name_cell(base[0], colours) if base else Cell("no predictors", quiet=True),
                figure(block.delta_r2, proportion),
                *_test_cells(block.test, [entry, *base], robust),
            ]
        )
    tested = tuple(entries[at] for at in dict.fromkeys(block.model for block in blocks))
    kinds = _attributed(tested, lambda model: [f"ΔR² is the rise in {GLOSSARY[r2_key(model)].name}."])
    return Sheet("Nested models, block by block", headings, rows, _joined([*kinds, _test_note(tested)]))


def nested_sheet(comparison: Comparison, colours: Mapping[str, int]) -> Sheet:
    """One row for each pair in which one model contains the other."""
    entries, nested = comparison.entries, nested_pairs(comparison)
    robust = any(test.robust for test in nested.values())
    headings = [
        Heading("Larger model"),
        Heading("Smaller model", is_text=True),
        *_test_headings(Heading("χ²", "lr_statistic"), robust),
    ]
    rows = []
    for (small, large), test in nested.items():
        pair = [entries[large], entries[small]]
        rows.append([*(_name_cell(entry, colours) for entry in pair), *_test_cells(test, pair, robust)])
    note = _test_note(entries[large] for _, large in nested)
    return Sheet("Tests of nested models" if robust else "Likelihood-ratio tests", headings, rows, note)


def _name_cell(entry: ComparedModel, colours: Mapping[str, int]) -> Cell:
    return Cell(entry.name, colour=colours.get(entry.name))


def _test_headings(statistic: Heading, with_kind: bool) -> list[Heading]:
    words = [Heading("The extra terms", is_text=True), *[Heading("Test", is_text=True)] * with_kind]
    return [statistic, named_heading("df"), named_heading("p"), *words]


def _test_cells(test: ChiSquare, concerned: Collection[ComparedModel], with_kind: bool) -> list[Cell]:
    p = test.p
    reading = "cannot be tested" if np.isnan(p) else "improve the fit" if p < 0.05 else "could be chance"
    if any(entry.model.spec.tuned for entry in concerned):
        searched = any(entry.model.spec.searched for entry in concerned)
        reading = f"cannot be judged after {'a search' if searched else 'binning'}"
    wald = "pooled Wald (D1)" if any(entry.model.is_pooled for entry in concerned) else "robust Wald"
    kind = [Cell(wald if test.robust else "likelihood ratio")] * with_kind
    return [figure(test.statistic, fixed), figure(test.df, count), figure(p, p_value), Cell(reading), *kind]


def _test_note(larger: Iterable[ComparedModel]) -> str:
    notes = (f_note(one.model) + bartlett_note(one.model) + penalty_note(one.model) for one in larger)
    return "Tests are read at the 5% level." + "".join(dict.fromkeys(notes))


def delong_sheet(comparison: Comparison, colours: Mapping[str, int]) -> Sheet:
    """One row for each pair whose AUCs can be tested, the higher first."""
    entries, rows = comparison.entries, []
    for pair in comparison.pairs:
        test = pair.delong
        if np.isnan(test.p):
            continue
        sign = 1 if test.difference > 0 else -1
        names = [entries[pair.second].name, entries[pair.first].name][::sign]
        low, high = sorted([sign * test.low, sign * test.high])
        gap = [
            figure(sign * test.difference, proportion),
            span(low, high, proportion),
            figure(test.p, p_value),
        ]
        rows.append([*(Cell(name, colour=colours.get(name)) for name in names), *gap])
    levels = {interval_name(entry.model.spec.confidence) for entry in entries}
    headings = [
        Heading("Higher AUC"),
        Heading("Lower AUC", is_text=True),
        Heading("Difference", "auc"),
        Heading(levels.pop() if len(levels) == 1 else "CI at the earlier model's level", "interval", LIMITS),
        named_heading("p"),
    ]
    tested = entries[0].assessment.held_out is not None
    groups = allowing_for_groups(*(entry.model.cases for entry in entries))
    note = f"On {'test' if tested else _role(entries)} rows{groups}. {DELONG_NEEDS}"
    return Sheet("DeLong's test of the AUCs", headings, rows, note)
