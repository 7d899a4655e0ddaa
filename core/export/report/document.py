"""A report in no particular format. HTML, Word and Excel each render these blocks."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import plotly.graph_objects as go

from ...explain.italics import chained, italic
from ...explain.sheet import Sheet
from ...lazy import cached_property
from ...sections.blocks import Detail, Live, Words

# What XML forbids, and the marks that would turn the rest of a sentence right to left.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
MOST_COLUMNS = 8

Layout = Literal["usual", "apa", "one page"]


@dataclass(frozen=True, eq=False)
class Picture:
    """A section's `Chart`, as it is printed."""

    figures: Sequence[go.Figure]  # side by side
    caption: str
    title: str = ""  # where the layout has one above the picture
    most_height: float = 8.0  # inches

    @cached_property
    def svg(self) -> bytes:
        from .drawing import drawn

        return drawn(self.figures, "svg", self.most_height)

    @cached_property
    def png(self) -> bytes:
        from .drawing import drawn

        return drawn(self.figures, "png", self.most_height)


Printed = Words | Sheet | Detail | Picture | Live


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: Sequence[Printed]


@dataclass(frozen=True, eq=False)
class Report:
    title: str
    subtitle: str
    opening: Sequence[Printed]
    chapters: Sequence[Chapter]
    layout: Layout = "usual"

    def laid_out(self, *, live: bool) -> Iterator[tuple[str, list[tuple[Printed, int]]]]:
        """Each chapter's title and blocks, the untitled opening first. Tables and pictures are numbered."""
        seen: Counter[type] = Counter()
        for chapter in (Chapter("", self.opening), *self.chapters):
            numbered = []
            for whole in chapter.blocks:
                for block in whole.instead if isinstance(whole, Live) and not live else [whole]:
                    seen[type(block)] += 1
                    numbered.append((block, seen[type(block)]))
            if numbered:
                yield chapter.title, numbered


def printable(text: str) -> str:
    """With each control character spelled out, so that two names never look the same."""
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def apa_note(note: str) -> str:
    return note and chained(italic("Note."), " ", note)


def in_parts(sheet: Sheet) -> list[Sheet]:
    """A table too wide for a page, as several that repeat its first column. The last has the note."""
    others = len(sheet.headings) - 1
    if others <= MOST_COLUMNS:
        return [sheet]
    size = math.ceil(others / math.ceil(others / MOST_COLUMNS))
    return [
        replace(
            sheet,
            headings=[sheet.headings[0], *sheet.headings[start : start + size]],
            rows=[[row[0], *row[start : start + size]] for row in sheet.rows],
            note=sheet.note if start + size > others else "",
        )
        for start in range(1, others + 1, size)
    ]
