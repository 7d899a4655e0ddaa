"""Draws any section of core/sections on a page. The page keeps only its own controls."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.errors import Notice
from core.evaluate.assessment import Assessment
from core.explain.sheet import Sheet
from core.jobs import Progress, checkpoint
from core.sections.blocks import (
    Aggregate,
    Answer,
    Block,
    Bullets,
    Chart,
    Columns,
    Detail,
    Download,
    Folded,
    Live,
    Markup,
    RowPreview,
    Slot,
    Subheading,
    leaves,
)
from core.sections.rewording import for_reader, reworded
from core.sections.section import Page, Section, all_sections
from core.sections.subject import ByModel, Selection, Subject
from core.workspace.workspace import Workspace

from . import show
from .downloads import download_all
from .rows import first_rows
from .runtime.background import when_ready
from .runtime.cache import Topic, forget

Result = TypeVar("Result")
Controls = Mapping[str, Callable[[], None]]

_RESULTS: defaultdict[Section[Any], Topic[tuple[Any]]] = defaultdict(Topic)
_BLOCKS: Topic[list[Block]] = Topic()


def subject_of(
    workspace: Workspace,
    assessments: Mapping[str, Assessment],
    scores: ByModel | None = None,
    notices: Iterable[Notice] = (),
    **selected: Any,
) -> Subject:
    """`scores` are those on the rows that the models share; `selected` are fields of `Selection`."""
    return Subject(
        workspace,
        assessments,
        with_rows=True,
        medium="page",
        selection=Selection(**selected),
        given_scores={name: one.scores for name, one in assessments.items()} if scores is None else scores,
        given_notices=tuple(notices),
    )


def on_page(page: Page, subject: Subject) -> list[Section[Any]]:
    return [one for one in all_sections().values() if page in one.pages and one.offered(subject)]


def tabs(page: Page, subject: Subject, views: Controls) -> None:
    """A tab for each of the page's sections. `views`, by title, draw those with controls, and any others."""
    by_tab: dict[str, list[Section[Any]]] = {}
    for section in on_page(page, subject):
        by_tab.setdefault(section.tab or section.title, []).append(section)
    usual = {title: partial(draw_each, sections, subject) for title, sections in by_tab.items()}
    show.lazy_tabs(f"{page} tabs", {**usual, **views})


def draw_each(sections: Iterable[Section[Any]], subject: Subject) -> None:
    for section in sections:
        draw(section, subject)


def result_when_ready(section: Section[Result], subject: Subject) -> tuple[Result] | None:
    """In a tuple, since a result may itself be None. Only the latest is kept for a model, or for several."""
    inputs = section.checked_inputs(subject)
    if section.compute is None:
        return (section.result(subject),)
    models = tuple(subject.assessments.values())
    about = models[0] if len(models) == 1 else subject.workspace.table
    key = _RESULTS[section].latest(about, models, inputs)
    return when_ready(key, lambda progress: (section.computed(inputs, progress),), section.doing)


def stop(section: Section[Any]) -> None:
    """Forgets its results, and cancels the work on them."""
    for key in _RESULTS[section].held():
        forget(key)


def draw(
    section: Section[Result],
    subject: Subject,
    controls: Controls | None = None,
    answer: DeltaGenerator | None = None,
    result: Result | None = None,
) -> bool:
    """Whether it is drawn; until then a progress bar stands in for it.

    `controls` fill its slots. `answer` is a place for its opening sentence, above the controls that
    chose the subject. `result` replaces the section's own, and must be hashable.
    """
    found = result_when_ready(section, subject) if result is None else (result,)
    if found is None:
        return False

    reword = for_reader(subject.workspace)

    def compose(_: Progress) -> list[Block]:
        blocks = [reworded(block, reword) for block in section.blocks(subject, *found)]
        for leaf in leaves(blocks):
            checkpoint()
            if isinstance(chart := leaf.block if isinstance(leaf, Aggregate) else leaf, Chart):
                chart.figures  # noqa: B018 - made here, off the page's thread
        return blocks

    table = subject.workspace.table
    key = _BLOCKS.latest((section.title, table), section, subject.key, result)
    blocks = when_ready(key, compose, f"Drawing “{section.title}”", quick_on=table)
    if blocks is None:
        return False
    page = _Renderer(controls or {}, key, lambda: reword(section.rows_shown(subject)))
    if answer and blocks and isinstance(blocks[0], Answer):
        with answer:
            page.put(blocks[:1])
        blocks = blocks[1:]
    page.put(blocks)
    page.finish()
    return True


class _Renderer:
    def __init__(self, controls: Controls, source: Hashable, rows: Callable[[], str]) -> None:
        self.controls, self.source, self.rows = controls, source, rows
        self.charts: list[tuple[DeltaGenerator, Any, str, str]] = []
        self.titles: list[str] = []

    def put(self, blocks: Iterable[Block]) -> None:
        for block in blocks:
            self._put(block)

    def finish(self) -> None:
        """Charts go last: the browser takes longer over one than over all the rest."""
        for place, figure, name, rows in self.charts:
            with place:
                show.chart(figure, name, rows)

    def _put(self, block: Block) -> None:
        match block:
            case str():
                show.note(block)
            case Answer(text, ""):
                show.answer(text)
            case Answer(text, note):
                with st.container(gap=None):
                    show.answer(text)
                    show.note(note)
            case Subheading(text):
                show.heading(text)
            case Bullets(items):
                show.bullets(items)
            case Notice():
                show.notice(block)
            case Sheet(title):
                show.sheet(block, key=str(self.titles.count(title) or ""))
                self.titles.append(title)
            case Aggregate(inner) | Detail(inner):
                self._put(inner)
            case Chart():
                self._chart(block)
            case Live(instead=still):
                self.put(still)
            case Columns(parts, widths):
                for place, part in zip(st.columns(widths or len(parts), gap="medium"), parts, strict=True):
                    with place:
                        self.put(part)
            case Folded(label, inside):
                with st.expander(show.code(label)):
                    self.put(inside)
            case Slot(name) if name in self.controls:
                self.controls[name]()
            case Markup(html):
                st.html(html)
            case RowPreview(frame, total, name, rounded):
                first_rows(frame, total, name, rounded)
            case Download():
                self._download(block)

    def _chart(self, chart: Chart) -> None:
        count = len(chart.names)
        places = st.columns(count, gap="medium") if count > 1 else [st.container()]
        for place, heading in zip(places, chart.headings, strict=False):
            with place:
                show.heading(heading)
        rows = f"{chart.rows or self.rows()} {chart.note}".strip()
        self.charts += zip(places, chart.figures, chart.names, [rows] * count, strict=True)
        if chart.note:
            show.note(chart.note)

    def _download(self, block: Download) -> None:
        with st.container(horizontal=True, vertical_alignment="center", wrap=not block.heading):
            if block.heading:
                show.heading(block.heading)
            if block.note:
                show.note(block.note)
            look = {"type": "tertiary"} if block.heading else {}
            download_all(block.label, block.frame, block.name, block.cells, self.source, **look)
