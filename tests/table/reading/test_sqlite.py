"""Uploaded SQLite files."""

import sqlite3
import subprocess
import zipfile
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.evaluate.assessment import assess
from core.export.code import script
from core.model.specifying import specify
from core.table.reading import Reading, ReadOptions, read_bytes, read_table
from core.table.reading.formats import sqlite
from core.table.reading.formats.tables import WhichTable
from core.table.reading.glimpse import glimpse
from tests.export.code.running import assert_same, run_python, run_r
from tests.support import needs_r, simulated

FRAME = simulated(2, 200)
TABLE = 'the "loans"'
ENDLESS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)"
SETUP = f"""
PRAGMA journal_mode = WAL;
CREATE TABLE odd (id TEXT, long INTEGER, late, picture BLOB, day TEXT);
INSERT INTO odd VALUES ('007', 9007199254740993, 1, x'00', '2020-01-31'), ('7', NULL, 2.5, NULL, NULL);
CREATE TRIGGER spin AFTER INSERT ON odd BEGIN {ENDLESS} SELECT count(*) FROM n; END;
CREATE VIEW high AS SELECT y, a FROM "the ""loans""\" WHERE a > 0;
CREATE VIEW silent AS {ENDLESS} SELECT count(*) FROM n;
CREATE VIEW endless AS {ENDLESS} SELECT i FROM n;
CREATE VIEW huge AS SELECT hex(zeroblob(400000000));
CREATE VIEW prying AS SELECT * FROM pragma_database_list;
UPDATE "the ""loans""\" SET b = 'NA' WHERE rowid = 5;
"""


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    with closing(sqlite3.connect(path := tmp_path_factory.mktemp("sqlite") / "bank.db")) as database:
        FRAME.to_sql(TABLE, database, index=False)
        database.executescript(SETUP)
    return path


def test_it_asks_which_table_and_reads_it_or_a_view(path):
    with pytest.raises(WhichTable) as asked:
        read_table(path)
    assert asked.value.names[:3] == ("odd", TABLE, "endless")
    assert glimpse(path.read_bytes(), ReadOptions()).sheets == asked.value.names
    found = read_table(path, ReadOptions(sheet=TABLE)).frame
    np.testing.assert_array_equal(
        found[["y", "a", "b"]], FRAME.assign(b=FRAME.b.mask(FRAME.index == 4))[["y", "a", "b"]]
    )
    assert read_table(path, ReadOptions(sheet="high")).frame.a.tolist() == FRAME.a[FRAME.a > 0].tolist()


def test_codes_keep_their_digits_and_raw_bytes_are_left_out(path):
    found = read_table(path, ReadOptions(sheet="odd"))
    assert found.frame.iloc[0].tolist() == ["007", "9007199254740993", 1, pd.Timestamp("2020-01-31")]
    assert found.frame.late.tolist() == [1, 2.5]
    assert "raw bytes: “picture”" in " ".join(notice.message for notice in found.notices)


@pytest.mark.parametrize(
    ("view", "cause"),
    [
        ("silent", "still running"),
        ("endless", "still running"),
        ("huge", "too big"),
        ("prying", "gave no rows"),
    ],
)
def test_a_view_cannot_run_unbounded(path, monkeypatch, view, cause):
    monkeypatch.setattr(sqlite, "LEAST_SECONDS", 0.1)
    with path.open("rb") as file, pytest.raises(InputError, match=cause):
        sqlite.sqlite_source(file, Reading("bank.db", "sqlite", ReadOptions(sheet=view)))


def test_a_file_that_is_cut_short_gets_a_message(path):
    with pytest.raises(InputError, match="cut short"):
        read_bytes(path.read_bytes()[:5000], "bank.db", ReadOptions(sheet=TABLE))


def assessed(table):
    return assess(table, specify(table, "y ~ a + b + g")[0])


def test_the_python_script_reads_it_even_from_an_archive(path):
    with zipfile.ZipFile(packed := path.with_name("bank.zip"), "w") as archive:
        archive.write(path, "bank.db")
    for file, sheet in ((path, TABLE), (packed, f"bank.db/{TABLE}")):
        assessment = assessed(read_table(file, ReadOptions(sheet=sheet)))
        assert_same(run_python(script("python", assessment), path.parent), assessment)


@needs_r
def test_the_r_script_reads_it(path):
    if subprocess.run(["Rscript", "-e", "library(RSQLite)"], capture_output=True).returncode:
        pytest.skip("RSQLite is not installed")
    assessment = assessed(read_table(path, ReadOptions(sheet=TABLE)))
    path.with_name("analysis.R").write_text(script("r", assessment), "utf-8")
    assert_same(run_r([path.parent])[0], assessment)
