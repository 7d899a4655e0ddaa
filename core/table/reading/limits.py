"""The largest file that is read. Each limit is checked before the work that it guards."""

from collections.abc import Callable

from ...errors import InputError

MOST_BYTES = 2 * 1024**3
MOST_ROWS = 20_000_000
MOST_COLUMNS = 5_000
LONGEST_CELL = 2_000  # characters; a longer one is shortened
BYTES_A_BYTE = 100  # the most memory that reading should take for each byte of a file, once unpacked

# Told of the memory that is about to be needed. Only the process that reads a file apart sets it.
on_expecting: Callable[[int], None] = lambda size: None  # noqa: E731

_ALWAYS_FITS = 100_000_000  # bytes
_ALWAYS_UNPACKED = 20_000_000
_MOST_COMPRESSION = 200  # tables shrink to about a fifth, and seldom to a fiftieth


def check_size(size: int, state: str = "") -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MOST_BYTES / 1024**3:g} GB{state}. "
            "Save only the rows and columns that you need."
        )


def check_unpacked(size: int, packed: int, ratio: int = _MOST_COMPRESSION) -> None:
    check_size(size, " once unpacked")
    if size > max(_ALWAYS_UNPACKED, ratio * packed):
        raise InputError(
            f"The file is more than {ratio} times as large once unpacked, so it can only repeat "
            "itself. If it is a real table, unpack it and open that."
        )
    check_memory(size, 1, 4, f"{size / 1024**3:,.1f} GB of unpacked data")


def check_shape(rows: int, columns: int) -> None:
    for found, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if found > most:
            raise InputError(
                f"The file has {found:,} {what}, and the limit is {most:,}. Save only those that you need."
            )


def check_memory(rows: int, columns: int, bytes_a_cell: int = 8, what: str = "") -> None:
    """A small file can stand for a huge table: it may be compressed, or nearly all blank."""
    needed = rows * columns * bytes_a_cell
    if needed < _ALWAYS_FITS:
        return
    if needed > (free := free_memory()) / 2:
        what = what or f"{rows:,} rows and {columns:,} columns"
        raise InputError(
            f"A table of {what} needs {needed / 1024**3:,.1f} GB, more than "
            f"half of the {free / 1024**3:,.1f} GB of free memory. Save only the part that you need."
        )
    on_expecting(3 * needed)


def free_memory() -> int:
    import psutil

    return int(psutil.virtual_memory().available)


def out_of_memory() -> InputError:
    return InputError("There is not enough free memory to read it. Save only the part that you need.")
