"""What a section shows. The page, the report and the command line each render these, and know no analysis.

A plain `str` is a paragraph, which a page shows as a quiet note.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd
import plotly.graph_objects as go

from ..errors import Notice
from ..explain.sheet import Sheet
from ..lazy import cached_property


@dataclass(frozen=True)
class Answer:
    """The sentence that opens a section."""

    text: str
    note: str = ""  # close beneath it, on a page


@dataclass(frozen=True)
class Subheading:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class Detail:
    """A table that a report keeps for its workbook: more than a reader of pages wants."""

    sheet: Sheet


@dataclass(frozen=True, eq=False)
class Chart:
    """Figures side by side. They are made only where they are shown, so the command line makes none."""

    draw: Callable[[], Sequence[go.Figure]]
    names: Sequence[str]  # one a figure, unique on a page: for screen readers and saved files
    caption: str = ""  # what it shows, for a report's reader, who cannot see the page's controls
    note: str = ""  # how to read it
    headings: Sequence[str] = ()  # above the figures on a page
    # For its downloaded file, from explain/rows_shown.py, where they are not the section's own `rows_shown`.
    rows: str = ""

    @classmethod
    def of(
        cls, draw: Callable[[], go.Figure], name: str, caption: str = "", note: str = "", rows: str = ""
    ) -> Chart:
        return cls(lambda: [draw()], [name], caption, note, rows=rows)

    @cached_property
    def figures(self) -> Sequence[go.Figure]:
        return self.draw()


@dataclass(frozen=True, eq=False)
class Live:
    """A picture from core/web, in the HTML report. Whatever runs no script shows `instead`."""

    scripts: tuple[str, ...]
    styles: tuple[str, ...]
    data: Mapping[str, object]
    hint: str
    instead: Sequence[Answer | Sheet] = ()


@dataclass(frozen=True)
class Aggregate:
    """Declares that a table or a picture shows no individual. A report without rows has no others."""

    block: Sheet | Detail | Chart | Live


@dataclass(frozen=True)
class Columns:
    """Side by side on a page, and one after another elsewhere."""

    parts: Sequence[Sequence[Block]]
    widths: Sequence[int] = ()


@dataclass(frozen=True)
class Folded:
    """One click away on a page, and in view elsewhere."""

    label: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Slot:
    """A place for one of the page's own controls."""

    name: str


@dataclass(frozen=True)
class Markup:
    """HTML from core/web/markup.py, on a page."""

    html: str


@dataclass(frozen=True, eq=False)
class RowPreview:
    """The first rows of a long result, which a page scrolls through."""

    frame: pd.DataFrame
    total: int
    name: str
    rounded: Sequence[str] = ()  # the columns that may lose digits


@dataclass(frozen=True, eq=False)
class Download:
    """A page's button for a CSV file, which is made only on a click."""

    label: str
    frame: Callable[[], pd.DataFrame]
    name: str
    cells: int = 0  # about how many the file has
    note: str = ""  # beside the button
    heading: str = ""  # beside the button, which is then as quiet as a table's own


Words = str | Answer | Subheading | Bullets | Notice
Content = Words | Sheet | Detail | Chart | Live | Aggregate
PageOnly = Slot | Markup | RowPreview | Download
Block = Content | Columns | Folded | PageOnly


def leaves(blocks: Iterable[Block]) -> Iterator[Content | PageOnly]:
    """In reading order, without the layout."""
    for block in blocks:
        if isinstance(block, Columns):
            yield from leaves(inner for part in block.parts for inner in part)
        elif isinstance(block, Folded):
            yield from leaves(block.blocks)
        else:
            yield block


def contents(blocks: Iterable[Block]) -> Iterator[Content]:
    """What is left of them off a page."""
    return (block for block in leaves(blocks) if not isinstance(block, PageOnly))
