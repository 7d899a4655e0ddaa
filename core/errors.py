"""The two ways of telling the user something: an error stops the work, a notice rides on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake the user can mend. The message names the cause, in plain text."""


@dataclass(frozen=True)
class Notice:
    """A finding the user should know about. Pages choose the remedy button by `code`."""

    code: str
    message: str
    columns: tuple[str, ...] = ()
    serious: bool = False


class Telling(str):
    """Words that quote a cell or count a few rows, with others for a reader who may see no rows.

    Build on them with `+`, which keeps both. An f-string keeps only the telling ones.
    """

    discreet: str

    @classmethod
    def of(cls, text: str, discreet: str) -> "Telling":
        both = cls(text)
        both.discreet = discreet
        return both

    def __add__(self, other: str) -> "Telling":
        return Telling.of(f"{self}{other}", self.discreet + discreetly(other))

    def __radd__(self, other: str) -> "Telling":
        return Telling.of(f"{other}{self}", other + self.discreet)


def discreetly(text: str) -> str:
    return text.discreet if isinstance(text, Telling) else text


def quoted(name: str) -> str:
    return f"“{name}”"


def shortened(text: str, most: int = 42) -> str:
    """Cut in the middle, since labels that begin alike often end differently."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def listed(items: Iterable[str], most: int = 8, last: str = "and") -> str:
    """Join as in a sentence: a, b and c."""
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def named(names: Iterable[str], most: int = 8, last: str = "and") -> str:
    """The names in quotation marks, as a list in a sentence."""
    return listed(map(quoted, names), most, last)


def counted(number: float, noun: str) -> str:
    """1 row, 1,200 rows."""
    return f"{number:,.0f} {noun}{'' if number == 1 else 's'}"


def unknown_column(name: str, columns: Iterable[str]) -> InputError:
    """The error to raise, which suggests the closest name or lists them all."""
    by_folded = {column.casefold(): column for column in columns}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    if close:
        hint = f"Did you mean {quoted(by_folded[close[0]])}?"
    else:
        hint = f"The columns are {named(by_folded.values())}."
    return InputError(f"There is no column named {quoted(name)}. {hint}")
