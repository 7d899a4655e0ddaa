"""A text file or a sheet as it stands: cells of text, before any row is taken for the header."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Flags, Ints
from ....jobs import checkpoint
from ..limits import MOST_COLUMNS, check_memory, check_shape

_BATCH = 10_000


@dataclass(frozen=True)
class Grid:
    """A cell is null where its row ended before it, and "" where it is blank."""

    columns: Sequence[pa.ChunkedArray]
    stored_numbers: Sequence[pa.Array] = ()  # in a sheet: each column's texts that came from number cells
    ends_mid_line: bool = False
    split_at_spaces: bool = False
    bare_na: bool = False  # words are quoted and NA never is, which is how R marks a missing one
    shown_as: Mapping[int, str] = field(default_factory=dict)  # in a sheet: number formats, by column from 1

    def __len__(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def rows(self, start: int, stop: int, tidied: bool = True) -> list[list[str]]:
        cells = zip(*(column[start:stop].to_pylist() for column in self.columns), strict=True)
        return [[(cell or "").strip() if tidied else cell or "" for cell in row] for row in cells]

    def row(self, at: int) -> list[str]:
        return self.rows(at, at + 1)[0]

    def is_padded(self, row: int) -> bool:
        return [column[row].as_py() or "" for column in self.columns] != self.row(row)

    def lengths(self) -> Ints:
        """How many cells each row has."""
        lengths = np.full(len(self), len(self.columns))
        for column in self.columns:
            if column.null_count:
                lengths -= flags(column.is_null())
        return lengths

    def blank_rows(self, columns: Iterable[int]) -> Ints:
        """The rows that are blank in all of these columns."""
        rows = np.arange(len(self))
        for at in columns:
            if len(rows):
                column = self.columns[at]
                rows = rows[blank(column if len(rows) == len(self) else column.take(rows))]
        return rows


def flags(tests: pa.Array) -> Flags:
    """Arrow's booleans as NumPy's, with null as False."""
    return np.asarray(tests.fill_null(False).to_numpy(zero_copy_only=False), bool)


def bytes_in(texts: pa.Array) -> "np.ndarray[tuple[int], np.dtype[np.uint8]]":
    """The texts' bytes, and perhaps their neighbours'. A look at these can rule out a slow search."""
    return np.frombuffer(texts.buffers()[2] or b"", np.uint8)


def offsets_in(texts: pa.Array) -> Ints:
    """Where each text starts among `bytes_in`, and where the last one ends."""
    return np.frombuffer(texts.buffers()[1], np.int32, len(texts) + 1, 4 * texts.offset)


def lengths_of(texts: pa.Array) -> Ints:
    """In bytes."""
    return np.diff(offsets_in(texts))


def initials(texts: pa.Array) -> "np.ndarray[tuple[int], np.dtype[np.uint8]]":
    """Each text's first byte, or 0 if it has none."""
    if not len(texts) or not len(letters := bytes_in(texts)):
        return np.zeros(len(texts), np.uint8)
    offsets = offsets_in(texts)
    return np.asarray(letters.take(offsets[:-1], mode="clip") * (offsets[1:] > offsets[:-1]))


def blank(cells: pa.Array) -> Flags:
    """Which cells are null, empty or only spaces."""
    return ~flags(pc.and_(pc.not_equal(cells, ""), pc.invert(pc.utf8_is_space(cells))))


def blocks_of(rows: Iterator[Sequence[str]]) -> Iterator[list[pa.Array]]:
    """Rows as blocks of columns, so that only one block is ever held as Python strings."""
    count = 0
    while batch := list(islice(rows, _BATCH)):
        checkpoint()
        count += len(batch)
        width = max(map(len, batch))
        if width > MOST_COLUMNS + 2:  # row names and a trailing separator do not count
            check_shape(0, width)
        check_memory(count, width)
        yield [pa.array(cells, pa.string()) for cells in zip_longest(*batch)] or [
            pa.nulls(len(batch), pa.string())
        ]


def stacked(blocks: Sequence[Sequence[pa.Array]]) -> list[pa.ChunkedArray]:
    """Blocks of rows joined into columns. A narrow block is padded with nulls."""
    width = max(map(len, blocks), default=0)
    check_memory(sum(len(block[0]) for block in blocks), width, 4)
    return [
        pa.chunked_array(
            [block[at] if at < len(block) else pa.nulls(len(block[0]), pa.string()) for block in blocks]
        )
        for at in range(width)
    ]
