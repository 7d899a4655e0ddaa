"""The purposes that a report can have. Each picks among the sections, and composes no analysis."""

from ..outline import Style
from .apa import APA
from .clinical import ASSOCIATION, PREDICTION
from .plain import BUSINESS, HOMEWORK

__all__ = ["APA", "ASSOCIATION", "BUSINESS", "FULL", "HOMEWORK", "PREDICTION", "STYLES"]

FULL = Style(
    name="full",
    label="Everything",
    summary="Every table and picture, with a live cutoff slider and a calculator.",
    title="Predicting {}",
    chapters={},
)
STYLES = {style.name: style for style in (HOMEWORK, APA, ASSOCIATION, PREDICTION, BUSINESS, FULL)}
