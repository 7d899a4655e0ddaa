"""The predictors ranked by the evidence for them, on comparable steps."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from ..charts.ranking import ranking_plot, ranking_rows
from ..design.terms import term_name
from ..explain.compare.ranking import ranking_note, ranking_sheet, rounding_note, step_label
from ..explain.infer.contrast_names import on_scale
from ..explain.numbers import interval_name
from ..infer.ranking import Ranked, RankedRatios, TermRanking, ranked_ratios, ranking_of
from ..jobs import Progress
from ..model.fitted import Model
from ..predict.disclosure import Disclosure
from ..table.naming import NO_LABELS
from .blocks import Aggregate, Block, Chart
from .ratios import why_no_effects
from .section import Record, Section
from .subject import Subject

_MOST_ON_PAGE, _MOST_REPORTED = 8, 24  # rows of the picture


class RankedPredictors(NamedTuple):
    ranking: TermRanking
    ratios: dict[str, RankedRatios]


def _inputs(subject: Subject) -> tuple[Hashable, ...]:
    model, most = subject.model, _MOST_ON_PAGE if subject.medium == "page" else None
    if subject.unlisted:
        most = len(set(model.spec.predictors) - subject.unlisted)
    return model, None if subject.with_rows else subject.disclosure, most


def _ranked(
    model: Model, disclosure: Disclosure | None, most: int | None, progress: Progress
) -> RankedPredictors:
    ratios = ranked_ratios(model, disclosure.rounding if disclosure else None, most, progress)
    return RankedPredictors(ranking_of(model), ratios)


def _blocks(subject: Subject, found: RankedPredictors) -> Iterator[Block]:
    model, on_page = subject.model, subject.medium == "page"
    rounding = rounding_note(model, subject.roundings, found.ratios)
    if rows := ranking_rows(found.ratios, _MOST_ON_PAGE if on_page else _MOST_REPORTED, brief=on_page):
        shown, every = len({name for name, _, _ in rows}), len(model.spec.predictors)
        note = f"The top {shown} of {every:,} predictors. " * (shown < every) + ranking_note(
            model, found.ranking, rounding
        )
        note += f" Lines show the {interval_name(model.spec.confidence)}." * model.has_errors
        what = "chance is" if model.method.has_probability else "odds are"
        yield Aggregate(
            Chart.of(
                lambda: ranking_plot(model, rows, subject.colour, two_lines=on_page),
                "Predictors ranked",
                "The predictors ranked.",
                f"{note} Right of the dashes, the {what} higher.",
            )
        )
    if not on_page:
        yield Aggregate(ranking_sheet(model, found.ranking, found.ratios, rounding))


def _entry(model: Model, one: Ranked, ratios: dict[str, RankedRatios]) -> Record:
    """An interaction has no one ratio, and a multinomial model has one for each class."""
    own = ratios.get(one.columns[0]) if len(one.columns) == 1 else None
    names = ("odds_ratio", "odds_ratio_low", "odds_ratio_high")
    entry: dict[str, object] = dict.fromkeys(("statistic", "df", "p", "comparison", "at", "estimate", *names))
    entry |= one.test._asdict() if one.test else {}
    if own:
        pair = own.step.pair
        entry |= {
            "comparison": step_label(own.step.predictor, pair.base, pair.value, naming=NO_LABELS),
            "at": dict(own.step.usual),
        }
    if own and len(own.overall) == 1:
        (row,) = own.overall
        entry["estimate"] = row.estimate
        if model.method.has_odds_ratios:
            entry |= zip(names, (on_scale(model, x) for x in (row.estimate, row.low, row.high)), strict=True)
    return entry


def _record(subject: Subject, found: RankedPredictors) -> Record:
    """In the model's order, as the other lists of terms are."""
    model, ranked = subject.model, list(enumerate(found.ranking.ranked, 1))
    ranked.sort(key=lambda pair: model.spec.terms.index(pair[1].terms[0]))
    return {
        "ranking": [
            {"term": " + ".join(map(term_name, one.terms)), "rank": rank, **_entry(model, one, found.ratios)}
            for rank, one in ranked
        ]
    }


RANKING = Section(
    name="ranking",
    title="Predictors ranked",
    order=60,
    of_model=True,
    why_not=why_no_effects,
    inputs=_inputs,
    compute=_ranked,
    doing="Ranking the predictors",
    blocks=_blocks,
    record=_record,
)
