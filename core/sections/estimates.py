"""The coefficients: as a table, sentences and an equation."""

from collections.abc import Iterator
from dataclasses import replace

from ..explain.model.baseline import as_printed, baseline_sentences, without_zeros
from ..explain.model.effects import effects, equation_terms, equation_text, odds_name
from ..explain.model.knots import knots_record
from ..explain.model.model_sheets import coefficient_sheet
from ..explain.names import event_words
from ..explain.sheet import Sheet
from ..model.fitted import Model
from ..web.markup import equation_html
from .blocks import Aggregate, Answer, Block, Bullets, Detail, Folded, Markup, Slot
from .section import Section
from .subject import Subject

_MOST_REPORTED = 20  # sentences


def _blocks(subject: Subject, table: Sheet) -> Iterator[Block]:
    model = subject.model
    if subject.medium == "text":
        yield table
    elif subject.medium == "page":
        yield from _on_page(model, table)
    else:
        if sentences := _sentences(model):
            if (rest := len(sentences) - _MOST_REPORTED) > 0:
                sentences[_MOST_REPORTED:] = [f"The table has {rest:,} more."]
            yield Answer(f"In words{_held(model)}:")
            yield Bullets(sentences)
        yield Aggregate(printed := as_printed(table, model))
        if printed is not table:
            yield Aggregate(Detail(replace(table, title="Every coefficient")))
        yield from _equation(model, on_page=False)


def _on_page(model: Model, table: Sheet) -> Iterator[Block]:
    yield without_zeros(table, model)
    yield Slot("errors")
    if sentences := _sentences(model):
        yield Folded("Each coefficient in words", [f"In words{_held(model)}:", Bullets(sentences)])
    yield Folded(
        "The equation and its baseline", [*_equation(model, on_page=True), *baseline_sentences(model)]
    )


def _sentences(model: Model) -> list[str]:
    return [effect.sentence for effect in effects(model)]


def _held(model: Model) -> str:
    within = ", within a group" * bool(model.estimate.intercepts)
    return within + ", with the other predictors held fixed" * (len(model.spec.predictors) > 1)


def _equation(model: Model, on_page: bool) -> Iterator[Block]:
    method = model.method
    lines = (
        f"{method.scale.name.capitalize()} of ({odds_name(model, level)}) = {equation_text(model, level)}"
        for level in ([""] if method.single_score else model.cases.classes[1:])
    )
    if not on_page:
        yield from lines
    elif method.single_score:
        yield Markup(equation_html(equation_terms(model), model.scoring.scale, event_words(model)))
    else:
        yield Bullets(list(lines))
    if model.estimate.intercepts:
        yield "These are the log-odds in a typical group. Each group adds its own intercept to them."
    if any(part.is_level for column in model.design.columns for part in column.parts):
        yield "A statement in square brackets counts as 1 when it is true and 0 when it is not."


ESTIMATES: Section[Sheet] = Section(
    name="estimates",
    title="Estimates",
    order=100,
    pages=("model",),
    chapter="estimates",
    unasked=True,
    of_model=True,
    inputs=lambda subject: (subject.model, subject.with_rows, subject.medium == "page"),
    compute=lambda model, with_rows, brief, _: coefficient_sheet(model, with_rows, brief=brief),
    doing="Working out the intervals",
    blocks=_blocks,
    record=lambda subject, _: {
        "coefficients": subject.model.coefficients,
        "splines": knots_record(subject.model.design),
    },
)
