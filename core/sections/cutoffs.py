"""The cutoff that each rule chooses. The Cutoff page has these in its explorer, which edits the rules."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import asdict, replace

import numpy as np
import plotly.graph_objects as go

from ..charts.profit import profit_plot
from ..errors import InputError, Notice
from ..evaluate.assessment import Assessment
from ..evaluate.cutoff_rules import MOST_ROWS_UNASKED, Spread, bootstrap_spread, choose_cutoffs
from ..evaluate.decision import STAKES, Decision
from ..evaluate.gains import curve_cutoffs, deciles, decision_curve
from ..evaluate.profit import Payoff, check_case_values, profit_curve
from ..evaluate.scores import Scores
from ..evaluate.validation import Validation
from ..explain.evaluate.cutoffs import frequency_verdict, in_predictor_units, rules_sheet
from ..explain.evaluate.profit import chosen_on, profit_sheet, profit_verdict, value_notes
from ..explain.names import class_levels, event_words
from ..explain.numbers import cutoff_text
from ..explain.scored_on import set_name
from ..explain.sheet import LIMITS, Sheet
from ..jobs import Progress
from ..web.cutoff import Advice
from .blocks import Aggregate, Answer, Block, Chart
from .decision_curve import DECISION_CURVE
from .gains import GAINS
from .live import explorer
from .section import Record, Section, needs_one_score
from .subject import Subject


def _resampled(subject: Subject) -> bool:
    scores = subject.rule_scores
    return scores is not None and (subject.selection.cutoff_ranges or len(scores.cases) <= MOST_ROWS_UNASKED)


def _why_not(subject: Subject) -> str:
    """A report still has its slider where the rules lack their folds."""
    return subject.why_no_rules if subject.medium == "text" else needs_one_score("A cutoff needs")(subject)


def _inputs(subject: Subject) -> tuple[Hashable, ...]:
    workspace = subject.workspace
    validation = workspace.validation if _resampled(subject) else None
    is_text, pooled = subject.medium == "text", not subject.with_rows
    return subject.main, subject.rule_scores, workspace.decision, validation, is_text, pooled


def _advice(
    assessment: Assessment,
    scores: Scores | None,
    decision: Decision,
    validation: Validation | None,
    is_command: bool,
    pooled: bool,
    progress: Progress,
) -> Advice | None:
    if scores is None:
        return None
    if is_command:
        check_case_values(scores, decision)
    choices = choose_cutoffs(scores, decision, pooled)
    spread: Spread = {}
    try:
        if validation:
            spread = bootstrap_spread(assessment, scores, decision, validation, progress)
    except InputError:  # the rules can still stand, with a dash for their ranges
        if is_command:
            raise
    return Advice(scores, choices, spread)


def _blocks(subject: Subject, advice: Advice | None) -> Iterator[Block]:
    verdict = frequency_verdict(subject.scores[subject.rows], subject.cutoff, class_levels(subject.model))
    rules: list[Sheet] = []
    if advice:
        rules.append(rules_sheet(advice.choices, advice.spread, advice.scores, subject.workspace.decision))
    if subject.medium == "report":
        yield Aggregate(replace(explorer(subject, advice), instead=[Answer(verdict), *rules]))
        yield from _profit(subject, advice)
        return
    yield from rules
    yield from _profit(subject, advice)
    if flags := _flags(subject):
        event = event_words(subject.model)
        verdict = f"A cutoff of {cutoff_text(subject.cutoff)} predicts {event} for {flags}. {verdict}"
    yield Answer(verdict)
    yield from GAINS.blocks(subject, None)
    yield from DECISION_CURVE.blocks(subject, None)
    if not _resampled(subject):
        yield Notice("not_resampled", "With this many rows, bootstrap ranges need --cutoff-ranges.")


def _best_for_profit(subject: Subject, advice: Advice | None) -> float | None:
    best = advice.choices.get("least_cost") if advice and subject.workspace.decision.counts_profit else None
    return best.cutoff if best else None


def _profit(subject: Subject, advice: Advice | None) -> Iterator[Block]:
    decision, scores, pooled = subject.workspace.decision, subject.scores, not subject.with_rows
    if advice is None or (best := _best_for_profit(subject, advice)) is None:
        yield from value_notes(scores, decision)
        return

    def draw() -> go.Figure:
        curves = {set_name(one): profit_curve(one, decision, pooled) for one in scores.values()}
        known = {name: curve for name, curve in curves.items() if curve["per_case"].notna().all()}
        return profit_plot(known, best, subject.colour)

    yield Answer(profit_verdict(advice.scores, best, scores, decision, pooled))
    caption = f"Profit per case at each cutoff. The line marks the best on {chosen_on(advice.scores)}."
    yield Aggregate(Chart.of(draw, "Profit", caption))
    yield Aggregate(
        profit_sheet(scores, decision, (subject.cutoff, best), class_levels(subject.model), pooled)
    )


def _profit_record(subject: Subject, advice: Advice) -> Record | None:
    if (best := _best_for_profit(subject, advice)) is None:
        return None
    decision, found = subject.workspace.decision, {}
    for rows, scores in subject.scores.items():
        payoff = Payoff.of(scores, decision)
        totals = dict(
            zip(("at_cutoff", "at_best"), payoff.profit(np.array([subject.cutoff, best])), strict=True)
        )
        found[rows] = {"cases": payoff.cases, **totals, "curve": profit_curve(scores, decision)}
    return {"best": best, **found}


def _flags(subject: Subject) -> str | None:
    return next(iter(in_predictor_units(subject.model, [subject.cutoff]) or ()), None)


def _record(subject: Subject, advice: Advice | None) -> Record:
    assert advice  # a command is refused without it
    decision, basis = subject.workspace.decision, advice.scores
    population = subject.scores[subject.rows].population
    rules = {
        str(rule): asdict(choice) | dict(zip(LIMITS, advice.spread.get(rule, (None, None)), strict=True))
        for rule, choice in advice.choices.items()
    }
    record = {
        "rows": basis.row_set,
        "cases": basis.population.events + basis.population.non_events,
        **{name: getattr(decision, name) for name in STAKES},
        "profit": _profit_record(subject, advice),
        **rules,
        "flags": _flags(subject),
        "benefit_rows": subject.rows,
        "deciles": deciles(population),
        "decision_curve": decision_curve(population, curve_cutoffs(population)),
    }
    return {"cutoffs": record}


CUTOFFS = Section(
    name="cutoffs",
    title="Cutoff rules",
    order=700,
    chapter="cutoff",
    why_not=_why_not,
    inputs=_inputs,
    compute=_advice,
    blocks=_blocks,
    record=_record,
)
