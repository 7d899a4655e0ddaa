"""A report's calculator. In the app, the Predict page hosts the same picture and keeps its cases."""

from .blocks import Aggregate
from .live import calculator
from .section import Section
from .subject import Subject


def _why_not(subject: Subject) -> str:
    model = subject.model
    return model.why_no_single_score or "The model has no predictors to move." * (not model.spec.terms)


WHAT_IF: Section[None] = Section(
    name="what_if",
    title="What if",
    order=1000,
    chapter="what-if",
    why_not=_why_not,
    blocks=lambda subject, _: [Aggregate(calculator(subject))],
)
