"""Puts a report together from the sections that the user chose."""

from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import replace
from datetime import date
from itertools import count

from ...errors import InputError, Notice, named
from ...explain.names import outcome_words, question_quoter
from ...explain.sheet import Sheet
from ...jobs import Progress, stage, unwatched
from ...sections.blocks import Aggregate, Block, Subheading
from ...sections.finding import FINDING
from ...sections.section import all_sections
from ...sections.subgroups import SUBGROUPS
from .document import Chapter, Picture, Printed, Report
from .flow import flow_sheet
from .methods import methods_paragraphs, model_description, model_in_brief
from .outline import Contents, Outline, Style, Written
from .results import results_paragraphs
from .screening import screened
from .study import Study
from .styles import FULL

_ONE_PAGE_PICTURE = 3.0  # inches high, at most


def _write_up(study: Study) -> list[Block]:
    return [
        Subheading("Methods"),
        *methods_paragraphs(study),
        Subheading("Results"),
        *results_paragraphs(study),
    ]


# Any other chapter takes the title of its first section.
_OWN = {
    "write-up": Outline("Methods and results", opening=_write_up),
    "data": Outline("The data", opening=lambda study: [Aggregate(flow_sheet(study.flow))]),
}
_SUBGROUPS = {"subgroups": Outline("Subgroups", (SUBGROUPS,))}  # added by choosing a column
_TITLES = {
    "estimates": "Estimates",
    "effects": "Effects",
    "performance": "Performance",
    "cutoff": "Cutoff",
    "comparison": "Comparison",
}


def outlines() -> dict[str, Outline]:
    """By the names that `--section` takes, each where its first section falls."""
    found = dict(_OWN)
    for section in all_sections().values():
        if name := section.chapter:
            outline = found.get(name, Outline(_TITLES.get(name, section.title)))
            found[name] = outline._replace(sections=(*outline.sections, section))
    return found


def outlines_of(style: Style = FULL) -> dict[str, Outline]:
    """Its own chapters, then the full report's, which can be added to it."""
    found = {**style.chapters, **{key: one for key, one in outlines().items() if key not in style.chapters}}
    return dict(sorted(found.items(), key=lambda item: item[1].closes))


def offered_sections(model_count: int, style: Style = FULL, *, points: bool = False) -> list[str]:
    """`points` says that the main model has some."""
    applies = {"comparison": model_count > 1, "scorecard": points}
    return [key for key in outlines_of(style) if applies.get(key, True)]


def usual_sections(model_count: int, style: Style = FULL, *, points: bool = False) -> list[str]:
    usual = (*style.chapters, "comparison", *["scorecard"] * (style.layout != "one page"))
    offered = offered_sections(model_count, style, points=points)
    return [key for key in offered if not style.chapters or key in usual]


def build_report(
    study: Study,
    sections: Collection[str] | None = None,
    title: str = "",
    progress: Progress = unwatched,
    style: Style = FULL,
) -> Report:
    """A section that the study has already written is not written again."""
    usual = usual_sections(len(study.assessments), style, points=study.model.spec.has_points)
    wanted = usual if sections is None else sections
    offered = outlines_of(style)
    if unknown := [key for key in wanted if key not in offered]:
        raise InputError(
            f"The {style.name} style has no section {named(unknown)}. It has {named(offered, 30)}."
        )
    chosen = {key: outline for key, outline in offered.items() if key in wanted}
    if study.selection.subgroup:
        chosen = dict(sorted((chosen | _SUBGROUPS).items(), key=lambda item: item[1].closes))
    study = copy(study)  # a cancelled job may still be using the original's progress
    chapters: dict[str, Chapter] = {}
    for at, key in enumerate(sorted(chosen, key=lambda key: bool(chosen[key].referring))):
        outline, contents = chosen[key], _contents(chosen, chapters)
        written = study.model_chapters if outline.of_model else study.chapters
        name = (
            style.name if key in style.chapters else "",
            key,
            *(contents.items() if outline.referring else ()),
        )
        if name not in written:
            blocks = _chapter(outline, study, contents, stage(progress, at, len(chosen)))
            written[name] = Chapter(outline.title * outline.headed, _fitted(blocks, style, key))
        chapters[key] = written[name]
    today, model = date.today(), study.model
    kept, lacking = _said_once([chapters[key] for key in chosen], model.method.why_no_probability)
    usual_title = question_quoter(model.table)(style.title.format(outcome_words(model)))
    return Report(
        " ".join(title.split()) or style.title_case(usual_title),
        f"{study.workspace.source.name} · {today.day} {today:%B %Y}",
        list(screened([*_opening(study, style, chosen), *lacking], study)),
        kept,
        style.layout,
    )


