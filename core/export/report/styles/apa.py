"""APA 7: a results section, the table of coefficients and one figure."""

import math
from collections.abc import Iterator
from dataclasses import replace

from ....explain.infer.contrast_names import on_scale
from ....explain.italics import chained, italic
from ....explain.model.baseline import as_printed
from ....explain.model.effects import unlisted_zeros
from ....explain.model.knots import knots_notes
from ....explain.model.model_sheets import coefficient_sheet
from ....explain.names import event_words, option_notes, outcome_note, outcome_words, question_quoter
from ....explain.numbers import fixed, p_value
from ....explain.sheet import Cell, Heading, Sheet
from ....sections.blocks import Aggregate, Block, Chart
from ....sections.curve import has_one_curve
from ....sections.probabilities import INTERACTION
from ....sections.subject import Subject
from ..outline import Outline, Style, edited
from .apa_notation import bounded, bracketed, decimals, equals, places_for, symbol, title_case, with_symbols
from .apa_results import results_paragraphs
from .pictures import main_picture, unless_interaction

# By the glossary key of the coefficient table's heading.
_SYMBOLS = {"estimate": "B", "se": "SE", "robust_errors": "SE", "p": "p", "odds_ratio": "OR"}


def _table(subject: Subject) -> list[Block]:
    """The coefficient table's own numbers, in the APA's notation."""
    model = subject.model
    sheet = as_printed(coefficient_sheet(model, subject.with_rows, vs="vs."), model)
    kept = {
        at: one for at, one in enumerate(sheet.headings) if one.help in (*_SYMBOLS, "statistic", "interval")
    }
    sizes = model.coefficients["se"] if model.has_errors else abs(model.estimates)
    places, null = places_for(sizes), on_scale(model, 0)
    rows = [
        [
            replace(row[0], help=""),
            *(_cell(row[at], heading.help, places, null) for at, heading in kept.items() if len(row) > 1),
        ]
        for row in sheet.rows
        if not any(cell.help == "reference" for cell in row)  # the other levels' names give it
    ]
    headings = [Heading("Predictor"), *(_heading(subject, heading) for heading in kept.values())]
    kind = "Model" if model.method.least_squares else "Regression"
    title = _title(subject, f"{model.method.label} {kind} predicting {outcome_words(model)}")
    return [Aggregate(Sheet(title, headings, rows, chained(*_notes(subject), between=" ")))]


def _title(subject: Subject, words: str) -> str:
    return title_case(question_quoter(subject.model.table)(words))


def _heading(subject: Subject, heading: Heading) -> Heading:
    if heading.help != "interval":
        label = symbol(_SYMBOLS.get(heading.help, heading.label))
    else:
        label = chained(
            f"{heading.label} for ", italic("OR" if subject.model.method.has_odds_ratios else "B")
        )
    return Heading(label, parts=heading.parts)


def _cell(cell: Cell, key: str, places: int, null: float) -> Cell:
    if not cell.values or cell.quiet:  # such as an aliased term
        return Cell(cell.text, cell.values)
    if math.isnan(cell.values[0]):
        return Cell("—", cell.values)
    if key == "interval":
        return Cell(bracketed(cell.values[0], cell.values[1], places, null), cell.values)
    (value,) = cell.values
    if key == "p":
        return Cell(bounded(p_value(value)), cell.values)
    return Cell(fixed(value) if key == "statistic" else decimals(value, places), cell.values)


def _notes(subject: Subject) -> Iterator[str]:
    model = subject.model
    yield chained(equals("N", f"{model.cases.size:,}"), ".")
    yield outcome_note(model)
    meanings = [
        equals("B", f"unstandardized coefficient ({model.method.scale.name})"),
        equals("OR", "odds ratio") if model.method.has_odds_ratios else "",
        "CI = confidence interval" * model.has_errors,
    ]
    yield chained(chained(*meanings, between="; "), ".")
    yield model.why_no_errors or with_symbols(f"{model.inference.description}.")
    if zeros := unlisted_zeros(model):
        yield f"The penalty sets {zeros:,} more coefficients to 0."
    yield model.method.words.reading
    yield from option_notes(model)
    yield from knots_notes(model.design, subject.with_rows, model.naming)


def _figure(subject: Subject, block: Block) -> Block | None:
    if not isinstance(block, Chart):
        return None
    spec = subject.model.naming.applied(subject.model.spec)
    event = event_words(subject.model)
    if INTERACTION.offered(subject):
        title = f"Predicted Probability of {event}: {block.names[0]}"
    elif has_one_curve(subject):
        title = f"Predicted Probability of {event} by {spec.predictors[0]}"
    else:
        # The note says in what order, and the title says the rest.
        title, block = f"Predictors of {spec.outcome}, Ranked", replace(block, caption="")
    return replace(block, names=[_title(subject, title), *block.names[1:]])


APA = Style(
    name="apa",
    label="APA 7",
    summary="A results section, a table and a figure, in APA notation.",
    title="Predictors of {}",
    title_case=title_case,
    layout="apa",
    scores=False,
    chapters={
        "apa-results": Outline("Results", referring=results_paragraphs),
        "apa-table": Outline("Table", opening=_table, headed=False),
        "apa-figure": Outline(
            "Figure",
            (
                edited(INTERACTION, _figure),
                *(unless_interaction(edited(one, _figure)) for one in main_picture()),
            ),
            headed=False,
        ),
    },
)
