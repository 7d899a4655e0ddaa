"""Odds ratios between chosen values."""

from collections.abc import Iterator
from typing import NamedTuple

from ..charts.effects import curve_plot, ratios_plot
from ..explain.infer.contrast_names import on_scale, pair_label
from ..explain.infer.effect_sheets import ratios_sheet
from ..explain.infer.effect_verdicts import ratios_verdict
from ..explain.numbers import interval_name
from ..infer.changes import Choices
from ..infer.predictor import predictors_of
from ..infer.ratios import Ratios, effect_curve, odds_ratios, ratios_of
from ..jobs import Progress
from ..model.fitted import Model
from ..table.naming import NO_LABELS
from .blocks import Aggregate, Answer, Block, Chart, Detail
from .section import Record, Section
from .subject import Subject


class Compared(NamedTuple):
    ratios: list[Ratios]  # of the chosen predictor, or of each
    curve: Ratios | None = None  # across a chosen number's range


def _compared(model: Model, choices: Choices, name: str, unlisted: frozenset[str], _: Progress) -> Compared:
    if not name:
        return Compared([one for one in odds_ratios(model, choices) if one.predictor.name not in unlisted])
    predictor = predictors_of(model)[name]
    varies = not predictor.levels and predictor.sd > 0
    return Compared([ratios_of(predictor, choices)], effect_curve(predictor, choices) if varies else None)


def _blocks(subject: Subject, found: Compared) -> Iterator[Block]:
    model, curve = subject.model, found.curve
    if subject.selection.predictor:
        (ratios,) = found.ratios
        yield Answer(ratios_verdict(ratios))
        if not ratios.rows:
            return
        if curve:
            band = "" if model.why_no_errors else f" The band is the {interval_name(model.spec.confidence)}."
            note = f"Drawn across the middle 98% of the {model.cases.role} rows.{band}"
            yield Chart.of(lambda: curve_plot(curve, subject.colour), "Effect plot", note=note)
        else:
            yield Chart.of(lambda: ratios_plot(ratios, subject.colour), "Effect plot")
    sheet = ratios_sheet(model, found.ratios)
    # The crude table repeats these, where the model has one.
    yield Aggregate(sheet if model.why_no_errors else Detail(sheet))


def ratio_records(ratios: Ratios) -> list[Record]:
    predictor, model = ratios.predictor, ratios.predictor.model
    records: list[Record] = []
    for row in ratios.rows:
        figures = {"estimate": row.estimate, "ci_low": row.low, "ci_high": row.high}
        names = ("odds_ratio", "odds_ratio_low", "odds_ratio_high") if model.method.has_odds_ratios else ()
        records.append(
            {
                "column": predictor.name,
                "comparison": pair_label(predictor, row.pair, NO_LABELS),
                "at": dict(row.setting),
                "class": row.outcome or None,
                **figures,
                "p": row.p,
                **{name: on_scale(model, x) for name, x in zip(names, figures.values(), strict=False)},
            }
        )
    return records


def why_no_effects(subject: Subject) -> str:
    """A command prints its empty list instead."""
    if subject.unlisted and subject.unlisted.issuperset(subject.model.spec.predictors):
        return "The penalty leaves out every predictor."
    return "" if subject.model.spec.terms or subject.medium == "text" else "The model has no predictors."


RATIOS = Section(
    name="ratios",
    title="Between values",
    order=200,
    pages=("model",),
    tab="Effects",
    chapter="effects",
    of_model=True,
    why_not=why_no_effects,
    inputs=lambda subject: (subject.model, subject.contrasts, subject.selection.predictor, subject.unlisted),
    compute=_compared,
    doing="Working out the effect",
    blocks=_blocks,
    record=lambda _, found: {"ratios": [record for one in found.ratios for record in ratio_records(one)]},
)
