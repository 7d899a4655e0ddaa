"""How far the training figures flatter: cross-validation, and the bootstrap correction for optimism."""

from collections.abc import Hashable, Iterator

from ..evaluate.assessment import attributed
from ..evaluate.optimism import Optimism, bootstrap_optimism
from ..evaluate.refitting import issue_counts
from ..evaluate.validation import Validation
from ..explain.evaluate.validation_sheets import (
    folding_sentence,
    optimism_sheet,
    overfitting_verdict,
    resampling_sheet,
)
from .blocks import Aggregate, Answer, Block
from .section import Record, Section
from .subject import Subject


def _fold_blocks(subject: Subject, _: None) -> Iterator[Block]:
    models, notices = (
        subject.assessments,
        {n: one.validation_notices for n, one in subject.assessments.items()},
    )
    if subject.medium == "text":  # the figures are a column of the tables above
        yield from filter(None, [folding_sentence(subject.main)])
        yield from attributed(notices)
        return
    if verdict := overfitting_verdict(subject.name, subject.scores):
        yield Answer(verdict)
    yield from attributed(notices)
    yield Aggregate(resampling_sheet(subject.overlaid, models.values(), subject.colours))
    if subject.main.held_out:
        yield "Only the training rows go into folds and draws. Other pages show the test rows instead."


def _fold_record(subject: Subject, _: None) -> Record:
    if (found := subject.main.cross_validation) is None:
        return {}
    settings = found.folds.validation
    record = {
        "folds": found.folds.count,
        **{name: getattr(settings, name) for name in ("repeats", "seed", "fold_column", "group_column")},
        **issue_counts(found.issues),
    }
    return {"cross_validation": record}


CROSS_VALIDATION = Section(
    name="cross_validation",
    title="Cross-validation",
    order=780,
    pages=("roc",),
    unasked=True,
    blocks=_fold_blocks,
    record=_fold_record,
)


def _draws(subject: Subject) -> tuple[Hashable, ...]:
    """Without the settings of the folds, which change no draw."""
    chosen = subject.workspace.validation
    return subject.main, Validation(seed=chosen.seed, group_column=chosen.group_column, draws=chosen.draws)


def _optimism_record(_: Subject, found: Optimism) -> Record:
    record = {"draws": found.validation.draws, "measures": found.table, **issue_counts(found.issues)}
    return {"optimism": record}


OPTIMISM: Section[Optimism] = Section(
    name="optimism",
    title="Corrected for optimism",
    order=790,
    pages=("roc",),
    tab=CROSS_VALIDATION.title,
    chapter="performance",
    unasked=True,
    offered=lambda subject: subject.workspace.validation.draws,
    lack="There is no correction for optimism.",
    inputs=_draws,
    compute=bootstrap_optimism,
    doing="Bootstrapping the model",
    blocks=lambda _, found: [Aggregate(optimism_sheet(found)), *found.notices],
    record=_optimism_record,
)
