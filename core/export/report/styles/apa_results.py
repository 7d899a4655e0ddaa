"""A results section in APA notation. It speaks of association, and of significance only after a test."""

import math
from collections.abc import Collection, Iterator

from ....design.terms import Term, columns_of, term_label
from ....errors import counted
from ....explain.infer.contrast_names import on_scale, pair_label, setting_label, value_label
from ....explain.infer.probabilities import probabilities_verdict
from ....explain.italics import chained, italic
from ....explain.model.effects import odds_name
from ....explain.names import capitalised, with_unit
from ....explain.numbers import fixed, interval_name, plain
from ....infer.changes import Pair
from ....infer.predictor import Predictor
from ....infer.ratios import Ratio, Ratios, ratios_of
from ....infer.terms import TermTests
from ....model.fitted import Model
from ....model.uncertainty import wald
from ....model.uncertainty.significance import coefficients_of, uses_wald
from ....sections.probabilities import INTERACTION
from ....sections.terms import TERMS
from ..methods import model_sentences
from ..outline import Contents
from ..results import counts_sentence
from ..study import Study
from .apa_notation import (
    bounded,
    bracketed,
    chi_square,
    clauses,
    decimals,
    equals,
    f_test,
    p_is,
    places_for,
    with_symbols,
)

_MOST_PREDICTORS, _MOST_RATIOS = 10, 6  # told in the text
_R2 = {"r2_nagelkerke": "Nagelkerke ", "r2_mcfadden": "McFadden ", "r2_marginal": "marginal ", "r2": ""}


def results_paragraphs(study: Study, contents: Contents) -> list[str]:
    model = study.model
    table, figure = contents.get("apa-table"), contents.get("apa-figure")
    whole = [
        *map(with_symbols, model_sentences(model, study.flow)),
        counts_sentence(study),
        _whole_model(model),
    ]
    if table and table.tables:
        whole.append(f"Table {table.tables[0]} gives the coefficients.")
    effects = list(_effects(study))
    if figure and figure.figures:
        what, several = "interaction" if INTERACTION.offered(study) else "estimates", len(figure.figures) > 1
        first, last = figure.figures[0], figure.figures[-1]
        effects.append(
            f"Figures {first}–{last} show the {what}s." if several else f"Figure {first} shows the {what}."
        )
    return [chained(*sentences, between=" ") for sentences in (whole, effects) if sentences]


def _significance(model: Model, p: float) -> str:
    return f"was {'not ' * (not p < 1 - model.spec.confidence)}statistically significant"


def _whole_model(model: Model) -> str:
    """Such as "The model was statistically significant, χ²(3, N = 189) = 12.52, p = .006"."""
    found = model.measures
    key = next((key for key in _R2 if math.isfinite(found.get(key, math.nan))), None)
    r2 = chained(_R2[key], italic("R"), f"² = {bounded(fixed(found[key]))}") if key else ""
    kind = next(
        (kind for kind in ("wald", "f", "lr") if not math.isnan(found.get(f"{kind}_p", math.nan))), ""
    )
    if not kind or model.spec.tuned or model.estimate.separated_completely:
        return chained("The model had ", r2, ".") if r2 and model.spec.terms else ""
    statistic, df, p = (found[f"{kind}_{part}"] for part in ("statistic", "df", "p"))
    if kind == "f":
        test = f_test(statistic, df, found["df_residual"], p)
    elif kind == "wald" and math.isfinite(model.estimate.df):
        ratio = (
            statistic / df if model.is_pooled else wald.f_test(model.estimate, statistic, int(df), int(df))[0]
        )
        test = f_test(ratio, df, _error_df(model, model.spec.terms, int(df)), p)
    else:
        penalty = "penalised" if model.has_penalised_tests else "unpenalised"
        name = "Wald " if kind == "wald" else f"{penalty} likelihood-ratio " * model.method.penalised
        test = chained(name, chi_square(statistic, df, p, model.cases.size))
    level = bounded(plain(round(1 - model.spec.confidence, 10)))
    return chained(clauses(f"At α = {level}, the model as a whole {_significance(model, p)}", test, r2), ".")


def _error_df(model: Model, terms: Collection[Term], df: int) -> float:
    if not model.is_pooled:
        return wald.denominator_df(model.estimate, df)
    tested = coefficients_of(model, terms)
    return wald.pooled_f_test(model.estimate, tested, tested[:0])[1]


def _effects(study: Study) -> Iterator[str]:
    model = study.model
    tests = None if model.spec.tuned else TERMS.attempt(study)
    found = {one.predictor.name: one for one in study.ratios if one.rows}
    alone = [one for one in found.values() if not one.predictor.modifiers]
    if alone and len(found) > 1:
        yield "Each estimate holds the other predictors constant."
    for ratios in alone[:_MOST_PREDICTORS]:
        yield from _term_test(tests, _only_term(model, ratios), several_df=True)
        yield from _ratios(ratios)
    if len(alone) > _MOST_PREDICTORS:
        yield f"The model had {counted(len(alone) - _MOST_PREDICTORS, 'more predictor')}."
    yield from _interactions(study, tests, found)
    if model.spec.tuned and found:
        yield f"{model.spec.tuned}, so the estimates are overstated and untested."


