"""A sheet: a table ready to show, which keeps its unrounded values for download.

Pages, the command line and reports all render the same sheets.
"""

from __future__ import annotations

from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .glossary import GLOSSARY
from .numbers import UNDEFINED, number

if TYPE_CHECKING:  # the first page shows text before pandas is loaded
    import pandas as pd

Format = Callable[[float], str]

LIMITS = ("low", "high")


@dataclass(frozen=True)
class Cell:
    text: str = ""
    values: tuple[float, ...] = ()  # the numbers behind the text, one for each of its heading's parts
    stars: str = ""
    below: str = ""  # a quieter second line, such as a standard error
    help: str = ""  # a glossary key
    colour: int | None = None  # a model's place in the palette, shown as a dot
    strong: bool = False
    quiet: bool = False
    # Of a row's first cell:
    name: str = ""  # in the data's own names, where `text` has labels. A download has both
    folded: bool = False  # a page hides the row, and its Copy and CSV keep it


@dataclass(frozen=True)
class Heading:
    label: str
    help: str = ""  # a glossary key
    parts: tuple[str, ...] = ()  # names for the download's columns, where a cell holds several numbers
    colour: int | None = None
    is_text: bool = False


@dataclass(frozen=True)
class Sheet:
    """The first column names the rows. A row of one cell is a subheading."""

    title: str
    headings: Sequence[Heading]
    rows: Sequence[Sequence[Cell]]
    note: str = ""

    def to_frame(self) -> pd.DataFrame:
        """Numbers as numbers, unrounded."""
        import pandas as pd

        names = [f"{h.label} {part}".strip() for h in self.headings for part in h.parts or ("",)]
        records = []
        for row in self.rows:
            record: list[float | str | None] = []
            for heading, cell in zip(self.headings, row, strict=False):
                found = cell.values or (cell.text or None,)
                record += [*found, *[None] * (len(heading.parts) - len(found))]
            records.append(record + [None] * (len(names) - len(record)))
        frame = pd.DataFrame(records, columns=names, dtype=object)
        if any(row[0].name for row in self.rows):
            frame["Name in the data"] = [row[0].name or None for row in self.rows]
        return frame

    def to_text(self) -> str:
        body = [[f"{c.text}{c.stars} {c.below}".strip() for c in row] for row in self.rows]
        lines = [[heading.label for heading in self.headings], *body]
        widths = [
            max(len(line[at]) for line in lines if len(line) > max(at, 1)) for at in range(len(self.headings))
        ]
        left = [at == 0 or heading.is_text for at, heading in enumerate(self.headings)]
        laid_out = (
            "  ".join(
                text.ljust(width) if flush else text.rjust(width)
                for text, width, flush in zip(line, widths, left, strict=False)
            )
            for line in lines
        )
        return "\n".join(filter(None, [self.title, *map(str.rstrip, laid_out), self.note]))


def named_cell(key: str) -> Cell:
    """A glossary entry's name, with its definition as help."""
    return Cell(GLOSSARY[key].name, help=key)


def named_heading(key: str) -> Heading:
    return Heading(GLOSSARY[key].name, key)


def figure(value: float, show: Format = number, *, strong: bool = False) -> Cell:
    """A cell that shows `value` through `show`, and keeps it unrounded for download."""
    return Cell(show(value), (value,), strong=strong)


def span(low: float, high: float, show: Format = number) -> Cell:
    """An interval, under a heading whose parts are LIMITS."""
    ends = show(low), show(high)
    return Cell(UNDEFINED if ends == (UNDEFINED, UNDEFINED) else " to ".join(ends), (low, high))


def csv_bytes(frame: pd.DataFrame) -> bytes:
    """CSV that Excel opens as UTF-8, in which no text can run as a formula."""
    from .csv_writer import csv_lines  # which loads pandas

    return BOM_UTF8 + csv_lines(frame)
