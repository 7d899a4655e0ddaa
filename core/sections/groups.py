"""How much the groups of a random-intercept model differ, and each group's own intercept."""

from collections.abc import Iterator

from ..charts.groups import MOST_DRAWN, caterpillar_plot
from ..explain.model.group_variation import (
    against_ordinary,
    grouping_name,
    has_intercepts,
    variation_sheet,
    variation_verdict,
)
from ..explain.numbers import interval_name
from ..infer.group_variation import GroupVariation, each_group, group_variation
from ..model.random_intercepts import icc, median_odds_ratio
from .blocks import Aggregate, Answer, Block, Chart, Download
from .section import Record, Section
from .subject import Subject


def _blocks(subject: Subject, found: GroupVariation) -> Iterator[Block]:
    model, column = subject.model, grouping_name(subject.model)
    yield Answer(variation_verdict(found))
    if found.sd:
        some = f" {MOST_DRAWN} of the {found.count:,} are drawn, evenly by rank." * (found.count > MOST_DRAWN)
        # Not an aggregate: a group may be one person, and its intercept tells of their outcomes.
        yield Chart.of(
            lambda: caterpillar_plot(each_group(model), column, subject.colour),
            "Each group's intercept",
            f"The intercept of each {column}, with its {interval_name(model.spec.confidence)}.",
            f"A group with few rows is drawn towards 0, so this is no league table.{some}",
        )
    yield Aggregate(variation_sheet(found))
    yield against_ordinary(found)
    if found.sd:
        yield Download("Download every group", lambda: each_group(model), "Groups", 7 * found.count)


def _record(_: Subject, found: GroupVariation) -> Record:
    figures = {
        name + end: of(sd)
        for name, of in (("sd", float), ("icc", icc), ("median_odds_ratio", median_odds_ratio))
        for end, sd in (("", found.sd), ("_low", found.low), ("_high", found.high))
    }
    test = {"ordinary_aic": found.ordinary_aic, "lr_statistic": found.lr_statistic, "lr_p": found.p}
    column, nodes = found.model.spec.own_group_column, found.model.estimate.nodes
    return {"groups": {"column": column, "n": found.count, **figures, **test, "nodes": nodes}}


GROUPS = Section(
    name="groups",
    title="Groups",
    order=120,
    pages=("model",),
    chapter="estimates",
    unasked=True,
    of_model=True,
    offered=lambda subject: has_intercepts(subject.model),
    compute=group_variation,
    doing="Measuring how the groups differ",
    blocks=_blocks,
    record=_record,
)
