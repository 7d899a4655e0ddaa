"""Which table to read, in a file that holds several: sheets, an archive's files, R's data frames."""

from collections.abc import Sequence
from dataclasses import replace

from ....errors import InputError, named, quoted
from ..options import ReadOptions
from ..questions import MOST_OFFERED, Choice, Question
from ..record import Reading


class WhichTable(Question):
    """A page can offer all the `names` in a list, where they are too many for buttons."""

    def __init__(self, names: Sequence[str], options: ReadOptions) -> None:
        choices = (
            Choice(name, ("--table", name), replace(options, sheet=name)) for name in names[:MOST_OFFERED]
        )
        super().__init__(f"The file holds {len(names):,} tables. Which one do you want?", *choices)
        self.names, self._options = tuple(names), options

    def __reduce__(self) -> tuple[object, ...]:
        return WhichTable, (self.names, self._options)


def chosen_table(names: Sequence[str], reading: Reading) -> Reading:
    """The reading with its `sheet` and `sheets`. Asks where there are several and none was chosen."""
    if not names:
        raise InputError("It holds no table.")
    if reading.options.sheet is not None:
        name = table_named(reading.options.sheet, names)
    elif len(names) == 1:
        name = names[0]
    else:
        raise WhichTable(names, reading.options)
    return replace(reading, sheet=name, sheets=tuple(names))


def table_named(wanted: str, names: Sequence[str], noun: str = "table") -> str:
    """By its name, or its number from 1."""
    if wanted in names:
        return wanted
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise InputError(f"There is no {noun} named {quoted(wanted)}. The {noun}s are {named(names)}.")
