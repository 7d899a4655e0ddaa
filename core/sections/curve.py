"""The fitted probability along a predictor, over the data."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from ..charts.model import response_plot, score_histogram
from ..design.coding import Numeric
from ..errors import listed
from ..evaluate.response import Response, codings_by_column, response_to
from ..explain.model.effects import curved_columns
from ..explain.numbers import interval_name, plain
from ..explain.scored_on import in_population
from ..infer.linked_columns import moved_columns
from ..jobs import Progress
from ..model.fitted import Model
from ..predict.disclosure import Disclosure
from . import without_rows
from .blocks import Aggregate, Block, Chart, Subheading
from .section import Section
from .subject import Subject

_MOST_CURVES = 4


def has_one_curve(subject: Subject) -> bool:
    """Then that is the model's picture, and otherwise the predictors ranked."""
    return len(moved_columns(subject.model)) == 1 and subject.model.method.has_probability


def _inputs(subject: Subject) -> tuple[Hashable, ...]:
    model, columns = subject.model, subject.model.spec.predictors
    if subject.selection.predictor:
        columns = (subject.selection.predictor,)
    elif len(columns) > 2:
        columns = tuple(curved_columns(model)[:_MOST_CURVES])
    return model, tuple(columns), None if subject.with_rows else subject.disclosure


def _responses(
    model: Model, columns: tuple[str, ...], disclosure: Disclosure | None, _: Progress
) -> dict[str, Response]:
    return {
        column: without_rows.response(model, column, disclosure) if disclosure else response_to(model, column)
        for column in columns
    }


def _curves(subject: Subject, responses: dict[str, Response]) -> Iterator[Block]:
    model, on_page = subject.model, subject.medium == "page"
    level = interval_name(model.spec.confidence) * (model.has_errors and model.method.single_score)
    for column, response in responses.items():
        name = model.naming.column(column)
        caption = f"The probability along {name} on {model.cases.role} rows{level and f', with its {level}'}."
        caption += " It is averaged over the groups." * bool(model.estimate.intercepts)
        if response.held:
            caption += " The other predictors are held at their median or commonest level."
        draw = partial(response_plot, model, response, subject.colour, subject.with_rows)
        yield Aggregate(Chart.of(draw, "Fitted curve over the data", caption))
        if on_page:
            yield _note(subject, response, level)


def _blocks(subject: Subject, responses: dict[str, Response]) -> Iterator[Block]:
    on_page = subject.medium == "page"
    yield from _curves(subject, responses)
    if on_page and subject.model.method.single_score:
        yield from _histograms(subject)
    elif on_page and not responses:
        yield "Add a predictor to see how the classes' probabilities follow it."


def _note(subject: Subject, response: Response, level: str) -> str:
    """It quotes the values held, which a report without rows could not."""
    model = subject.model
    fitted_to_none = model.method.given and not model.cases.is_split
    where = f"On {'all' if fitted_to_none else model.cases.role} rows"
    where += in_population(subject.main.train) if model.method.single_score else ""
    note = f"{where}, with the curve's {level}." if level else f"{where}."
    if held := listed(
        f"{model.naming.column(name)} = {_shown(model, name, value)}" for name, value in response.held.items()
    ):
        note += (
            f" The curve holds the other predictors at their median or commonest level: {held}. The observed "
            "rates mix all rows, so they need not lie on it."
        )
    return note


def _shown(model: Model, column: str, value: float | str) -> str:
    if isinstance(value, str):
        return model.naming.level(column, value)
    coding = codings_by_column(model)[column]
    is_date = isinstance(coding, Numeric) and coding.is_date
    return str(pd.Timestamp(value, unit="D").date()) if is_date else plain(value)


def _histograms(subject: Subject) -> Iterator[Block]:
    model, scores = subject.model, {"Fitted probability": subject.main.train.probability}
    if model.method.scale.bounded:
        scores = {f"Fitted {model.method.scale.name}": model.fitted_linear} | scores
    yield Subheading("Fitted values")
    yield Chart(
        lambda: [score_histogram(model, values, title) for title, values in scores.items()],
        [f"Histogram: {title.lower()}" for title in scores],
    )


CURVE = Section(
    name="curve",
    title="Curve",
    order=300,
    pages=("model",),
    chapter="estimates",
    of_model=True,
    offered=lambda subject: subject.model.method.has_probability,
    inputs=_inputs,
    compute=_responses,
    doing="Tracing the curve",
    blocks=_blocks,
)

# The Model page's first picture, where there is one predictor.
S_CURVE = replace(CURVE, name="s_curve", title="Curve over the data", pages=(), chapter="", blocks=_curves)
