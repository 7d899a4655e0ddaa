"""The short cuts for long tables give what the plain ways give, and all of them can be cancelled."""

import csv
import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from core.errors import InputError
from core.prepare.columns import ChangeKind
from core.prepare.conditions import DropDuplicates
from core.prepare.replay import prepared, replay
from core.table import loops
from core.table.columns import as_categorical, holds_any
from core.table.profile import profile_columns
from core.table.reading import Question, limits, read_bytes, read_table
from core.table.reading.formats import text
from core.table.reading.values.cells import byte_order
from core.table.table import Table
from tests.support import DATA, assert_stops, simulated


@pytest.fixture(autouse=True)
def all_is_long(monkeypatch):
    monkeypatch.setattr(loops, "_LONG", 10)
    monkeypatch.setattr(text, "_SHORTEST_STRETCH", 100)
    monkeypatch.setattr(text, "_LONGEST_STRETCH", 1000)
    monkeypatch.setattr(text, "_CACHED", 7)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("seed", range(4))
def test_odd_rows_anywhere_in_a_long_file(seed, line_end):
    random = np.random.default_rng(seed)
    notes = random.choice(
        ["café", "a, b", 'say "no"', "two\nlines", "7,x,1\n8,y,2"], 900, p=[0.9, *[0.025] * 4]
    )
    rows = [[at, note, at / 4][: random.choice([3, 2], p=[0.99, 0.01])] for at, note in enumerate(notes)]
    file = io.StringIO()
    csv.writer(file, lineterminator=line_end, quoting=csv.QUOTE_NONNUMERIC).writerows(
        [["n", "note", "x"], *rows]
    )
    table = read_bytes(file.getvalue().encode(), "f")
    assert list(table.column("n")) == list(range(900))
    assert list(table.column("note")) == [note.replace("\n", " ") for note in notes]
    assert list(table.column("x").fillna(-1)) == [row[2] if row[2:] else -1 for row in rows]


@pytest.mark.parametrize("row", range(600, 640, 7))
def test_a_late_open_quotation_mark_is_named_by_its_row(row):
    lines = ["n,note", *(f"{n},plain" for n in range(700))]
    lines[row - 1] = '5,"open'
    with pytest.raises(Question, match=f"row {row} is not closed"):
        read_bytes("\n".join(lines).encode(), "f")


def test_too_many_rows_are_counted_without_being_read(monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 100)
    with pytest.raises(InputError, match="has 5,000 rows"):
        read_bytes(b"a,b\n" + b"1,2\n" * 4999 + b'1,"open\n', "f")


@pytest.mark.parametrize(
    ("usual", "late", "expected"),
    [
        ("7", "", None),
        ("7", "NA", None),
        ("7", "0.5", 0.5),
        ("7", "07", "07"),
        ("7", "-9007199254740993", "-9007199254740993"),
        ("0.5", "", None),
        ("0.5", "NaN", None),
        ("2024-01-31 10:00:01", "2024-02-29 23:59:59", pd.Timestamp(2024, 2, 29, 23, 59, 59)),
        ("2024-01-31T10:00:01", "2024-02-29", pd.Timestamp(2024, 2, 29)),
    ],
)
def test_a_late_cell_gets_the_same_care(usual, late, expected):
    cells = [usual] * 500 + [late] + [usual] * 100
    found = read_bytes("".join(f"{cell},y\n" for cell in ["x", *cells]).encode(), "f").column("x")
    assert (None if pd.isna(found[500]) else found[500]) == expected
    assert found[499] == found[501] == found[0]


def test_a_time_on_a_day_that_never_was_is_asked_about():
    with pytest.raises(Question, match="Row 5 of “x”"):
        read_bytes(b"x,y\n" + b"2024-02-28 10:00:00,1\n" * 3 + b"2024-02-30 10:00:00,0\n", "f")


@pytest.mark.parametrize("start", ["", "a-long-shared-start/"])
def test_byte_order(start):
    random = np.random.default_rng(0)
    texts = [start + "".join(random.choice(list("abé"), random.integers(30))) for _ in range(3000)]
    texts += [text + tail for text in texts[:500] for tail in "ba"]
    assert [texts[at] for at in byte_order(pa.array(texts))] == sorted(texts, key=str.encode)


def test_one_repeat_among_ids_that_start_alike():
    ids = [f"{n * 7919 % 10**8:08}-{tail}" for n in range(3000) for tail in "ab"[: 1 + (n % 50 == 0)]]
    for cells in (ids, [*ids, ids[51]]):
        found = read_bytes("".join(f"{cell},y\n" for cell in ["id", *cells]).encode(), "f").column("id")
        assert (list(found), list(found.cat.categories)) == (cells, sorted(ids))


@pytest.mark.parametrize("seed", range(3))
def test_repeated_rows_are_those_that_pandas_finds(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "x": random.choice([0.0, -0.0, 1.5, np.nan], 300),
            "g": pd.Categorical(random.choice(np.array(["a", "b", None]), 300)),
            "day": pd.to_datetime(random.choice(["2024-01-01", "2024-01-02", "NaT"], 300)),
            "n": random.integers(9, size=300),
        },
        random.permutation(300),
    )
    pd.testing.assert_frame_equal(DropDuplicates().apply(frame), frame.drop_duplicates())


def test_numbers_and_dates_as_levels():
    numbers = as_categorical(pd.Series([10, -0.0, 2.5, None, 0, -3]))
    assert list(numbers.cat.categories) == ["-3", "0", "2.5", "10"]
    assert list(numbers.cat.codes) == [3, 1, 2, -1, 1, 0]
    days = pd.Series(pd.to_datetime(["2024-03-01 08:00", None, "2024-03-01 00:00"]))
    assert list(as_categorical(days).cat.categories) == ["2024-03-01", "2024-03-01 08:00:00"]
    assert list(holds_any(days, ["2024-03-01", "soon"])) == [False, False, True]


TABLE, STEPS = Table.from_frame(simulated(0)), (ChangeKind("g", "categorical"),)
WORK = {
    **{
        name: lambda name=name: read_table(DATA / "forms" / name)
        for name in ("clean.csv", "workbook.xlsx", "workbook.xls", "spss.sav", "stata.dta", "table.parquet")
    },
    "profile": lambda: profile_columns(TABLE),
    "steps": lambda: prepared(TABLE, STEPS),
    "replay": lambda: replay(TABLE.frame, STEPS, ["g"]),
    "levels": lambda: as_categorical(TABLE.column("a")),
}


@pytest.mark.parametrize("name", WORK)
@pytest.mark.filterwarnings("error")
def test_cancelling(name):
    assert_stops(lambda _: WORK[name]())
