"""The main measures within each level of a column, such as site or sex."""

from collections.abc import Hashable, Iterator

from ..charts.subgroups import subgroup_plot
from ..evaluate.scores import Scores
from ..evaluate.subgroups import subgroup_figures, subgroups
from ..explain.validation_sheets import subgroup_sheet, subgroup_verdict
from .blocks import Answer, Block, Chart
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
    yield Answer(subgroup_verdict(subject.name, groups, column))
    yield Chart.of(lambda: subgroup_plot(groups, whole, subject.colour), "AUC by subgroup")
    yield subgroup_sheet(groups, whole, column, subject.cutoff)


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
