"""What the reader asks where a file can be read in more than one way."""

import shlex
from dataclasses import dataclass, replace

from ...arrays import Ints
from ...errors import InputError, quoted
from .options import ReadOptions

MOST_OFFERED = 50  # rows to leave out, or cells to correct, in one choice

_LONGEST_SHOWN = 40


@dataclass(frozen=True)
class Choice:
    """One answer to a `Question`."""

    label: str
    flag: tuple[str, ...]  # the words that make this choice on the command line
    options: ReadOptions  # read the file again with these


class Question(InputError):
    """A page shows `asks` and a button for each choice. As a message, it names the flags."""

    def __init__(self, asks: str, *choices: Choice) -> None:
        flags = (f"  {shlex.join(choice.flag)}: {choice.label}" for choice in choices)
        super().__init__("\n".join([asks, *flags]))
        self.asks = asks
        self.choices = choices

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.asks, *self.choices)


def shown(cell: str) -> str:
    """A cell's text, short enough for a sentence."""
    return quoted(cell if len(cell) <= _LONGEST_SHOWN else f"{cell[: _LONGEST_SHOWN - 1]}…")


def skipping(row_numbers: Ints, options: ReadOptions) -> Choice:
    """The answer that leaves these rows out."""
    numbers = row_numbers.tolist()
    return Choice(
        "Leave that row out" if len(numbers) == 1 else f"Leave those {len(numbers)} rows out",
        ("--skip-rows", ",".join(map(str, numbers))),
        replace(options, skip_rows=(*options.skip_rows, *numbers)),
    )
