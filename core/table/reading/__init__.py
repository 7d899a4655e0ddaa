"""From a file to a table. The browser and the command line share this reader."""

import io
from pathlib import Path

import pandas as pd
from charset_normalizer import from_bytes

from ...errors import InputError, quoted
from ..table import Table


def read_table(path: str | Path) -> Table:
    file = Path(path)
    try:
        return read_bytes(file.read_bytes(), file.name)
    except OSError as error:
        raise InputError(f"Cannot open {quoted(str(path))}: {error.strerror}.") from error


def read_bytes(data: bytes, name: str) -> Table:
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if text is None:
        raise InputError(f"{quoted(name)} is not a text file.")
    try:
        frame = pd.read_csv(io.StringIO(str(text)), keep_default_na=False, na_values=["", "NA"])
    except (pd.errors.EmptyDataError, pd.errors.ParserError) as error:
        raise InputError(f"{quoted(name)} cannot be read as CSV: {error}") from error
    return Table.from_frame(frame, name)
