"""A column of text as its distinct values, so that care costs once a value and not once a row."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...arrays import Flags, Ints
from .grid import flags

_INVISIBLE = dict.fromkeys(map(ord, "\0\u200b\ufeff\u00ad\u200e\u200f"))
_PLAIN_FORMS = {0xFF01 + n: 0x21 + n for n in range(94)} | str.maketrans("−–—’‘“”", "---''\"\"")
_NEEDS_TIDYING = r"[^!-~ ]|^ | $|  "


@dataclass(frozen=True)
class Cells:
    texts: pa.Array  # distinct and tidy
    codes: Ints  # each row's place in `texts`
    counts: Ints
    lower_case: pa.Array
    untidy: bool  # whether tidying changed any text

    @classmethod
    def of(cls, column: pa.ChunkedArray, corrections: Collection[tuple[str, str]] = ()) -> "Cells":
        encoded = pc.dictionary_encode(column.fill_null("") if column.null_count else column).combine_chunks()
        texts, codes = encoded.dictionary, encoded.indices.to_numpy()
        tidied = _mapped(pc.ascii_trim_whitespace(texts), _NEEDS_TIDYING, tidy)
        untidy = not tidied.equals(texts)
        for old, new in corrections:
            tidied = pc.if_else(pc.equal(tidied, tidy(old)), tidy(new), tidied)
        if not tidied.equals(texts):
            merged = pc.dictionary_encode(tidied)
            texts, codes = merged.dictionary, merged.indices.to_numpy()[codes]
        return cls(texts, codes, np.bincount(codes, minlength=len(texts)), _lowered(texts), untidy)

    def among(self, words: Collection[str]) -> Flags:
        if len(words) == 0:
            return np.zeros(len(self.texts), bool)
        return flags(pc.is_in(self.texts, pa.array(list(words), pa.string())))

    def among_any_case(self, lower_case: Collection[str]) -> Flags:
        return flags(pc.is_in(self.lower_case, pa.array(list(lower_case), pa.string())))

    def where(self, chosen: Flags) -> list[str]:
        return list(self.texts.filter(chosen).to_pylist())

    def rows(self, chosen: Flags) -> int:
        return int(self.counts[chosen].sum())

    def first(self, chosen: Flags) -> tuple[int, str]:
        """The first row that holds one of the chosen texts, and its text."""
        row = int(chosen[self.codes].argmax())
        return row, self.texts[self.codes[row]].as_py()


def is_ascii(texts: pa.Array) -> bool:
    return bool(pc.all(pc.string_is_ascii(texts)).as_py())


def _lowered(texts: pa.Array) -> pa.Array:
    return pc.ascii_lower(texts) if is_ascii(texts) else pc.utf8_lower(texts)


def tidy(text: str) -> str:
    """Without stray spaces, and with each accent composed one way."""
    return " ".join(unicodedata.normalize("NFC", text).translate(_INVISIBLE).split())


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
    changed = pa.array(map(change, texts.filter(chosen).to_pylist()), pa.string())
    return pc.replace_with_mask(texts, pa.array(chosen), changed)
