"""What stands along an axis: names that stay apart, round ratios, and dates."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import takewhile

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..explain.numbers import plain
from .style import literal, wrapped

_MOST_BACK = 5  # characters, from a difference to the start of its word


def kept_apart(texts: Iterable[str], cut: Callable[[str], str]) -> dict[str, str]:
    """Each text as `cut` shortens it, but none like another. Their order makes no difference."""
    shown = {text: cut(text) for text in sorted(set(texts))}
    alike = defaultdict(list)
    for text, short in shown.items():
        alike[short].append(text)
    for group in alike.values():
        if len(group) > 1:
            shown |= _from_difference(group, cut)
    if len(set(shown.values())) < len(shown):
        return {text: cut(f"{at}. {text}") for at, text in enumerate(shown, 1)}
    return shown


def _from_difference(texts: list[str], cut: Callable[[str], str]) -> dict[str, str]:
    """Without the start that they share."""
    places = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    shared = "".join(letters[0] for letters in places)
    start = max(shared.rfind(" ") + 1, len(shared) - _MOST_BACK)
    rests = {text: "…" + text[start:] for text in texts}
    shown = kept_apart(rests.values(), cut) if start > 1 else {rest: cut(rest) for rest in rests.values()}
    return {text: shown[rest] for text, rest in rests.items()}


def wrapped_apart(texts: Iterable[str], width: int, most_lines: int = 2) -> list[str]:
    """Each as `wrapped`, but none like another, since a category axis gives equal labels one place."""
    texts = list(texts)
    shown = kept_apart(texts, lambda text: wrapped(text, width, most_lines))
    return [shown[text] for text in texts]


def named_ticks(names: Sequence[str], width: int, most_lines: int = 1) -> dict[str, object]:
    """At 0, 1, 2 and so on, so that Plotly neither merges the names nor reads anything into them."""
    return {"tickvals": list(range(len(names))), "ticktext": wrapped_apart(names, width, most_lines)}


def named_rows(names: Sequence[str], width: int, most_lines: int = 1) -> dict[str, object]:
    """A vertical axis of `named_ticks`, the first at the top."""
    return named_ticks(names, width, most_lines) | {"range": [len(names) - 0.5, -0.5], "showgrid": False}


def whole_names(names: Iterable[str]) -> list[str]:
    """A figure's `meta`: the names of its rows uncut, for a report, which has room to wrap them."""
    return list(map(literal, names))


def ratio_ticks(logs: ArrayLike) -> dict[str, object]:
    """For an axis that draws these logarithms, and 0, under labels of their ratios."""
    reach = np.append(logs, 0)
    reach = reach[np.isfinite(reach)]
    ratios = _round_ratios(float(reach.min()), float(reach.max()))
    return {"tickvals": np.log(ratios), "ticktext": [_tick_text(ratio) for ratio in ratios]}


def _tick_text(ratio: float) -> str:
    """Written out, millions would run into their neighbours."""
    return plain(ratio) if ratio < 1e6 else f"{ratio:.0e}".replace("e+0", "e").replace("e+", "e")


def _round_ratios(low: float, high: float) -> list[float]:
    """Round ratios for an axis that runs from exp(low) to exp(high)."""
    from_ten = (high - low) / math.log(10)
    if from_ten < 0.7:
        width = (math.exp(high) - math.exp(low)) / 6 or 0.1
        step = next(s for s in np.array([1, 2, 5, 10]) * 10.0 ** math.floor(math.log10(width)) if s >= width)
        return [float(tick) for tick in (1 + step * np.arange(-7, 8)).round(12) if tick > 0]
    stride = math.ceil(from_ten / 6)
    first, last = (int(np.clip(end / math.log(10), -300, 300) // stride) for end in (low, high))
    return [
        lead * 10.0 ** (power * stride)
        for power in range(first, last + 1)
        for lead in ((1, 2, 5) if from_ten < 3 else (1,))
    ]


def as_dates(days: ArrayLike) -> pd.DatetimeIndex:
    """From days since 1970, which is how a model holds a date."""
    return pd.to_datetime(np.asarray(days, float), unit="D").round("s")