def _said_once(chapters: list[Chapter], why: str) -> tuple[list[Chapter], list[Notice]]:
    """Without the parts that are absent for want of a probability, and one notice in their place."""

    def is_lack(block: Printed) -> bool:
        return bool(why) and isinstance(block, Notice) and block.message.endswith(why)

    if not any(is_lack(block) for one in chapters for block in one.blocks):
        return chapters, []
    written = (one for one in chapters if one.blocks)
    kept = [Chapter(one.title, [block for block in one.blocks if not is_lack(block)]) for one in written]
    gone = named(one.title for one in kept if one.title and not one.blocks)
    message = f"{why} Whatever needs one is left out{gone and f', including {gone}'}."
    return [one for one in kept if one.blocks], [Notice("absent", message)]


def _contents(chosen: dict[str, Outline], chapters: dict[str, Chapter]) -> Contents:
    """Of those written so far."""
    found, tables, figures = {}, count(1), count(1)
    for key in filter(chapters.__contains__, chosen):
        blocks = chapters[key].blocks
        if not all(isinstance(block, Notice) for block in blocks):
            found[key] = Written(
                chosen[key].title,
                tuple(next(tables) for block in blocks if isinstance(block, Sheet)),
                tuple(next(figures) for block in blocks if isinstance(block, Picture)),
            )
    return found


def _fitted(blocks: list[Printed], style: Style, key: str) -> list[Printed]:
    """To the room that the style has."""
    if style.layout != "one page" or key not in style.chapters:
        return blocks
    return [
        replace(one, most_height=_ONE_PAGE_PICTURE) if isinstance(one, Picture) else one for one in blocks
    ]


def _chapter(outline: Outline, study: Study, contents: Contents, progress: Progress) -> list[Printed]:
    """A section that is refused leaves its reason. Where all are, the first reason speaks for them."""
    study.progress = progress
    progress(0)
    try:
        opening = outline.referring(study, contents) if outline.referring else outline.opening(study)
        printed = list(screened(opening, study))
    except InputError as refusal:
        return _absent("This section is left out.", refusal, study)
    sections, refusals = [one for one in outline.sections if one.offered(study)], []
    for at, section in enumerate(sections):
        study.progress = stage(progress, at, len(sections))
        try:
            printed += list(screened(section.blocks(study, section.result(study)), study))
        except InputError as refusal:
            refusals.append(refusal)
            printed += _absent(section.absence, refusal, study)
    if refusals and len(refusals) == len(sections) == len(printed):
        return _absent("This section is left out.", refusals[0], study)
    return printed


def _absent(lack: str, refusal: InputError, study: Study) -> list[Printed]:
    return list(screened([Notice("absent", f"{lack} " + refusal.args[0])], study))


def _opening(study: Study, style: Style, chosen: Collection[str]) -> Iterator[Block]:
    """Whatever sections are chosen, a reader learns each model and all that was found wrong with it."""
    if style is FULL and (found := FINDING.attempt(study)):
        yield from FINDING.blocks(study, found)
    for at, (name, one) in enumerate(study.assessments.items()):
        if style.layout == "one page" and not at:
            yield model_in_brief(name, one.model)
        elif len(study.assessments) > 1 or "apa-results" not in chosen:  # which describes it, unnamed
            yield model_description(name, one.model, compared=bool(at))
    every = study.model.spec.predictors
    if (unlisted := len(study.unlisted.intersection(every))) and style.layout != "one page":
        rest = ", and the text and tables describe only the others" * (unlisted < len(every))
        yield f"The penalty leaves out {unlisted:,} of the {len(every):,} predictors{rest}."
    idle = study.main.validation_notices if not style.scores and set(chosen) <= set(style.chapters) else ()
    yield from (one for one in dict.fromkeys([*study.main.notices, *study.notices]) if one not in idle)
    if study.with_rows:
        yield Notice(
            "holds_rows", "This report shows individual rows of the data. Share it as you would them."
        )
