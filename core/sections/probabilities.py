"""Probabilities by group: adjusted probabilities, their ratios and differences, and interactions."""

import math
from collections.abc import Hashable, Iterator
from itertools import combinations

from ..charts.effects import risks_plot
from ..charts.probabilities import probabilities_plot
from ..design.terms import Term
from ..explain.infer.contrast_names import value_label
from ..explain.infer.probabilities import (
    probabilities_sheet,
    probabilities_verdict,
    risks_sheet,
    risks_verdict,
)
from ..explain.numbers import interval_name
from ..infer.by_group import MOST_LINES, ByGroup, Risk, by_group
from ..infer.changes import Choices
from ..infer.linked_columns import links_of
from ..infer.predictor import Predictor, predictors_of
from ..infer.probabilities import AdjustedProbability
from ..jobs import Progress, stage
from ..model.fitted import Model
from ..model.uncertainty.significance import wald_chi_square
from ..predict.disclosure import Disclosure
from ..table.naming import NO_LABELS
from .blocks import Aggregate, Answer, Block, Chart
from .ratios import why_no_effects
from .section import Record, Section
from .subject import Subject

_MOST_INTERACTIONS = 4  # in a report

Crossing = tuple[Predictor, list[Predictor]]


def interacting_pairs(model: Model, unlisted: frozenset[str] = frozenset()) -> list[tuple[str, str]]:
    """The pairs of predictors that share a term."""
    moving = links_of(model).of_terms
    pairs = (pair for term in model.spec.terms if len(term) > 1 for pair in combinations(moving([term]), 2))
    return list({frozenset(pair): pair for pair in pairs if unlisted.isdisjoint(pair)}.values())


def _crossing(predictors: dict[str, Predictor], pair: tuple[str, str], choices: Choices) -> Crossing:
    """Along the axis goes the one whose values were chosen, a number, or the one with more levels."""
    chosen = {change.column for change in choices.changes}
    along, lines = sorted(
        pair, key=lambda name: (name not in chosen, -(len(predictors[name].levels) or math.inf))
    )
    return predictors[along], [predictors[lines]]


def _worked_out(
    model: Model,
    crossings: list[Crossing],
    choices: Choices,
    with_rows: bool,
    drawn: bool,
    progress: Progress,
) -> list[ByGroup]:
    rounding = Disclosure(model, model.table).rounding
    found = (
        by_group(*crossing, choices, rounding, drawn, stage(progress, at, len(crossings)))
        for at, crossing in enumerate(crossings)
    )
    return [one if with_rows else one.without_small_groups() for one in found]


def _groups(
    model: Model,
    choices: Choices,
    with_rows: bool,
    name: str,
    by: tuple[str, ...] | None,
    drawn: bool,
    unlisted: frozenset[str],
    progress: Progress,
) -> list[ByGroup]:
    """Of the predictor named, or of each. Unless told what to cross them with, it adds each interaction."""
    predictors = predictors_of(model)
    choices = choices.suiting(predictors)
    names = [name] if name else [one for one in predictors if one not in (by or ())] or list(predictors)
    crossings = [
        (predictors[one], [predictors[other] for other in by or () if other != one])
        for one in names
        if one not in unlisted
    ]
    if by is None:
        pairs = (pair for pair in interacting_pairs(model, unlisted) if not name or name in pair)
        crossings += [_crossing(predictors, pair, choices) for pair in pairs]
    return _worked_out(model, crossings, choices, with_rows, drawn, progress)


def _common_inputs(subject: Subject) -> tuple[Hashable, ...]:
    """The choices as made, since `by_group` rounds whatever it chooses itself."""
    return subject.model, subject.selection.contrasts or subject.workspace.contrasts, subject.with_rows


def _inputs(subject: Subject, drawn: bool = False) -> tuple[Hashable, ...]:
    return (
        *_common_inputs(subject),
        subject.selection.predictor,
        subject.selection.by,
        drawn,
        subject.unlisted,
    )


def _why_not(subject: Subject) -> str:
    return why_no_effects(subject) or subject.model.method.why_not("margins")


def _picture(subject: Subject, found: ByGroup, name: str) -> Aggregate:
    model, predictor = subject.model, found.predictor
    marks = "Bars" if predictor.levels else "Bands"
    has_limits = any(not math.isnan(row.low) for row in found.rows)
    notes = [f"{marks} are {interval_name(model.spec.confidence)}s."] * has_limits
    notes += [
        f"Only the first {MOST_LINES} levels of {other.label} are shown."
        for other in found.by
        if len(other.levels) > MOST_LINES
    ]
    lines = "".join(f", with one line for each value of {other.label}" for other in found.by[:1])
    caption = (
        f"The average probability with every {model.cases.role} row set to each value of "
        f"{predictor.label}{lines}."
    )
    return Aggregate(
        Chart.of(lambda: probabilities_plot(found, subject.colour), name, caption, " ".join(notes))
    )


def _margins_blocks(subject: Subject, groups: list[ByGroup]) -> Iterator[Block]:
    if subject.selection.predictor:
        yield Answer(probabilities_verdict(groups[-1]))
        yield _picture(subject, groups[-1], "Adjusted probabilities")
    if groups:
        yield Aggregate(probabilities_sheet(subject.model, groups))


