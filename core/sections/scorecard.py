"""Scoring by hand: a scorecard, its risks by score, a whole-number risk score and a nomogram."""

from collections.abc import Iterator

from ..charts.nomogram import nomogram_plot
from ..errors import Notice
from ..explain.model import scorecard as words
from ..explain.names import event_words
from ..model.points import PointScale
from ..predict.disclosure import Disclosure
from ..predict.nomogram import Nomogram, nomogram
from ..predict.scorecard import (
    USUAL_RISK_POINTS,
    CardPredictor,
    Rounded,
    Scorecard,
    counted_scorecard,
    points_at,
    rounded_model,
    score_bands,
    why_no_scorecard,
)
from .blocks import Aggregate, Answer, Block, Chart, Columns, Detail, Folded, Slot
from .section import Record, Section
from .subject import Subject


def _card_blocks(subject: Subject, card: Scorecard) -> Iterator[Block]:
    yield Answer(words.card_verdict(card, subject.model))
    yield Slot("scale")
    if turned := words.reversed_sentence(card, subject.model):
        yield Notice("points_reversed", turned)
    yield Aggregate(words.card_sheet(card, subject.model, hide_small=not subject.with_rows))


def _card_record(subject: Subject, card: Scorecard) -> Record:
    def characteristic(one: CardPredictor) -> Record:
        assert one.rows is not None and one.rates is not None
        columns = (
            one.bins.levels,
            one.rows.tolist(),
            one.rates.tolist(),
            one.coding.weights,
            one.points.tolist(),
        )
        keys = ("bin", "n", "event_rate", "woe", "points")
        return {
            "name": one.bins.column,
            "iv": one.coding.information_value,
            **({"groups": one.bins.groups} if one.bins.edges is None else {"edges": one.bins.edges}),
            "bins": [dict(zip(keys, row, strict=True)) for row in zip(*columns, strict=True)],
        }

    bands = score_bands(card.scale, subject.scores[subject.rows])
    return {
        "scorecard": {
            "base_points": card.base_points,
            "characteristics": list(map(characteristic, card.characteristics)),
            "cutoff_points": float(points_at(card.scale, subject.cutoff)),
            "bands": bands.to_dict("records"),
        }
    }


def _all_card_blocks(subject: Subject, card: Scorecard) -> Iterator[Block]:
    yield from _card_blocks(subject, card)
    if subject.medium == "text":  # one flag gives the whole of it
        yield from _band_blocks(subject, None)


SCORECARD: Section[Scorecard] = Section(
    name="scorecard",
    title="Scorecard",
    order=860,
    chapter="scorecard",
    offered=lambda subject: subject.medium != "report" or subject.model.spec.binned,
    why_not=lambda subject: why_no_scorecard(subject.model.scoring),
    compute=lambda model, _: counted_scorecard(model),
    doing="Counting the bins",
    blocks=_all_card_blocks,
    record=_card_record,
)


def _band_blocks(subject: Subject, _: None) -> Iterator[Block]:
    model, scores = subject.model, subject.scores[subject.rows]
    scale = model.scoring.point_scale or PointScale()
    if subject.medium != "page":  # where it heads the page
        yield words.ranking_verdict(model, scores)
    yield Answer(words.cutoff_verdict(scale, model, scores, subject.cutoff))
    yield Aggregate(words.bands_sheet(scale, score_bands(scale, scores), scores))


SCORE_BANDS: Section[None] = Section(
    name="score_bands",
    title="Score to risk",
    order=862,
    chapter="scorecard",
    offered=lambda subject: subject.model.scoring.point_scale,
    blocks=_band_blocks,
)


def _risk_blocks(subject: Subject, found: Rounded) -> Iterator[Block]:
    model = subject.model
    yield Answer(words.rounding_verdict(found))
    tables = words.items_sheet(found.score.items, model), words.totals_sheet(found.risks, model)
    yield Columns(
        [[Aggregate(tables[0]), Aggregate(words.rounding_sheet(found))], [Aggregate(tables[1])]], (3, 2)
    )
    yield Folded("Check the risks against the outcomes", [Aggregate(words.observed_sheet(found))])


def _risk_record(subject: Subject, found: Rounded) -> Record:
    items = [
        {
            "name": item.column,
            "points": item.points,
            **({"levels": item.levels} if item.levels else {"edges": item.edges}),
        }
        for item in found.score.items
    ]
    return {
        "risk_score": {
            "items": items,
            "risks": found.risks.tolist(),
            "rows": found.exact.row_set,
            "model": words.rounding_figures(found.exact),
            "rounded": words.rounding_figures(found.rounded),
            "mean_gap": words.mean_gap(found),
        }
    }


def _by_hand(subject: Subject) -> bool:
    """A report has these where the model keeps a risk score, or where its chapter would have nothing else."""
    model = subject.model
    alone = not (model.spec.binned or model.scoring.point_scale)
    return subject.medium != "report" or model.spec.risk_points is not None or alone


RISK_SCORE: Section[Rounded] = Section(
    name="risk_score",
    title="Risk score",
    order=864,
    chapter="scorecard",
    offered=_by_hand,
    why_not=lambda subject: subject.model.scoring.why_no_risk_score,
    inputs=lambda subject: (
        subject.main,
        subject.model.spec.risk_points or subject.selection.risk_points or USUAL_RISK_POINTS,
    ),
    compute=lambda assessment, most, _: rounded_model(assessment, most),
    doing="Rounding the model",
    blocks=_risk_blocks,
    record=_risk_record,
)


def _nomogram_blocks(subject: Subject, found: Nomogram) -> Iterator[Block]:
    model = subject.model
    yield Answer(
        "Find each predictor's value, read its points straight above on the top line, and add them up. The "
        "probability is straight below that total.",
        "Nothing is rounded, so it ranks and is calibrated as the model is.",
    )
    yield Aggregate(
        Chart.of(
            lambda: nomogram_plot(found, model.naming, event_words(model), subject.colour),
            "Nomogram",
            "The model as a nomogram.",
        )
    )
    yield Folded("The same in numbers", [Aggregate(Detail(words.nomogram_sheet(found, model)))])


def _nomogram_record(subject: Subject, found: Nomogram) -> Record:
    axes = [
        {"name": axis.column, "values": axis.labels, "points": axis.points.tolist()} for axis in found.axes
    ]
    return {"nomogram": {"axes": axes, "risks": found.risks.tolist(), "totals": found.totals.tolist()}}


NOMOGRAM: Section[Nomogram] = Section(
    name="nomogram",
    title="Nomogram",
    order=866,
    chapter="scorecard",
    offered=_by_hand,
    why_not=lambda subject: subject.model.scoring.why_no_risk_score,
    compute=lambda model, _: nomogram(model, Disclosure(model, model.table)),
    doing="Laying out the axes",
    blocks=_nomogram_blocks,
    record=_nomogram_record,
)
