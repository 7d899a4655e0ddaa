"""A column of text as its distinct values, so that care costs once a value and not once a row."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Flags, Ints
from ....lazy import cached_property
from ...loops import by_value
from ..layout.grid import bytes_in, flags, lengths_of, offsets_in
from ..limits import LONGEST_CELL

KEPT_OF_LONG_CELL = 40  # characters

_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff\u00ad\u200e\u200f"))
_PLAIN_FORMS = {0xFF01 + n: 0x21 + n for n in range(94)} | str.maketrans("−–—’‘“”", "---''\"\"")
_NEEDS_TIDYING = r"[^!-~ ]|^ | $|  "
_PROBED = 2_000
_SCRAMBLE = np.uint64(0x9E3779B97F4A7C15)
_FIRST_BYTES = np.array([2**64 - 256 ** (8 - count) for count in range(9)], np.uint64)  # masks


@dataclass(frozen=True)
class Cells:
    texts: pa.Array  # distinct and tidy
    codes: Ints  # each row's place in `texts`
    untidy: bool  # whether tidying changed any text
    shortened: bool = False

    @classmethod
    def of(cls, column: pa.ChunkedArray, corrections: Collection[tuple[str, str]] = ()) -> "Cells":
        texts, codes = _encoded(column.fill_null("") if column.null_count else column)
        tidied = _tidied(texts)
        untidy = not tidied.equals(texts)
        is_long = bool(len(texts) and lengths_of(tidied).max() > LONGEST_CELL)
        if is_long:
            tidied, whole = pa.array(truncated(tidied.to_pylist()), pa.string()), tidied
            is_long = not tidied.equals(whole)
        for old, new in corrections:
            tidied = pc.if_else(pc.equal(tidied, tidy(old)), tidy(new), tidied)
        if untidy or is_long or corrections:
            merged = pc.dictionary_encode(tidied)
            texts, codes = merged.dictionary, merged.indices.to_numpy()[codes]
        return cls(texts, codes, untidy, is_long)

    @cached_property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.texts))

    @cached_property
    def lower_case(self) -> pa.Array:
        return pc.ascii_lower(self.texts) if is_ascii(self.texts) else pc.utf8_lower(self.texts)

    def among(self, words: Collection[str]) -> Flags:
        if len(words) == 0:
            return np.zeros(len(self.texts), bool)
        return flags(pc.is_in(self.texts, pa.array(list(words), pa.string())))

    def among_any_case(self, lower_case: Collection[str]) -> Flags:
        longest = max(map(len, lower_case))
        if len(self.texts) > _PROBED and is_ascii(self.texts) and lengths_of(self.texts).min() > longest:
            return np.zeros(len(self.texts), bool)  # spares most IDs the search
        return flags(pc.is_in(self.lower_case, pa.array(list(lower_case), pa.string())))

    def where(self, chosen: Flags) -> list[str]:
        return list(self.texts.filter(chosen).to_pylist())

    def rows(self, chosen: Flags) -> int:
        return int(self.counts[chosen].sum()) if chosen.any() else 0

    def first(self, chosen: Flags) -> tuple[int, str]:
        """The first row that holds one of the chosen texts, and its text."""
        row = int(chosen[self.codes].argmax())
        return row, self.texts[self.codes[row]].as_py()


def _encoded(column: pa.ChunkedArray) -> tuple[pa.Array, Ints]:
    """The distinct texts, and each row's place among them."""
    may_be_ids = len(column) > _PROBED and len(column[:_PROBED].unique()) == _PROBED
    if may_be_ids and _surely_distinct(texts := column.combine_chunks()):
        return texts, np.arange(len(texts))
    encoded = pc.dictionary_encode(column).combine_chunks()
    return encoded.dictionary, encoded.indices.to_numpy()


def _surely_distinct(texts: pa.Array) -> bool:
    """Sorting integers takes a fraction of the time that a hash table of a million texts does."""
    hashes: Ints = np.zeros(len(texts), np.uint64)
    for keys in islice(_sort_keys(texts), 3):
        hashes = hashes * _SCRAMBLE + keys
        if np.diff(np.sort(hashes)).all():
            return True
    return False


def byte_order(texts: pa.Array) -> Ints:
    """As `sort_indices`, which is left only the texts that integers do not tell apart."""
    high = next(keys := _sort_keys(texts))
    order = np.argsort(high)
    if (tied := _tied(high.take(order))).any():
        low, alike = next(keys), order[tied]
        order[tied] = alike[np.lexsort((low[alike], high[alike]))]
        tied &= _tied(low.take(order))
        order[tied] = order[tied][pc.sort_indices(texts.take(order[tied])).to_numpy()]
    return order


def _sort_keys(texts: pa.Array) -> Iterator[Ints]:
    """Past the start that all share, each text eight bytes at a time, as integers that sort alike."""
    first, last = (end.as_buffer().to_pybytes() for end in pc.min_max(texts).values())
    shared = next((at for at, letter in enumerate(first) if letter != last[at]), len(first))
    offsets, letters = offsets_in(texts), np.append(bytes_in(texts), np.zeros(8, np.uint8))
    words, ends = np.ndarray(len(letters) - 7, ">u8", letters, strides=(1,)), offsets[1:]
    starts = offsets[:-1] + shared
    while True:
        yield words[starts] & _FIRST_BYTES.take(ends - starts, mode="clip")
        starts = np.minimum(starts + 8, ends)


def _tied(ordered: Ints) -> Flags:
    same = ordered[1:] == ordered[:-1]
    return np.asarray(np.append(same, False) | np.append(False, same))


def _tidied(texts: pa.Array) -> pa.Array:
    if is_ascii(texts) and bytes_in(texts).min(initial=0xFF) > ord(" "):
        return texts
    return _mapped(pc.ascii_trim_whitespace(texts), _NEEDS_TIDYING, tidy)


def is_ascii(texts: pa.Array) -> bool:
    return bool(bytes_in(texts).max(initial=0) < 0x80 or pc.all(pc.string_is_ascii(texts)).as_py())


def tidy(text: str) -> str:
    """Without stray spaces, and with each accent composed one way."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


def truncated(texts: Iterable[str]) -> list[str]:
    """A level or a name is repeated in every table and message, so none may be pages long.

    Different texts stay different.
    """
    given: dict[str, str] = {}
    uses: Counter[str] = Counter()

    def short(text: str) -> str:
        if text not in given:
            uses[stem := f"{text[:KEPT_OF_LONG_CELL]}... ({len(text)} characters)"] += 1
            given[text] = stem if uses[stem] == 1 else f"{stem} {uses[stem]}"
        return given[text]

    return [short(text) if len(text) > LONGEST_CELL else text for text in texts]


def plain_forms(texts: pa.Array) -> pa.Array:
    """Full-width characters, typographic dashes and curly quotes as their keyboard forms."""
    if is_ascii(texts):
        return texts
    return _mapped(texts, r"[\x{2013}-\x{2212}\x{ff01}-\x{ff5e}]", lambda text: text.translate(_PLAIN_FORMS))


def matches(texts: pa.Array, pattern: str) -> Flags:
    return flags(pc.match_substring_regex(texts, pattern))


def _mapped(texts: pa.Array, pattern: str, change: Callable[[str], str]) -> pa.Array:
    """Python sees only the texts that match the pattern."""
    chosen = matches(texts, pattern)
    if not chosen.any():
        return texts
    changed = pa.array(by_value(change, texts.filter(chosen).to_pylist()), pa.string())
    return pc.replace_with_mask(texts, pa.array(chosen), changed)
