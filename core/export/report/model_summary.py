"""The sections that say what the data and the model are."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ...charts.diagnosis import check_figures
from ...charts.effects import crude_plot
from ...charts.model import forest_plot, response_plot
from ...charts.penalty import deviance_plot, path_plot
from ...charts.style import model_colour
from ...diagnose.diagnosis import diagnose
from ...diagnose.influence import Influence
from ...diagnose.linearity import Linearity
from ...errors import InputError, Notice, counted, quoted
from ...evaluate.response import response_to
from ...explain.crude_sheet import crude_sheet
from ...explain.diagnosis import STATUS_NAMES, diagnosis_basis, diagnosis_verdict, findings
from ...explain.diagnosis_sheets import check_sheet
from ...explain.effect_sheets import margins_sheet, ratios_sheet, terms_sheet
from ...explain.effect_verdicts import crude_verdict, margins_verdict, terms_verdict
from ...explain.effects import curved_columns, effects, equation_text, odds_name
from ...explain.explore_sheets import baseline_sheet
from ...explain.model_sheets import coefficient_sheet, fit_sheet, r2_sheet, residual_sheet
from ...explain.numbers import interval_name
from ...explain.penalty import penalty_verdict
from ...explain.sheet import Cell, Heading, Sheet
from ...explore.baseline import Characteristic
from ...explore.view import View
from ...infer.crude import crude_and_adjusted
from ...infer.margins import marginal_effects
from ...infer.terms import term_tests
from ...jobs import checkpoint, stage
from ...model.editing import factor_columns
from ...model.fitted import Model
from ...table.rounding import LEAST_GROUP
from . import without_rows
from .document import Aggregate, Answer, Bullets, Detail, Picture, Subheading, Written
from .flow import flow_sheet
from .methods import methods_paragraphs
from .results import results_paragraphs
from .study import Study

Writer = Callable[[Study], Iterator[Written]]
_MOST_CURVES = 4
_MOST_SENTENCES = 20


def attempted(write: Writer, study: Study, what: str) -> list[Written]:
    """The blocks, or one that says why there are none."""
    blocks: list[Written] = []
    try:
        for block in write(study):
            checkpoint()
            blocks.append(block)
    except InputError as refusal:
        return [Notice("absent", f"{what} is left out. {refusal}")]
    return blocks


def write_up(study: Study) -> Iterator[Written]:
    yield Subheading("Methods")
    yield from methods_paragraphs(study)
    yield Subheading("Results")
    yield from results_paragraphs(study)


def data(study: Study) -> Iterator[Written]:
    model, flow = study.model, study.flow
    yield Aggregate(flow_sheet(flow))
    if names := [name for name in model.inputs if model.table.kind(name) != "date"]:
        cases = model.cases
        rows = f"the {counted(flow.fitted, f'training {flow.unit}')}"
        rows += ", unweighted" * cases.sample_design.has_sampling_weights
        withheld = []

        def shown(found: Characteristic) -> Characteristic:
            safe = found if study.with_rows else without_rows.characteristic(found)
            withheld.append(safe is not found)
            return safe

        sheet = baseline_sheet(
            View(model.table, model.spec.outcome, cases.unweighted(), rows),
            names,
            factors=factor_columns(model.spec),
            shown=shown,
        )
        small = f" Groups of fewer than {LEAST_GROUP} are pooled or left out." * any(withheld)
        yield Aggregate(replace(sheet, note=sheet.note + small))


def estimates(study: Study) -> Iterator[Written]:
    model = study.model
    if sentences := [effect.sentence for effect in effects(model)]:
        yield Answer(
            "In words, with the other predictors held fixed:"
            if len(model.spec.predictors) > 1
            else "In words:"
        )
        rest = len(sentences) - _MOST_SENTENCES
        yield Bullets(sentences[:_MOST_SENTENCES] + [f"The table has {rest:,} more."] * (rest > 0))
    if figure := forest_plot(model, study.colour):
        yield Aggregate(Picture([figure], "The size of each effect. The dashed line is no effect."))
    yield Aggregate(coefficient_sheet(model, study.with_rows))
    yield from _equations(model)
    curved = model.spec.predictors if len(model.spec.predictors) < 3 else curved_columns(model)
    yield from (Aggregate(_curve(study, column)) for column in curved[:_MOST_CURVES])
    if len(model.params) > 1 and (path := model.path):
        yield Answer(penalty_verdict(model, path))
        yield Aggregate(Picture([path_plot(model, path)], "The coefficients at each penalty."))
        if path.folds:
            caption = "Cross-validated deviance at each penalty, with one standard error. Lower is better."
            yield Aggregate(Picture([deviance_plot(model, path, study.colour)], caption))
    fit, shares = fit_sheet(model), r2_sheet(model)
    yield Aggregate(replace(fit, rows=[*fit.rows, *([*row, Cell()] for row in shares.rows)]))
    if model.method.single_score:
        yield Detail(residual_sheet(model))  # each quartile is one row's residual


def _equations(model: Model) -> Iterator[str]:
    for level in [""] if model.method.single_score else model.cases.classes[1:]:
        left = f"{model.method.scale.capitalize()} of ({odds_name(model, level)})"
        yield f"{left} = {equation_text(model, level)}"
    if any(part.is_level for column in model.design.columns for part in column.parts):
        yield "A statement in square brackets counts as 1 when it is true and 0 when it is not."


def _curve(study: Study, column: str) -> Picture:
    model = study.model
    if study.with_rows:
        response = response_to(model, column)
    else:
        response = without_rows.response(model, column, study.disclosure)
    figure = response_plot(model, response, study.colour, study.with_rows)
    banded = model.has_errors and model.method.single_score
    interval = f", with its {interval_name(model.spec.confidence)}" if banded else ""
    held = " The other predictors are held at their median or commonest level." if response.held else ""
    return Picture([figure], f"The fitted probability along {column} on training rows{interval}.{held}")


def more_effects(study: Study) -> Iterator[Written]:
    if not study.model.spec.terms:
        raise InputError("The model has no predictors.")
    yield from attempted(_crude, study, "The table of crude and adjusted effects")
    ratios = ratios_sheet(study.model, study.ratios)
    yield Aggregate(ratios if study.model.why_no_errors else Detail(ratios))
    yield from attempted(_margins, study, "The table of marginal effects")
    yield from attempted(_terms, study, "The table of term tests")


def _crude(study: Study) -> Iterator[Written]:
    model = study.model
    found = crude_and_adjusted(model, study.contrasts, stage(study.progress, 0, 3))
    yield Answer(crude_verdict(model, found))
    caption = "Each predictor alone (crude) and with the other terms (adjusted), on training rows."
    yield Aggregate(Picture([crude_plot(model, found, study.colour)], caption))
    yield Aggregate(crude_sheet(model, found))


def _margins(study: Study) -> Iterator[Written]:
    found = marginal_effects(study.model, stage(study.progress, 1, 3))
    yield Answer(margins_verdict(study.model, found))
    if found:
        yield Aggregate(margins_sheet(study.model, found))


def _terms(study: Study) -> Iterator[Written]:
    found = term_tests(study.model, stage(study.progress, 2, 3))
    yield Answer(terms_verdict(found))
    yield Aggregate(terms_sheet(found))


def checks(study: Study) -> Iterator[Written]:
    diagnosis = diagnose(study.main, study.progress)
    if not study.with_rows:
        worded = {key: without_rows.check_in_words(check) for key, check in diagnosis.checks.items()}
        diagnosis = replace(diagnosis, checks=worded)
    model, lines = diagnosis.model, findings(diagnosis)
    yield Answer(diagnosis_verdict(diagnosis))
    headings = [Heading("Check"), Heading("Verdict", is_text=True), Heading("Finding", is_text=True)]
    rows = [
        [
            Cell(line.title),
            Cell(STATUS_NAMES[line.check.status], strong=line.check.status == "warning"),
            Cell(line.sentence),
        ]
        for line in lines
    ]
    yield Aggregate(Sheet(f"Checks on {quoted(study.name)}", headings, rows, diagnosis_basis(model)))
    for line in lines:
        check = line.check if study.with_rows else without_rows.check_to_draw(line.check, study.disclosure)
        if check is None:
            continue
        shown = isinstance(check, Influence) or check.status == "warning"
        if isinstance(check, Linearity):  # only the first picture is shown, and each takes time to make
            check = replace(check, shapes=check.shapes[:1])
        if shown and (figures := check_figures(check, model, model_colour(study.colour))):
            caption, figure = next(iter(figures.items()))
            yield Aggregate(Picture([figure], f"{line.title}: {caption}. {line.guide}"))
        if sheet := check_sheet(line.check, model):
            yield Aggregate(sheet if shown else Detail(sheet))
