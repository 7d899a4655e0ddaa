"""The main measures within each level of a column, such as site or sex."""

from collections.abc import Hashable, Iterator

from ..charts.subgroups import subgroup_plot
from ..evaluate.scores import Scores
from ..evaluate.subgroups import subgroup_figures, subgroups
from ..explain.rows_shown import scored_rows
from ..explain.validation_sheets import subgroup_sheet, subgroup_verdict
from ..table.rounding import LEAST_GROUP, is_small
from .blocks import Aggregate, Answer, Block, Chart
from .section import Record, Section, needs_one_score
from .subject import Subject

Groups = dict[str | None, Scores]


def _inputs(subject: Subject) -> tuple[Hashable, ...]:
    return subject.scores[subject.own_rows], subject.model.table, subject.selection.subgroup


def _blocks(subject: Subject, groups: Groups) -> Iterator[Block]:
    whole, column = subject.scores[subject.own_rows], subject.selection.subgroup
    if not whole.size:
        yield Answer("There are no such rows to divide.")
        return
    shown = groups if subject.with_rows else _without_small(groups)
    naming = subject.model.naming
    shown = {level and naming.level(column, level): one for level, one in shown.items()}
    column = naming.column(column)
    yield Answer(subgroup_verdict(subject.name, shown, column))
    if shown:
        caption = f"The AUC within each level of {column}."
        yield Aggregate(
            Chart.of(
                lambda: subgroup_plot(shown, whole, subject.colour),
                "AUC by subgroup",
                caption,
                rows=scored_rows(subject.assessments, {subject.name: {subject.own_rows: whole}}),
            )
        )
    yield Aggregate(subgroup_sheet(shown, whole, column, subject.cutoff))
    if len(shown) < len(groups):
        yield f"Subgroups of fewer than {LEAST_GROUP} are left out, with any that would give them away."


def _without_small(groups: Groups) -> Groups:
    """What is left out could be worked out from the whole, so together it must not be small either."""
    hidden: list[str | None] = []
    for level in sorted(groups, key=lambda level: groups[level].size):
        if is_small(groups[level].size) or is_small(sum(groups[one].size for one in hidden)):
            hidden.append(level)
    return {level: one for level, one in groups.items() if level not in hidden}


def _record(subject: Subject, groups: Groups) -> Record:
    levels = [{"name": level, **subgroup_figures(one, subject.cutoff)} for level, one in groups.items()]
    return {"subgroups": {"column": subject.selection.subgroup, "rows": subject.own_rows, "levels": levels}}


SUBGROUPS: Section[Groups] = Section(
    name="subgroups",
    title="Subgroups",
    order=760,
    pages=("roc",),
    unasked=True,
    offered=lambda subject: subject.selection.subgroup or subject.medium == "page",  # which asks for one
    why_not=needs_one_score("Results by subgroup need"),
    inputs=_inputs,
    compute=lambda whole, table, column, _: subgroups(whole, table, column),
    doing="Dividing the rows",
    blocks=_blocks,
    record=_record,
)
