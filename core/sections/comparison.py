"""Models side by side: their estimates, information criteria and the tests between them."""

from collections.abc import Hashable, Iterator
from dataclasses import asdict, replace

from ..charts.comparison import delta_aic_plot
from ..charts.curves import curve_plot
from ..charts.model import shared_forest_plot
from ..compare.comparison import Comparison, compare
from ..compare.nesting import term_blocks
from ..design.terms import term_name
from ..errors import quoted
from ..evaluate.assessment import Assessment
from ..evaluate.validation import Validation
from ..explain.compare.comparison_sheets import (
    DELONG_NEEDS,
    blocks_sheet,
    delong_sheet,
    further_sheet,
    journal_sheet,
    nested_sheet,
    summary_sheet,
)
from ..explain.compare.ranking import STEPS_NOTE, rounding_note
from ..explain.evaluate.evaluation_sheets import auc_sheet
from ..explain.model.model_sheets import coefficient_sheet
from ..explain.numbers import STAR_LEVELS
from ..explain.rows_shown import scored_rows
from ..explain.scored_on import on_rows, weighted
from ..explain.verdicts import comparison_verdict, least_biased_rows
from ..jobs import Progress, checkpoint
from .blocks import Aggregate, Answer, Block, Bullets, Chart, Detail, Folded, Slot
from .section import Record, Section
from .subject import Subject

_TEST_KEYS = ("lr_statistic", "lr_df", "lr_p", "wald_statistic", "wald_df", "wald_p")


def _why_not(subject: Subject) -> str:
    return "A comparison needs two models or more." * (len(subject.assessments) < 2)


def _inputs(subject: Subject) -> tuple[Hashable, ...]:
    """A page adds the folds when they are ready, and a command those that its flags insist on."""
    validation = subject.workspace.validation if subject.medium == "report" else None
    return tuple(subject.assessments.items()), validation


def _compared(
    models: tuple[tuple[str, Assessment], ...], validation: Validation | None, progress: Progress
) -> Comparison:
    found = compare(dict(models))
    for entry in found.entries:
        checkpoint()
        # Slow where the intervals are profiled, or the models were fitted again to their common rows.
        _ = entry.model.coefficients, entry.model.measures, entry.assessment.notices
        _ = [one.overall for one in entry.assessment.scores.values()]
    return found.cross_validated(validation, progress) if validation else found


def _formulas(subject: Subject) -> Bullets:
    return Bullets([f"{name}: {one.model.spec.brief_formula}" for name, one in subject.assessments.items()])


def _blocks(subject: Subject, found: Comparison) -> Iterator[Block]:
    colours, on_page = subject.colours, subject.medium == "page"
    yield Answer(comparison_verdict(found))
    if not on_page:
        yield _formulas(subject)
    opening = subject.main.notices if subject.medium == "report" else ()
    yield from (notice for notice in found.notices if notice not in opening)
    if len(found.ranked) > 1:
        name, caption = "Difference in AIC from the best model", "Each model's AIC, less the best one's."
        yield Aggregate(Chart.of(lambda: delta_aic_plot(found, colours), name, caption))
    yield Aggregate(summary_sheet(found, subject.cutoff, colours))
    if (blocks := blocks_sheet(found, colours)).rows:
        yield Aggregate(blocks)
    if on_page and any(entry.apart for entry in found.entries):
        yield from _shared_forest(subject, found)
    if any(entry.model.method.has_odds_ratios for entry in found.entries):
        yield Slot("odds ratios")
    chosen = subject.selection
    yield Aggregate(journal_sheet(found, colours, STAR_LEVELS[chosen.stars], chosen.odds_ratios))
    yield Slot("stars")
    yield Folded("More measures and tests", list(_further(subject, found)))
    if subject.medium == "report":  # in the app these have their own page
        yield from _curves(subject, found)


def _further(subject: Subject, found: Comparison) -> Iterator[Block]:
    colours, on_page = subject.colours, subject.medium == "page"
    no_nesting, no_delong = _why_no_tests(found)
    yield Aggregate(Detail(further_sheet(found, subject.cutoff, colours)))
    pairs = nested_sheet(found, colours)
    if len(pairs.rows) > sum(block.base is not None for block in term_blocks(found)):
        yield Aggregate(Detail(pairs))  # with those that skip a block
    elif on_page and not pairs.rows:
        yield no_nesting
    if (areas := delong_sheet(found, colours)).rows:
        yield Aggregate(areas)
    elif on_page:
        yield no_delong


