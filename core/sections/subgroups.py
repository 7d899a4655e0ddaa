"""Within each level of a column, such as site or sex: the main measures, and how the cutoff treats it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import plotly.graph_objects as go

from ..charts.subgroups import subgroup_plot
from ..errors import Notice, quoted, shortened
from ..evaluate.curves import Interval
from ..evaluate.fairness import SHARES, fairness
from ..evaluate.row_values import why_absent
from ..evaluate.scores import Scores
from ..evaluate.subgroups import Subgroups, check_reference, subgroup_name
from ..explain.evaluate.fairness import (
    Treatment,
    errors_sheet,
    errors_verdict,
    fairness_caveat,
    shares_sheet,
    shares_verdict,
)
from ..explain.evaluate.validation_sheets import subgroup_sheet, subgroup_verdict
from ..explain.names import class_levels
from ..explain.rows_shown import scored_rows
from ..jobs import Progress
from ..table.rounding import LEAST_GROUP
from .blocks import Aggregate, Answer, Block, Chart
from .section import Record, Section, needs_one_score
from .subject import Subject

Divided = tuple[Subgroups, ...]  # the rows chosen, and then any second file's


def _second_files(subject: Subject) -> list[Scores]:
    """They follow the model's own rows, unless one set of rows was chosen."""
    return [one for one in subject.scores.values() if one.second is not None and not subject.selection.rows]


def _inputs(subject: Subject) -> tuple[Hashable, ...]:
    column = subject.selection.subgroup
    further = (one for one in _second_files(subject) if not why_absent(one, column))
    return (subject.scores[subject.own_rows], *further), column


def _divided(sets: tuple[Scores, ...], column: str, _: Progress) -> Divided:
    return tuple(Subgroups.of(scores, column) for scores in sets)


def _blocks(subject: Subject, divided: Divided) -> Iterator[Block]:
    selection = subject.selection
    if subject.medium == "text":  # a report's saved choice may be of a level that has gone since
        check_reference(divided, selection.subgroup, selection.versus)
    wanted, caveat = selection.versus or None, ""
    for groups in divided:
        if not groups.whole.size:
            yield Answer("There are no such rows to divide.")
            continue
        shown = groups if subject.with_rows else groups.without_small()
        if selection.subgroup_view != "fairness":
            yield from _performance(subject, shown)
        if selection.subgroup_view != "performance" and len(shown.members) > 1:
            reference = shown.reference(wanted)
            treatment = _treatment(subject, shown, reference)
            yield from _fairness(subject, shown, treatment)
            if selection.versus and selection.versus != reference:
                yield f"The chosen subgroup is not here, so {quoted(treatment.reference)} is the reference."
            wanted, caveat = wanted or reference, caveat or fairness_caveat(treatment)
        elif selection.subgroup_view == "fairness":
            yield Answer("These rows are all in one subgroup, so there is nothing to compare.")
        if len(shown.members) < len(groups.members):
            yield f"Subgroups of fewer than {LEAST_GROUP} are left out, with any that would give them away."
    yield from filter(None, [caveat])
    for why in filter(None, (why_absent(one, selection.subgroup) for one in _second_files(subject))):
        yield Notice("absent", f"The second file has no subgroups. {why}")


def _label(subject: Subject, level: str | None) -> str:
    return subgroup_name(level and subject.model.naming.level(subject.selection.subgroup, level))


def _rows_shown(subject: Subject, whole: Scores) -> str:
    return scored_rows(subject.assessments, {subject.name: {whole.row_set: whole}})


def _performance(subject: Subject, groups: Subgroups) -> Iterator[Block]:
    whole, column = groups.whole, subject.model.naming.column(subject.selection.subgroup)
    parts = {_label(subject, level): one for level, one in groups.parts.items()}

    def draw() -> go.Figure:
        areas = {level: one.auc for level, one in parts.items()}
        return subgroup_plot(areas, whole.auc.value, "AUC (the grey line is all rows)", subject.colour)

    yield Answer(subgroup_verdict(subject.name, parts, column))
    if parts:
        caption = f"The AUC within each level of {column}."
        yield Aggregate(Chart.of(draw, "AUC by subgroup", caption, rows=_rows_shown(subject, whole)))
    yield Aggregate(subgroup_sheet(parts, whole, column, subject.cutoff))


def _treatment(subject: Subject, groups: Subgroups, reference: str | None) -> Treatment:
    found = fairness(groups.whole, groups.members, reference, subject.cutoff)
    return Treatment(
        groups.whole,
        subject.cutoff,
        subject.model.naming.column(subject.selection.subgroup),
        class_levels(subject.model)[::-1],
        _label(subject, reference),
        {_label(subject, level): found[level] | {"n": part.size} for level, part in groups.parts.items()},
    )


def _fairness(subject: Subject, groups: Subgroups, treatment: Treatment) -> Iterator[Block]:
    def draw(key: str, label: str) -> go.Figure:
        shares = {
            level: Interval(found[key], found[f"{key}_low"], found[f"{key}_high"])
            for level, found in treatment.figures.items()
        }
        axis = f"Predicted {quoted(shortened(label))}"
        figure = subgroup_plot(shares, shares[treatment.reference].value, axis, subject.colour)
        return figure.update_xaxes(tickformat=".3~%").update_traces(hovertemplate="%{x:.1%}<extra></extra>")

    yield Answer(shares_verdict(subject.name, treatment))
    yield Aggregate(
        Chart(
            lambda: list(map(draw, SHARES, treatment.classes)),
            ["Predicted events by subgroup", "Predicted non-events by subgroup"],
            f"The share of each level of {treatment.column} that gets each prediction. "
            f"The grey line is {quoted(treatment.reference)}.",
            rows=_rows_shown(subject, groups.whole),
        )
    )
    yield Aggregate(shares_sheet(treatment))
    yield Answer(errors_verdict(treatment))
    yield Aggregate(errors_sheet(treatment))


def _record(subject: Subject, divided: Divided) -> Record:
    wanted = subject.selection.versus or divided[0].reference(None)

    def record(groups: Subgroups) -> dict[str, object]:
        reference = groups.reference(wanted)
        levels = [
            {"name": level, **found} for level, found in groups.figures(subject.cutoff, reference).items()
        ]
        return {"rows": groups.whole.row_set, "versus": reference, "levels": levels}

    own, *further = map(record, divided)
    return {
        "subgroups": {
            "column": subject.selection.subgroup,
            **own,
            **{str(one["rows"]): one for one in further},
        }
    }


SUBGROUPS: Section[Divided] = Section(
    name="subgroups",
    title="Subgroups",
    order=760,
    pages=("roc",),
    unasked=True,
    offered=lambda subject: subject.selection.subgroup or subject.medium == "page",  # which asks for one
    why_not=needs_one_score("Results by subgroup need"),
    inputs=_inputs,
    compute=_divided,
    doing="Dividing the rows",
    blocks=_blocks,
    record=_record,
)
