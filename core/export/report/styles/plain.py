"""The two styles in plain words: homework, and a one-page summary for a business."""

from collections.abc import Iterator
from dataclasses import replace

from ....errors import Notice
from ....explain.evaluate.cutoffs import frequency_verdict, gains_verdict
from ....explain.model.class_sheets import class_accuracy_verdict, labelled_scores
from ....explain.names import class_levels, event_words
from ....explain.sheet import Sheet
from ....explain.verdicts import accuracy_verdict
from ....sections.blocks import Answer, Block, Bullets, Chart
from ....sections.classes import CLASS_CONFUSION
from ....sections.classification import CLASSIFICATION
from ....sections.estimates import ESTIMATES
from ....sections.finding import FINDING
from ....sections.fit import FIT
from ....sections.probabilities import INTERACTION
from ..outline import Outline, Style, only
from ..results import counts_sentence
from ..study import Study
from .pictures import main_picture, unless_interaction

_CLEAREST_INTERACTION = only(
    replace(INTERACTION, blocks=lambda subject, found: INTERACTION.blocks(subject, found[:1])), Answer | Chart
)


def _accuracy(study: Study) -> list[Block]:
    if why := study.model.method.why_no_probability:
        return [f"There is no accuracy to report. {why}"]
    return (
        [accuracy_verdict(study.scores, study.cutoff)]
        if study.scores
        else [class_accuracy_verdict(labelled_scores(study.main))]
    )


def _usefulness(study: Study) -> list[Block]:
    if why := study.model.method.why_no_probability:
        return [f"It cannot score new cases. {why}"]
    if not study.scores:
        return [class_accuracy_verdict(labelled_scores(study.main))]
    scores = study.scores[study.rows]
    gains = gains_verdict(study.name, scores, event_words(study.model))
    return [Bullets([gains, frequency_verdict(scores, study.cutoff, class_levels(study.model))])]


def _limits(study: Study) -> Iterator[Block]:
    untested = bool(study.scores) and study.scores[study.rows].fitted_here
    lines = [
        counts_sentence(study),
        "The model was scored on the rows that it learnt from, so expect less on new ones." * untested,
        "The model shows what goes together, not what causes what, and holds only for cases like these.",
    ]
    yield " ".join(filter(None, lines))


HOMEWORK = Style(
    name="homework",
    label="Homework",
    summary="What the model found, its coefficients and equation, and how well it fits.",
    title="Predicting {}",
    chapters={
        "finding": Outline(
            "What the model found", (FINDING, *main_picture(), only(INTERACTION, Answer | Chart))
        ),
        "coefficients": Outline("Coefficients", (only(ESTIMATES, Answer | Bullets | Sheet | Notice | str),)),
        "fit": Outline("Fit", (only(FIT, Sheet),)),
        "accuracy": Outline("Accuracy", (CLASSIFICATION, only(CLASS_CONFUSION, Answer | Sheet)), _accuracy),
    },
)

BUSINESS = Style(
    name="business",
    label="Business summary",
    summary="One page: what matters, how well the model works, and its limits.",
    title="What predicts {}",
    layout="one page",
    chapters={
        "finding": Outline(
            "What matters",
            (FINDING, *map(unless_interaction, main_picture(most_rows=8)), _CLEAREST_INTERACTION),
        ),
        "usefulness": Outline("How well it works", opening=_usefulness),
        "limits": Outline("Before you rely on it", opening=_limits),
    },
)
