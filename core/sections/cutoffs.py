"""The cutoff that each rule chooses. The Cutoff page has these in its explorer, which edits the rules."""

from collections.abc import Hashable, Iterator
from dataclasses import asdict, replace

from ..errors import InputError, Notice
from ..evaluate.assessment import Assessment
from ..evaluate.cutoff_rules import MOST_ROWS_UNASKED, Spread, bootstrap_spread, choose_cutoffs
from ..evaluate.decision import Decision
from ..evaluate.gains import curve_cutoffs, deciles, decision_curve
from ..evaluate.scores import Scores
from ..evaluate.validation import Validation
from ..explain.cutoffs import frequency_verdict, in_predictor_units, rules_sheet
from ..explain.names import class_levels, event_words
from ..explain.numbers import plain
from ..explain.sheet import LIMITS, Sheet
from ..jobs import Progress
from ..web.cutoff import Advice
from .blocks import Aggregate, Answer, Block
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
    return subject.main, subject.rule_scores, workspace.decision, validation, subject.medium == "text"


def _advice(
    assessment: Assessment,
    scores: Scores | None,
    decision: Decision,
    validation: Validation | None,
    ranges_needed: bool,
    progress: Progress,
) -> Advice | None:
    if scores is None:
        return None
    choices = choose_cutoffs(scores, decision)
    spread: Spread = {}
    try:
        if validation:
            spread = bootstrap_spread(assessment, scores, decision, validation, progress)
    except InputError:  # the rules can still stand, with a dash for their ranges
        if ranges_needed:
            raise
    return Advice(scores, choices, spread)


def _blocks(subject: Subject, advice: Advice | None) -> Iterator[Block]:
    verdict = frequency_verdict(subject.scores[subject.rows], subject.cutoff, class_levels(subject.model))
    rules: list[Sheet] = []
    if advice:
        rules.append(rules_sheet(advice.choices, advice.spread, advice.scores, subject.workspace.decision))
    if subject.medium == "report":
        yield Aggregate(replace(explorer(subject, advice), instead=[Answer(verdict), *rules]))
        return
    yield from rules
    if flags := _flags(subject):
        event = event_words(subject.model)
        verdict = f"A cutoff of {plain(subject.cutoff)} predicts {event} for {flags}. {verdict}"
    yield Answer(verdict)
    yield from GAINS.blocks(subject, None)
    yield from DECISION_CURVE.blocks(subject, None)
    if not _resampled(subject):
        yield Notice("not_resampled", "With this many rows, bootstrap ranges need --cutoff-ranges.")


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
        "cost_fp": decision.cost_fp,
        "cost_fn": decision.cost_fn,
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