def _name(found: ByGroup, row: AdjustedProbability, first: str = "") -> str:
    """As in `x=0, z=5`, with `first` in place of the predictor's own part."""
    values = zip((found.predictor, *found.by), (row.value, *dict(row.setting).values()), strict=True)
    own, *others = (f"{one.name}={_plain_value(one, value)}" for one, value in values)
    return f"{row.outcome}: " * bool(row.outcome) + ", ".join([first or own, *others])


def _plain_value(predictor: Predictor, value: float | str) -> str:
    is_number = not (isinstance(value, str) or predictor.is_date)
    return f"{value:.15g}" if is_number else value_label(predictor, value, NO_LABELS)


def _margins_record(_: Subject, groups: list[ByGroup]) -> Record:
    rows = [
        {
            "name": _name(found, row),
            "at": {found.predictor.name: row.value, **dict(row.setting)},
            "class": row.outcome or None,
            "estimate": row.estimate,
            "se": row.se,
            "ci_low": row.low,
            "ci_high": row.high,
        }
        for found in groups
        for row in found.rows
    ]
    return {"margins": rows}


MARGINS = Section(
    name="margins",
    title="Adjusted probabilities",
    order=190,
    pages=("model",),
    tab="Effects",
    chapter="effects",
    of_model=True,
    why_not=_why_not,
    lack="The adjusted probabilities are left out.",
    inputs=lambda subject: _inputs(subject, drawn=bool(subject.selection.predictor)),
    compute=_groups,
    doing="Averaging over the rows",
    blocks=_margins_blocks,
    record=_margins_record,
)


def _risks_blocks(subject: Subject, groups: list[ByGroup]) -> Iterator[Block]:
    model, measure = subject.model, subject.selection.measure
    if not groups:
        return
    yield Answer(risks_verdict(groups, measure))
    sheet = risks_sheet(model, groups, measure)
    if measure and sheet.rows:
        yield Aggregate(Chart.of(lambda: risks_plot(model, groups, measure, subject.colour), sheet.title))
    yield Aggregate(sheet)


def _risk_term(found: ByGroup, risk: Risk) -> str:
    """As R spells a level's coefficient; otherwise with both values."""
    predictor, pair = found.predictor, risk.pair
    if predictor.levels and pair.base == predictor.levels[0]:
        return _name(found, risk.other, predictor.name + str(pair.value) * predictor.is_factor)
    value, base = (_plain_value(predictor, one) for one in (pair.value, pair.base))
    return _name(found, risk.other, f"{predictor.name}: {value} vs {base}")


def _risks_record(_: Subject, groups: list[ByGroup]) -> Record:
    rows = [
        {"term": _risk_term(found, risk)}
        | {
            name + suffix: value
            for name, contrast in (("ratio", risk.ratio), ("difference", risk.difference))
            for suffix, value in zip(("", "_low", "_high", "_p"), contrast, strict=True)
        }
        for found in groups
        for risk in found.risks
    ]
    return {"risks": rows}


RISKS = Section(
    name="risks",
    title="Risk ratios and differences",
    order=195,
    pages=("model",),
    tab="Effects",
    chapter="effects",
    of_model=True,
    why_not=_why_not,
    lack="The risk ratios are left out.",
    inputs=_inputs,
    compute=_groups,
    doing="Averaging over the rows",
    blocks=_risks_blocks,
    record=_risks_record,
)


def _interactions(
    model: Model, choices: Choices, with_rows: bool, most: int, unlisted: frozenset[str], progress: Progress
) -> list[ByGroup]:
    """The clearest first."""

    def evidence(term: Term) -> float:
        test = wald_chi_square(model, [term])
        return -math.inf if math.isnan(test.statistic) else test.statistic - test.df

    predictors, pairs = predictors_of(model), interacting_pairs(model, unlisted)
    if model.has_errors and len(pairs) > 1:
        terms = {term: evidence(term) for term in model.spec.terms if len(term) > 1}
        pairs.sort(
            key=lambda pair: (
                -max(e for term, e in terms.items() if {*pair} <= {*links_of(model).of_terms([term])})
            )
        )
    choices = choices.suiting(predictors)
    crossings = [_crossing(predictors, pair, Choices()) for pair in pairs[:most]]
    # A step chosen for an odds ratio, such as 1 year, is too short to show how the lines part.
    wide = Choices(tuple(change for change in choices.changes if change.way == "values"), choices.held)
    return _worked_out(model, crossings, wide, with_rows, True, progress)


def _interaction_blocks(subject: Subject, groups: list[ByGroup]) -> Iterator[Block]:
    for found in groups:
        yield Answer(probabilities_verdict(found))
        yield _picture(subject, found, f"{found.predictor.label} by {found.by[0].label}")
    if rest := len(interacting_pairs(subject.model, subject.unlisted)) - len(groups):
        where = "under Effects" + " on the Model page" * (subject.medium != "page")
        yield f"The model has {rest:,} more interaction{'s' * (rest > 1)}, {where}."


INTERACTION = Section(
    name="interaction",
    title="Interaction",
    order=105,
    chapter="estimates",
    of_model=True,
    offered=lambda subject: (
        interacting_pairs(subject.model, subject.unlisted) and "margins" in subject.model.method.accepts
    ),
    lack="The picture of the interaction is left out.",
    inputs=lambda subject: (
        *_common_inputs(subject),
        1 if subject.medium == "page" else _MOST_INTERACTIONS,
        subject.unlisted,
    ),
    compute=_interactions,
    doing="Drawing the interaction",
    blocks=_interaction_blocks,
)