def _why_no_tests(found: Comparison) -> tuple[str, str]:
    return (
        "There is no likelihood-ratio test: it needs one unpenalised model that contains another of its "
        "kind, on the same rows.",
        f"There is no DeLong test of these models' AUCs. {DELONG_NEEDS}"
        if not found.entries[0].model.why_no_single_score
        else "There is no DeLong test: it needs one probability a row.",
    )


def _shared_forest(subject: Subject, found: Comparison) -> Iterator[Block]:
    """A sensitivity analysis asks whether the estimates move."""
    first = found.entries[0].model.method
    models = {
        entry.name: entry.model
        for entry in found.entries
        if (entry.model.method.scale, entry.model.method.ordered) == (first.scale, first.ordered)
    }
    disclosures = zip(subject.assessments, subject.disclosures, strict=True)
    roundings = {} if subject.with_rows else {name: one.rounding for name, one in disclosures}
    if len(models) > 1 and (figure := shared_forest_plot(models, subject.colours, roundings)):
        rounding = max(rounding_note(model, roundings.get(name)) for name, model in models.items())
        yield Chart.of(lambda: figure, "The models' estimates side by side", note=STEPS_NOTE + rounding)


def _curves(subject: Subject, found: Comparison) -> Iterator[Block]:
    scores = {e.name: e.assessment.scores for e in found.entries if e.assessment.scores and not e.apart}
    if len(scores) < 2:
        return
    honest = {least_biased_rows(sets) for sets in scores.values()}
    rows = honest.pop() if len(honest) == 1 else "train"
    drawn = {name: {rows: sets[rows]} for name, sets in scores.items()}
    curves = curve_plot("roc", drawn, subject.colours, subject.cutoff).update_layout(showlegend=True)
    first = next(iter(scores.values()))[rows]
    where = f"{on_rows(first)}{weighted(first)}".lower()
    shown = scored_rows(subject.assessments, drawn)
    yield Aggregate(Chart.of(lambda: curves, "ROC curves", f"ROC curves {where}.", rows=shown))
    yield Aggregate(Detail(auc_sheet(scores, subject.colours)))


def _record(_: Subject, found: Comparison) -> Record:
    pairs = [
        {
            "first": pair.first + 1,
            "second": pair.second + 1,
            **{key: getattr(pair, key) for key in _TEST_KEYS},
            "auc_difference": pair.delong.difference,
            "delong_p": pair.delong.p,
        }
        for pair in found.pairs
    ]
    blocks = [
        {
            "model": block.model + 1,
            "base": None if block.base is None else block.base + 1,
            "added": list(map(term_name, block.added)),
            **asdict(block.test),
            "r2": block.r2,
            "delta_r2": block.delta_r2,
        }
        for block in term_blocks(found)
    ]
    return {"n": found.n, "verdict": comparison_verdict(found), "pairs": pairs, "blocks": blocks}


COMPARISON = Section(
    name="comparison",
    title="Side by side",
    order=900,
    pages=("compare",),
    chapter="comparison",
    why_not=_why_not,
    lack="The models cannot be compared.",
    inputs=_inputs,
    compute=_compared,
    doing="Comparing the models",
    blocks=_blocks,
    record=_record,
)


def _other_models(subject: Subject, _: None) -> Iterator[Block]:
    """Where the models cannot be put side by side, a reader still learns what each is."""
    compared = COMPARISON.attempt(subject) is not None
    if not compared:
        yield _formulas(subject)
    for name, one in list(subject.assessments.items())[1:]:
        sheet = coefficient_sheet(one.model, subject.with_rows)
        sheet = replace(sheet, title=f"Coefficients of {quoted(name)}")
        yield Aggregate(Detail(sheet) if compared else sheet)


OTHER_MODELS = Section(
    name="other_models",
    title="The other models",
    order=910,
    chapter="comparison",
    offered=lambda subject: len(subject.assessments) > 1,
    blocks=_other_models,
)
