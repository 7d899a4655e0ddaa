"""The sides of a random split that rows had in an earlier version of the file, or before a filter.

A seed shuffles the rows that are there, so one row fewer would give nearly all the others a new side.
"""

import base64
import zlib
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..errors import InputError
from .cases import Cases, Weighting
from .references import ColumnName
from .survey import nested_codes
from .table import Table


@dataclass(frozen=True)
class Packed:
    """An array as a value that compares, hashes and is saved as a little text."""

    dtype: str
    text: str

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Packed":
        if values.dtype == float and np.array_equal(values, short := values.astype("<f2"), equal_nan=True):
            values = short
        return cls(values.dtype.str, base64.b64encode(zlib.compress(values.tobytes(), 1)).decode())

    def first(self, count: int) -> NDArray[Any]:
        """At most so many values."""
        try:
            dtype = np.dtype({"<f2": "<f2", "<f8": "<f8", "<u8": "<u8"}[self.dtype])
            data = zlib.decompressobj().decompress(
                base64.b64decode(self.text), max(count, 1) * dtype.itemsize
            )
            return np.frombuffer(data, dtype)[:count]
        except (KeyError, ValueError, zlib.error) as error:
            raise InputError("The sides that the split kept are damaged. Choose the split again.") from error


@dataclass(frozen=True)
class Drawn:
    """What a split draws: each outcome and weighting has its own shuffle. Whole groups need neither."""

    outcome: ColumnName | None = None
    weighting: Weighting | None = None

    @property
    def width(self) -> int:
        """The cases in a row."""
        return 2 if self.weighting and self.weighting.kind == "trials" else 1

    @property
    def is_of_whole_rows(self) -> bool:
        return self.weighting is None or self.weighting.kind == "sampling"

    def places(self, table: Table, cases: Cases) -> Ints:
        """Where each case is among the flattened shares."""
        ids = table.frame.index.to_numpy()[cases.rows]
        return np.asarray(ids if self.width == 1 else 2 * ids + cases.outcome)


@dataclass(frozen=True)
class KeptSides:
    """Each of `shares` has a line for each row of the file, and then one for each absent row.

    A share is the part of a case's individuals that trains; NaN where it never had a side.
    """

    settings: tuple[float, ...]  # of the split, as are `columns`. With others, the sides do not apply
    columns: tuple[ColumnName, ...]
    shares: tuple[tuple[Drawn, Packed], ...]
    absent: Packed  # fingerprints of the rows that only earlier versions had

    def shares_of(self, drawn: Drawn, rows: int) -> Floats:
        """Shape (rows, width). Models of one outcome that count whole rows share their sides."""
        alike = (
            packed
            for other, packed in self.shares
            if other.outcome == drawn.outcome and other.is_of_whole_rows and drawn.is_of_whole_rows
        )
        shares = np.full(rows * drawn.width, np.nan)
        if packed := dict(self.shares).get(drawn) or next(alike, None):
            found = np.clip(packed.first(len(shares)), 0, 1)
            shares[: len(found)] = found
        return shares.reshape(rows, drawn.width)

    def redivide(
        self, drawn: Drawn, table: Table, cases: Cases, sides: tuple[Cases, Cases]
    ) -> tuple[Cases, Cases]:
        """`sides` are the seed's, which stand for new rows. A row goes where most of its group is."""
        seeded = training_shares(cases, sides)
        rows = int(table.frame.index.to_numpy().max(initial=0)) + 1
        kept = self.shares_of(drawn, rows).ravel()
        if self.columns:
            groups = nested_codes(table.select(self.columns), self.columns)
            kept = _by_majority(kept[table.frame.index], groups)[cases.rows]
        else:
            kept = kept[drawn.places(table, cases)]
        offered = np.where(np.isnan(seeded), 0, cases.individuals)
        training = np.round(np.where(np.isnan(kept), np.nan_to_num(seeded), kept) * offered).astype(np.int64)
        return cases.holding(training), cases.holding(offered - training)


def training_shares(cases: Cases, sides: tuple[Cases, Cases]) -> Floats:
    """Of each case, the part that trains; NaN where it is on neither side."""
    training, test = np.zeros((2, len(cases)))
    for counts, side in zip((training, test), sides, strict=True):
        counts[np.searchsorted(cases.keys, side.keys)] = side.individuals
    with np.errstate(invalid="ignore"):
        return np.asarray(training / (training + test))


def _by_majority(shares: Floats, groups: Ints) -> Floats:
    known, size = ~np.isnan(shares) & (groups >= 0), int(groups.max(initial=0)) + 1
    votes = np.bincount(groups[known], shares[known] - 0.5, size)
    sides = np.where(np.bincount(groups[known], minlength=size) > 0, votes > 0, np.nan)
    return np.where(groups >= 0, sides[groups], shares)
