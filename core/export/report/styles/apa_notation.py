"""Numbers and tests as the APA's Publication Manual (7th edition) writes them."""

import math
import re
from collections.abc import Iterable

from ....explain.italics import chained, italic
from ....explain.numbers import fixed, number, p_value

_MOST_PLACES = 4
_MINOR_WORDS = {"a", "an", "and", "as", "at", "but", "by", "for", "in", "of", "on", "or", "per", "the", "to"}


def bounded(text: str) -> str:
    """A statistic that cannot pass 1 has no leading zero."""
    return text.replace("0.", ".", 1) if text.lstrip("<− ").startswith("0.") else text


def decimals(value: float, places: int = 2) -> str:
    """What would round to nothing, or run on, keeps its first digits instead."""
    return number(value, 2) if value and not 0.5 * 10.0**-places <= abs(value) < 1e6 else fixed(value, places)


def places_for(sizes: Iterable[float]) -> int:
    """Two decimals, or as many as show the first digit of the smallest of these errors or margins."""
    least = min((size for size in sizes if 0 < size < math.inf), default=1)
    return min(max(2, -math.floor(math.log10(least))), _MOST_PLACES)


def bracketed(low: float, high: float, places: int, null: float) -> str:
    """An interval that leaves out `null`, the value of no effect, never shows as ending on it."""

    def limit(value: float) -> str:
        if low <= null <= high or not null:  # near 0, `decimals` keeps the first digits
            return decimals(value, places)
        return decimals(value, next((n for n in range(places, 9) if round(value, n) != null), places))

    return f"[{limit(low)}, {limit(high)}]"


def symbol(name: str) -> str:
    """Latin letters are in italics, and Greek ones upright."""
    return italic(name) if name.isascii() else name


def with_symbols(sentence: str) -> str:
    """One of the app's own, with the letter of "z tests" or "t intervals" in italics."""
    parts = re.split(r"\b([zt])(?= (?:tests?|intervals)\b)", sentence)
    return chained(*(italic(part) if at % 2 else part for at, part in enumerate(parts)))


def equals(name: str, value: str) -> str:
    return chained(symbol(name), f" {value}" if value.startswith("<") else f" = {value}")


def p_is(p: float) -> str:
    return equals("p", bounded(p_value(p)))


def clauses(*parts: str) -> str:
    return chained(*parts, between=", ")


def chi_square(statistic: float, df: float, p: float, n: int | None = None) -> str:
    size = "" if n is None else equals("N", f"{n:,}")
    return clauses(chained("χ²(", clauses(f"{df:.0f}", size), f") = {decimals(statistic)}"), p_is(p))


def f_test(statistic: float, df: float, residual_df: float, p: float) -> str:
    return clauses(chained(italic("F"), f"({df:.0f}, {residual_df:.0f}) = {decimals(statistic)}"), p_is(p))


def title_case(title: str) -> str:
    """Minor words, units after a number, and names such as x1 or mmHg stay as they are."""

    def capital(word: re.Match[str]) -> str:
        opens = title[: word.start()][-1:] in ("", "“")
        return word[0] if word[0] in _MINOR_WORDS and not opens else word[0].capitalize()

    return re.sub(r"(?<![^ “-])(?<!\d )[a-z]+(?=$|[ ,:?”'’-])", capital, title)
