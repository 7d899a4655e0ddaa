"""How many rows of one table repeat those of another, beyond the matches that chance gives."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Ints
from .columns import as_numbers, kind_of

_FEWEST_CHANGES = 20  # from one row to the next. Two sorted tables can begin alike by luck
_STANDARD_ERRORS = 4
_LARGEST = np.iinfo(np.int64).max


def row_hashes(frame: pd.DataFrame) -> Ints:
    """Numbers count to seven digits, which every file format keeps."""

    def comparable(column: pd.Series) -> pd.Series:
        if kind_of(column) != "numeric":
            return column
        with np.errstate(over="ignore"):
            return pd.Series(as_numbers(column).astype(np.float32) + np.float32(0), column.index)

    cells = pd.DataFrame({name: comparable(frame[name]) for name in frame})
    return (pd.util.hash_pandas_object(cells, index=False).to_numpy() >> 1).astype(np.int64)


@dataclass(frozen=True)
class Fingerprint:
    """The lowest hashes of some rows, and how often each occurs: a sample that any copy shares."""

    hashes: tuple[int, ...] = ()
    counts: tuple[int, ...] = ()
    whole: bool = False  # no hash was left out

    @classmethod
    def of(cls, hashes: Ints, most: int = 500) -> "Fingerprint":
        found, counts = np.unique(hashes, return_counts=True)
        return cls(tuple(found[:most].tolist()), tuple(counts[:most].tolist()), len(found) <= most)

    def share_of(self, hashes: Ints) -> float:
        """As `repeated_share`, of the rows that fall in the sample."""
        if not self.hashes:
            return 0.0
        sampled = hashes[hashes <= (_LARGEST if self.whole else self.hashes[-1])]
        return repeated_share(np.repeat(np.array(self.hashes, np.int64), self.counts), sampled)


def same_rows(known: Ints, new: Ints) -> bool:
    """In any order."""
    return len(known) == len(new) and np.array_equal(np.sort(known), np.sort(new))


def same_sequence(known: Ints, new: Ints) -> bool:
    """Their order shows rows to be copies even where each is too common to."""
    return np.array_equal(known, new) and int((known[1:] != known[:-1]).sum()) >= _FEWEST_CHANGES


def repeated_share(known: Ints, new: Ints) -> float:
    """The share of `new` rows that are copies of `known` ones; 0 where chance explains the matches.

    An unrelated row matches about as often as a known row has a twin (Good and Turing's estimate).
    """
    if not len(known) or not len(new):
        return 0.0
    if same_rows(known, new):
        return 1.0
    found, counts = np.unique(known, return_counts=True)
    chance = 1 - (counts == 1).sum() / len(known)
    matched = float((found[np.searchsorted(found, new).clip(max=len(found) - 1)] == new).mean())
    rate = np.clip(chance, 1 / (len(known) + 1), 1 - 1 / (len(known) + 1))
    error = np.sqrt(rate * (1 - rate) * (1 / len(new) + 2 / len(known)))
    return float((matched - chance) / (1 - chance)) if matched - chance > _STANDARD_ERRORS * error else 0.0
