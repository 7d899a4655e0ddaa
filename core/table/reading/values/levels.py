"""Words as levels: yes, Yes and YES are one, while AA, Aa and aa are three."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ....arrays import Flags, Ints
from ...columns import sorted_levels
from ..layout.grid import bytes_in, initials
from .cells import Cells, byte_order, is_ascii, matches, plain_forms

_INITIALS = ({"y", "n"}, {"m", "f"}, {"t", "f"}, {"m", "w"}, {"j", "n"}, {"h", "f"}, {"o", "n"})
_NUMBER = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
_FEW = 1_000
# The public constructor makes a Python string of each level, to check that they are distinct.
_of_distinct = getattr(pd.CategoricalDtype, "_from_fastpath", pd.CategoricalDtype)


def _keys(texts: pa.Array) -> pa.Array:
    """The same for spellings of one word."""
    return pc.utf8_rtrim(pc.utf8_lower(plain_forms(texts)), ".")


def spellings(cells: Cells, present: Flags) -> list[list[str]]:
    """Each set of texts that differ only in case or typography, the commonest first."""
    texts = cells.texts if present.all() else cells.texts.filter(present)
    if is_ascii(texts) and _in_one_case(texts) and not pc.any(pc.ends_with(texts, ".")).as_py():
        return []
    encoded = pc.dictionary_encode(_keys(texts))
    if len(encoded.dictionary) == len(texts):
        return []
    keys = encoded.indices.to_numpy()
    groups = defaultdict(list)
    shared = np.flatnonzero(np.bincount(keys)[keys] > 1)
    for at in shared[np.argsort(-cells.counts[present][shared], kind="stable")]:
        groups[keys[at]].append(texts[at].as_py())
    return list(groups.values())


def _in_one_case(texts: pa.Array) -> bool:
    cases = pc.ascii_lower, pc.ascii_upper
    return bool(bytes_in(texts).max(initial=0) < ord("a") or any(texts.equals(case(texts)) for case in cases))


def case_has_meaning(groups: Sequence[Sequence[str]]) -> bool:
    """Whether the texts are codes, such as genotypes, grades or mixed-case IDs, and not words."""
    cased = [group for group in groups if len({text.rstrip(".") for text in group}) > 1]
    letters = {group[0].lower() for group in cased if len(group[0]) == 1}
    if letters and not any(letters <= initials for initials in _INITIALS):
        return True
    return any(_is_code(text) for group in cased for text in group)


def _is_code(text: str) -> bool:
    if re.fullmatch(r"(([a-z])/?\2[ /]?)+", text.lower()):
        return True
    ordinary = text in (text.lower(), text.upper(), text.title(), text.capitalize())
    return not ordinary and (len(text) <= 2 or (" " not in text and bool(re.search(r"\d", text))))


def as_logical(cells: Cells, present: Flags) -> dict[str, str]:
    """True and false as R spells them, if the column holds nothing else."""
    if present.sum() > _FEW or not cells.among_any_case(["true", "false"])[present].all():
        return {}
    return {text: text.upper() for text in cells.where(present) if not text.isupper()}


def as_known(cells: Cells, present: Flags, known: pd.Index) -> dict[str, str]:
    """Other spellings of levels that an earlier file had: YES for Yes, 1 or 1.0 for 01."""

    def keys(texts: pa.Array) -> list[object]:
        numeric = matches(texts, r"^-?\d{1,15}([.,]0+)?$")
        words = _keys(texts).to_pylist()
        return [
            int(re.split("[.,]", word)[0]) if whole else word
            for word, whole in zip(words, numeric, strict=True)
        ]

    levels = pa.array(known.to_list(), pa.string())
    unseen = cells.texts.filter(present & ~cells.among(known))
    if not len(unseen):
        return {}
    by_key = defaultdict(list)
    for key, level in zip(keys(levels), known, strict=True):
        by_key[key].append(level)
    pairs = zip(unseen.to_pylist(), keys(unseen), strict=True)
    return {text: by_key[key][0] for text, key in pairs if len(by_key[key]) == 1}


def categorical(cells: Cells, present: Flags, recoded: Mapping[str, str]) -> pd.Categorical:
    texts = cells.texts if present.all() else cells.texts.filter(present)
    places: Ints | slice = slice(None)
    if recoded:
        changed = pa.array(recoded.values()).take(pc.index_in(texts, pa.array(recoded.keys())))
        encoded = pc.dictionary_encode(pc.coalesce(changed, texts))
        texts, places = encoded.dictionary, encoded.indices.to_numpy()
    order = _order(texts)
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    codes = np.full(len(present), -1, np.min_scalar_type(-len(texts) - 2))
    codes[present] = ranks[places]
    levels = pd.Index(texts.take(order).to_pandas(), dtype=str)
    return pd.Categorical.from_codes(
        codes.take(cells.codes), dtype=_of_distinct(levels, False), validate=False
    )


def _order(levels: pa.Array) -> Ints:
    """That of `sorted_levels`, which is too slow for a million IDs."""
    if len(levels) <= _FEW or not is_ascii(levels):
        ordered = pa.array(sorted_levels(levels.to_pylist()), pa.string())
        return np.asarray(pc.index_in(ordered, levels), np.intp)
    keys = [pc.ascii_lower(levels)]
    if (initials(levels) < ord("A")).any() and (numeric := matches(levels, _NUMBER)).any():
        keys.insert(0, pc.cast(pc.if_else(numeric, levels, pa.scalar(None, pa.string())), pa.float64()))
    elif _in_one_case(levels):
        return byte_order(keys[0])
    table = pa.table({str(at): key for at, key in enumerate([*keys, pc.ascii_swapcase(levels)])})
    return np.asarray(pc.sort_indices(table, [(name, "ascending") for name in table.column_names]), np.intp)
