"""The decision curve: the net benefit of acting on the model, at each cutoff."""

from collections.abc import Iterator

from ..charts.cutoffs import decision_curve_plot
from ..explain.evaluate.cutoffs import benefit_verdict
from ..explain.glossary import GLOSSARY
from ..explain.scored_on import models_note, on_population
from .blocks import Aggregate, Answer, Block, Chart
from .section import Section, needs_one_score
from .subject import Subject


def _blocks(subject: Subject, _: None) -> Iterator[Block]:
    shown, cutoff = subject.shown, subject.cutoff
    yield Answer(benefit_verdict(subject.name, shown[subject.name], cutoff))
    if subject.medium == "text":
        return
    curve = decision_curve_plot(shown, subject.colours, cutoff)
    dot = " The dot marks the cutoff." * bool(cutoff <= curve.layout.xaxis.range[1])
    caption = f"The decision curve {on_population(shown[subject.name]).lower()}.{dot}"
    if subject.medium == "report":
        curve.update_layout(height=320)
    yield Aggregate(Chart.of(lambda: curve, "Decision curve", caption))
    if subject.medium == "page":
        weighting = models_note({name: [one] for name, one in shown.items()})
        yield f"Net benefit: {GLOSSARY['net_benefit'].help} {weighting}"


DECISION_CURVE = Section(
    name="decision_curve",
    title="Decision curve",
    order=730,
    pages=("cutoff",),
    chapter="cutoff",
    why_not=needs_one_score("A decision curve needs"),
    blocks=_blocks,
)
