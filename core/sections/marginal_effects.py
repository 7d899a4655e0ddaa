"""Average marginal effects."""

from collections.abc import Iterator
from functools import partial

from ..charts.effects import margins_plot
from ..explain.infer.effect_sheets import margins_sheet
from ..explain.infer.effect_verdicts import margins_verdict
from ..infer.marginal_effects import Margin, marginal_effects
from .blocks import Aggregate, Answer, Block, Chart
from .ratios import why_no_effects
from .section import Record, Section
from .subject import Subject


def _blocks(subject: Subject, margins: list[Margin]) -> Iterator[Block]:
    model, margins = subject.model, [one for one in margins if one.predictor.name not in subject.unlisted]
    yield Answer(margins_verdict(model, margins))
    if margins:
        if subject.medium == "page":
            note = "A number's average slope is drawn for the distance between its quartiles."
            draw = partial(margins_plot, model, margins, subject.colour)
            yield Chart.of(draw, "Average marginal effects", note=note * any(not m.level for m in margins))
        yield Aggregate(margins_sheet(model, margins))


def _record(_: Subject, margins: list[Margin]) -> Record:
    rows = [
        {"term": m.name, "estimate": m.estimate, "se": m.se, "p": m.p, "ci_low": m.low, "ci_high": m.high}
        for m in margins
    ]
    return {"effects": rows}


MARGINAL_EFFECTS = Section(
    name="effects",
    title="Percentage points",
    order=220,
    pages=("model",),
    tab="Effects",
    chapter="effects",
    of_model=True,
    why_not=why_no_effects,
    lack="The table of marginal effects is left out.",
    compute=marginal_effects,
    doing="Averaging over the rows",
    blocks=_blocks,
    record=_record,
)
