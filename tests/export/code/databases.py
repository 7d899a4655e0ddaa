"""Runs a query on a table in SQLite, or in the PostgreSQL that `scripts/with-postgres` starts."""

import contextlib
import csv
import io
import os
import sqlite3
import subprocess

import pandas as pd
import pytest

POSTGRES = os.environ.get("LOGITLAB_TEST_POSTGRES")


def sqlite(code, frame, types=None, zone=None, others=None):
    """SQLite has no types to speak of, and no zone."""
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        for name, table in {"data": frame, **(others or {})}.items():
            table.to_sql(name, database, index=False)
        return pd.read_sql(code, database)


def postgres(code, frame, types=None, zone="Europe/Berlin", others=None):
    """`types` overrides, by column, those that someone would choose for the frame's values.

    `others` are more tables, by name.
    """
    if not POSTGRES:
        pytest.skip("Needs scripts/with-postgres")
    frame = frame.copy().assign(place=range(len(frame)))  # a table keeps no order
    session = [
        f"SET TIME ZONE '{zone}';",
        _loading("data", frame, types),
        *(_loading(name, other) for name, other in (others or {}).items()),
        code,
    ]
    done = subprocess.run(
        ["psql", "--no-psqlrc", "--quiet", "--csv", "--set", "ON_ERROR_STOP=1", POSTGRES],
        input="\n".join(session),
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PGCLIENTENCODING": "UTF8"},
    )
    assert done.returncode == 0, done.stderr
    names, *rows = csv.reader(io.StringIO(done.stdout))
    found = pd.DataFrame([[cell or None for cell in row] for row in rows], columns=names)
    return found.set_index(found.pop("place").astype(int)).sort_index()


def _loading(table, frame, types=None):
    types = {name: _usual_type(column) for name, column in frame.items()} | (types or {})
    frame = frame.astype({name: "Int64" for name in frame if types[name] == "bigint"})
    columns = ", ".join('"' + name.replace('"', '""') + f'" {types[name]}' for name in frame)
    cells = frame.to_csv(index=False, header=False, na_rep="<null>", lineterminator="\n")
    return (
        f"CREATE TEMPORARY TABLE {table} ({columns});\n"
        f"COPY {table} FROM STDIN (FORMAT csv, NULL '<null>');\n{cells}\\."
    )


def _usual_type(column):
    values = column.dropna()
    if column.dtype.kind == "M":
        return "date" if (values == values.dt.normalize()).all() else "timestamptz"
    if column.dtype.kind == "b" or set(values) == {"TRUE", "FALSE"}:
        return "boolean"
    if column.dtype.kind not in "if":
        return 'text COLLATE "und-x-icu"'  # sorted as a dictionary is, like most servers' text
    if (values % 1 == 0).all():
        return "bigint"
    return "numeric" if (values.round(4) == values).all() else "double precision"


each_database = pytest.mark.parametrize("database", [sqlite, postgres])
