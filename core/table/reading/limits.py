"""The largest file that is read. Each limit is checked before the work that it guards."""

from ...errors import InputError

MOST_BYTES = 2 * 1024**3
MOST_ROWS = 20_000_000
MOST_COLUMNS = 5_000

_ALWAYS_FITS = 100_000_000  # bytes


def check_size(size: int, state: str = "") -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"The file is larger than the limit of {MOST_BYTES / 1024**3:g} GB{state}. "
            "Save only the rows and columns that you need."
        )


def check_shape(rows: int, columns: int) -> None:
    for found, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if found > most:
            raise InputError(
                f"The file has {found:,} {what}, and the limit is {most:,}. Save only those that you need."
            )


def check_memory(rows: int, columns: int, bytes_a_cell: int = 8) -> None:
    """A small file can stand for a huge table: it may be compressed, or nearly all blank."""
    needed = rows * columns * bytes_a_cell
    if needed < _ALWAYS_FITS:
        return
    import psutil

    if needed > (free := psutil.virtual_memory().available) / 2:
        raise InputError(
            f"A table of {rows:,} rows and {columns:,} columns needs {needed / 1024**3:,.1f} GB, more than "
            f"half of the {free / 1024**3:,.1f} GB of free memory. Save only the part that you need."
        )
