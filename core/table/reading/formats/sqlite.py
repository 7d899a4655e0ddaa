"""SQLite files. A view is a program by the file's author, so it may only read, and not for long.

Nothing is written, so no trigger fires. `isolation` watches the memory, where all sorting is done.
"""

import io
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import BinaryIO

from ....errors import InputError, quoted
from ..record import Reading
from ..source import Source
from .parquet import parquet_source
from .rows import as_parquet
from .signatures import unreadable
from .tables import chosen_table

LEAST_SECONDS = 5.0  # of computing, for a view; and one more for each megabyte of the file

_LONGEST_MADE = 100_000  # bytes in a computed value, so that no single operation takes long
_READS = (sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE)
_TABLES = """
SELECT name, type FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'
AND (type = 'view' OR rootpage > 0) ORDER BY type, name"""


def only_reads(action: int, *details: object) -> int:
    """An authorizer: no writing, no pragma, and no ATTACH of another file."""
    return sqlite3.SQLITE_OK if action in _READS else sqlite3.SQLITE_DENY


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def table_names(file: BinaryIO) -> list[str]:
    with _opened(file) as database:
        return [name for name, _ in database.execute(_TABLES)]


def sqlite_source(file: BinaryIO, reading: Reading) -> Source:
    seconds = LEAST_SECONDS + file.seek(0, io.SEEK_END) / 1e6
    with _opened(file) as database:
        kinds = dict(database.execute(_TABLES))
        reading = chosen_table(list(kinds), reading)
        name, ends = str(reading.sheet), time.process_time() + seconds
        database.set_progress_handler(lambda: time.process_time() > ends, 1000)
        try:
            columns = database.execute(f"PRAGMA table_xinfo({identifier(name)})")
            if kinds[name] == "view" or any(hidden for *_, hidden in columns):
                database.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_MADE)
                database.setlimit(sqlite3.SQLITE_LIMIT_LIKE_PATTERN_LENGTH, 200)
            database.set_authorizer(only_reads)
            cursor = database.execute(f"SELECT * FROM {identifier(name)}")
            cells = as_parquet([column[0] for column in cursor.description], cursor.fetchmany)
        except sqlite3.Error as error:
            slow = time.process_time() > ends
            cause = f"it was still running after {seconds:.0f} seconds" if slow else str(error)[:200]
            remedy = " Save its rows as a table, and open that." if kinds[name] == "view" else ""
            raise InputError(f"Its {kinds[name]} {quoted(name)} gave no rows: {cause}.{remedy}") from error
    return parquet_source(io.BytesIO(cells), reading)


@contextmanager
def _opened(file: BinaryIO) -> Iterator[sqlite3.Connection]:
    """In memory, so that an upload never touches the disk."""
    file.seek(0)
    data = bytearray(file.read())
    data[18:20] = b"\1\1"  # a database in memory cannot be in write-ahead mode
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data)
            del data
            for setting in ("trusted_schema = OFF", "cell_size_check = ON", "temp_store = MEMORY"):
                database.execute(f"PRAGMA {setting}")
            yield database
    except sqlite3.Error as error:
        raise unreadable("SQLite file") from error
