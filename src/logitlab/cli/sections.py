"""Any section of core/sections as a command's output, about the subject that the flags describe."""

from argparse import Namespace
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from core.errors import Notice
from core.evaluate.assessment import Assessment
from core.explain.sheet import Sheet
from core.sections.blocks import Aggregate, Answer, Block, Bullets, Detail, Live, Subheading, contents
from core.sections.measures import MEASURES
from core.sections.section import Section, all_sections
from core.sections.subject import Selection, Subject
from core.workspace.workspace import Workspace

from .evaluation import check_cutoff, scores_of, subgroup_choices, validated, validation_of
from .output import Output
from .progress import doing

Result = TypeVar("Result")


def showable() -> dict[str, Section[Any]]:
    """The choices of `--show`. A comparison has its own command."""
    sections = sorted(all_sections().items())
    return {name: one for name, one in sections if one.record and not one.unasked and name != "comparison"}


def subject_of(assessments: Mapping[str, Assessment], options: Namespace) -> Subject:
    """The models as they are, with the cutoff and the settings of the folds."""
    table = next(iter(assessments.values())).model.table
    workspace = Workspace(table, cutoff=options.cutoff, validation=validation_of(options))
    return Subject(workspace, assessments, with_rows=True, medium="text")


def scored_subject(assessment: Assessment, options: Namespace) -> Subject:
    """One model, cross-validated and scored on a second file as the flags ask. It goes by its formula."""
    check_cutoff(options, assessment)
    name, assessment = assessment.model.spec.formula, validated(assessment, options)
    scores, notices = scores_of(assessment, options)
    return replace(
        subject_of({name: assessment}, options),
        selection=Selection(**subgroup_choices(options)),
        given_scores={name: scores},
        given_notices=notices,
    )


def unasked_output(subject: Subject, options: Namespace, *, of_model: bool) -> Output:
    """What is printed without `--show`: about the model itself, or else about how well it does."""
    usual = (
        one for one in all_sections().values() if one.unasked or (one is MEASURES and options.all_measures)
    )
    return output_of((one for one in usual if one.of_model == of_model), subject)


def performance_output(assessment: Assessment, options: Namespace) -> Output:
    return unasked_output(scored_subject(assessment, options), options, of_model=False)


def output_of(sections: Iterable[Section[Any]], subject: Subject) -> Output:
    offered = (one for one in sections if one.offered(subject))
    return sum((result_output(one, subject, watched_result(one, subject)) for one in offered), Output({}))


def watched_result(section: Section[Result], subject: Subject) -> Result:
    with doing(section.doing) as progress:
        subject.progress = progress
        return section.result(subject)


def result_output(section: Section[Result], subject: Subject, result: Result) -> Output:
    printed = list(_printed(section.blocks(subject, result)))
    return Output(
        section.record(subject, result) if section.record else {},
        [block for block in printed if not isinstance(block, Notice)],
        [block for block in printed if isinstance(block, Notice)],
    )


def _printed(blocks: Iterable[Block]) -> Iterator[str | Sheet | Notice]:
    for block in contents(blocks):
        match block:
            case str() | Sheet() | Notice():
                yield block
            case Answer(text) | Subheading(text):
                yield text
            case Bullets(items):
                yield "\n".join(items)
            case Aggregate(inner) | Detail(inner):
                yield from _printed([inner])
            case Live(instead=still):
                yield from _printed(still)