def _interactions(study: Study, tests: TermTests | None, found: dict[str, Ratios]) -> Iterator[str]:
    """Each term's test, then the slope of each line that the figure draws."""
    drawn = {frozenset((one.predictor.name, one.by[0].name)): one for one in INTERACTION.attempt(study) or ()}
    told: set[frozenset[str]] = set()
    for term in _highest_interactions(study)[:_MOST_PREDICTORS]:
        yield from _term_test(tests, term)
        if (columns := frozenset(columns_of([term]))) in told:
            continue
        told.add(columns)
        if lines := drawn.get(columns):
            name = lines.by[0].name
            values = tuple(dict.fromkeys(dict(row.setting)[name] for row in lines.rows))
            yield from _simple_effects(ratios_of(lines.predictor, study.contrasts.with_held(name, values)))
            yield probabilities_verdict(lines)
        elif term[0].column in found:
            yield from _simple_effects(found[term[0].column])


def _highest_interactions(study: Study) -> list[Term]:
    terms = [term for term in study.model.spec.terms if study.unlisted.isdisjoint(columns_of([term]))]
    return [term for term in terms if len(term) > 1 and not any(set(term) < set(other) for other in terms)]


def _only_term(model: Model, ratios: Ratios) -> Term:
    """Empty where the predictor is in several."""
    terms = [term for term in model.spec.terms if term[0].column == ratios.predictor.name]
    return terms[0] if len(terms) == 1 else ()


def _term_test(tests: TermTests | None, term: Term, several_df: bool = False) -> Iterator[str]:
    """With `several_df`, none for a term of one coefficient, which has its own test."""
    if (
        tests is None
        or (test := tests.tests.get(term)) is None
        or math.isnan(test.p)
        or test.df <= several_df
    ):
        return
    model = tests.model
    if tests.is_f:
        # No larger term holds one that is told here, so the test involves only its own coefficients.
        figures = f_test(test.statistic, test.df, _error_df(model, [term], test.df), test.p)
    else:
        kind = tests.name if uses_wald(model) else tests.name.lower()
        figures = chained(f"{kind} ", chi_square(test.statistic, test.df, test.p))
    label = term_label(term, model.naming)
    subject = f"The {label} interaction" if len(term) > 1 else f"As a whole, {label}"
    yield chained(clauses(f"{subject} {_significance(model, test.p)}", figures), ".")


def _told(ratios: Ratios) -> tuple[list[Ratio], str]:
    """The comparisons that the text gives, and a sentence on any others."""
    rows = [row for row in ratios.rows if not math.isnan(row.estimate)]
    rest = f"Those are the first {_MOST_RATIOS} of {len(rows):,} comparisons for {ratios.predictor.label}."
    return rows[:_MOST_RATIOS], rest * (len(rows) > _MOST_RATIOS)


def _ratios(ratios: Ratios) -> Iterator[str]:
    model, (rows, rest) = ratios.predictor.model, _told(ratios)
    for row in rows:
        change, what = _change(ratios.predictor, row.pair), _moved(model, row.outcome)
        direction = (
            f"{'a ' * (not model.method.has_odds_ratios)}{'higher' if row.estimate > 0 else 'lower'} {what}"
        )
        if _is_tested(model, row):
            shown = row.p < 1 - model.spec.confidence
            finding = (
                f"was associated with {direction}"
                if shown
                else f"was not significantly associated with the {what}"
            )
        else:
            finding = (
                f"went with {direction} in this model" if row.estimate else "had no weight in this model"
            )
        yield chained(clauses(f"{capitalised(change)} {finding}", *_figures(model, row)), ".")
    yield rest


def _simple_effects(ratios: Ratios) -> Iterator[str]:
    """Of a predictor in an interaction, at each value of the others."""
    predictor, (rows, rest) = ratios.predictor, _told(ratios)
    model = predictor.model
    measure = "odds ratio" if model.method.has_odds_ratios else "coefficient"
    for pair, outcome in dict.fromkeys((row.pair, row.outcome) for row in rows):
        each = (
            clauses(f"at {setting_label(predictor, row.setting)}", *_figures(model, row))
            for row in rows
            if (row.pair, row.outcome) == (pair, outcome)
        )
        opening = f"For {_change(predictor, pair)}, the {measure}s for {_event(model, outcome)} were: "
        yield chained(opening, chained(*each, between="; "), ".")
    yield rest


def _change(predictor: Predictor, pair: Pair) -> str:
    if predictor.levels:
        level, base = value_label(predictor, pair.value), value_label(predictor, pair.base)
        return f"having {predictor.label} = {level} rather than {base}"
    if pair.unit > 0 and pair.way != "sd":
        name = with_unit(predictor.model.naming, predictor.name)
        return f"each {plain(pair.unit)}-{'day' if predictor.is_date else 'unit'} increase in {name}"
    return f"a change in {predictor.label} ({pair_label(predictor, pair, vs='vs.')})"


def _event(model: Model, outcome: str) -> str:
    return "the event" if model.spec.has_trials else odds_name(model, outcome)


def _moved(model: Model, outcome: str) -> str:
    return f"{'odds' if model.method.has_odds_ratios else 'probability'} of {_event(model, outcome)}"


def _is_tested(model: Model, row: Ratio) -> bool:
    return not (math.isnan(row.p) or model.spec.tuned)


def _figures(model: Model, row: Ratio) -> Iterator[str]:
    has_ratios, tested = model.method.has_odds_ratios, _is_tested(model, row)
    estimate, low, high = (on_scale(model, x) if has_ratios else x for x in (row.estimate, row.low, row.high))
    places = places_for([(high - low) / 4 if tested else abs(row.estimate)])
    yield equals("OR" if has_ratios else "B", decimals(estimate, places))
    if tested:
        yield f"{interval_name(model.spec.confidence)} {bracketed(low, high, places, on_scale(model, 0))}"
        yield p_is(row.p)
