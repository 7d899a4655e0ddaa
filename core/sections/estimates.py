"""The coefficients: as a table, sentences and an equation."""

from collections.abc import Iterator

from ..explain.effects import effects, equation_terms, equation_text, odds_name
from ..explain.knots import knots_record
from ..explain.model_sheets import coefficient_sheet
from ..explain.names import event_name
from ..explain.sheet import Sheet
from ..model.fitted import Model
from ..web.markup import equation_html
from .blocks import Aggregate, Answer, Block, Bullets, Markup, Slot, Subheading
from .section import Section
from .subject import Subject

_MOST_REPORTED = 20  # sentences


def _blocks(subject: Subject, table: Sheet) -> Iterator[Block]:
    if subject.medium == "text":
        yield table
        return
    model, on_page = subject.model, subject.medium == "page"
    if not on_page:
        yield from _in_words(model, on_page)
    yield Aggregate(table)
    if on_page:
        yield Slot("errors")
        yield from _in_words(model, on_page)
    yield from _equation(model, on_page)


def _in_words(model: Model, on_page: bool) -> Iterator[Block]:
    if not (sentences := [effect.sentence for effect in effects(model)]):
        return
    title = "In words" + ", with the other predictors held fixed" * (len(model.spec.predictors) > 1)
    if not on_page and (rest := len(sentences) - _MOST_REPORTED) > 0:
        sentences[_MOST_REPORTED:] = [f"The table has {rest:,} more."]
    yield Subheading(title) if on_page else Answer(f"{title}:")
    yield Bullets(sentences)


def _equation(model: Model, on_page: bool) -> Iterator[Block]:
    method = model.method
    lines = (
        f"{method.scale.name.capitalize()} of ({odds_name(model, level)}) = {equation_text(model, level)}"
        for level in ([""] if method.single_score else model.cases.classes[1:])
    )
    if not on_page:
        yield from lines
    else:
        yield Subheading("Equation")
        if method.single_score:
            yield Markup(equation_html(equation_terms(model), method.scale, event_name(model.spec)))
        else:
            yield Bullets(list(lines))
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
    inputs=lambda subject: (subject.model, subject.with_rows),
    compute=lambda model, with_rows, _: coefficient_sheet(model, with_rows),
    doing="Working out the intervals",
    blocks=_blocks,
    record=lambda subject, _: {
        "coefficients": subject.model.coefficients,
        "splines": knots_record(subject.model.design),
    },
)
