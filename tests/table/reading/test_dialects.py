"""A random table, written in a random dialect, reads back the same."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.table.reading import read_bytes
from tests.support import DATA

WORDS = ["None", "café au lait", "a, b", "x;y", 'a "big" one', "it's", "Größe", "low|high", "plain"]
DATE_SPELLINGS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%Y/%m/%d"]


def random_table(random):
    rows = random.choice([8, 40, 300])
    frame = pd.DataFrame(
        {
            "amount": random.normal(0, 10.0 ** random.integers(1, 7), rows).round(2),
            "count": random.integers(0, 5000, rows).astype(float),
            "kind": random.choice(random.choice(WORDS, 3, replace=False), rows),
            "start day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(0, 999, rows), "D"),
            "y": random.choice(["no", "yes"], rows),
        }
    )
    frame.loc[random.random(rows) < 0.1, "count"] = np.nan
    # Cells that settle the decimal mark and the date order, and keep the column from being empty.
    frame.loc[1, ["amount", "count", "start day"]] = [0.25, 3, pd.Timestamp("2020-01-31")]
    return frame[random.permutation(frame.columns)]


def written(frame, random):
    def pick(*choices):
        return choices[random.integers(len(choices))]

    separator = pick(",", ";", "\t", "|", " ")
    decimal, thousands = pick((".", ""), (".", ","), (",", ""), (",", "."), (",", "\xa0"), (".", "'"))
    marks = str.maketrans({".": decimal, ",": thousands})
    symbol, date, gap = pick("", "", "€", "$"), pick(*DATE_SPELLINGS), pick("NA", "n/a", "#N/A", ".", "?")
    gap = gap if separator == " " else pick(gap, "")
    spell = {
        "amount": lambda value: symbol + f"{value:,.2f}".translate(marks),
        "count": lambda value: gap if np.isnan(value) else f"{value:,.0f}".translate(marks),
        "start day": lambda value: value.strftime(date),
    }
    columns = [[name, *map(spell.get(name, str), frame[name])] for name in frame]
    rows = [list(row) for row in zip(*columns, strict=True)]
    if pick(False, True):
        rows = [[*row, ""] for row in rows]
    if pick(False, True):
        rows.insert(random.integers(2, len(rows)), [])
    rows = pick([], [["Quarterly figures"]], [["Exported", "2024-01-31"], []]) + rows
    text = io.StringIO()
    style = {"lineterminator": pick("\n", "\r\n", "\r"), "quoting": pick(csv.QUOTE_MINIMAL, csv.QUOTE_ALL)}
    csv.writer(text, delimiter=separator, **style).writerows(rows)
    return text.getvalue().encode(pick("utf-8", "utf-8-sig", "utf-16", "cp1252")), len(rows)


@pytest.mark.parametrize("seed", range(80))
def test_reads_back_the_same(seed):
    random = np.random.default_rng(seed)
    frame = random_table(random)
    data, rows = written(frame, random)
    table = read_bytes(data, "file")
    pd.testing.assert_frame_equal(table.frame.astype(frame.dtypes), frame, check_exact=True)
    assert len(table) + 1 + sum(left_out.count for left_out in table.reading.rows_left_out) == rows


@pytest.mark.parametrize("seed", range(40))
def test_a_mangled_text_file_is_read_or_refused(seed):
    random = np.random.default_rng(seed)
    files = sorted((DATA / "forms").glob("*.csv"))
    data = bytearray(files[random.integers(len(files))].read_bytes()[: random.integers(1, 600)])
    for at in random.integers(len(data), size=random.integers(12)):
        data[at] = random.choice(list(b"\",;\t\n\r '#0a\0\xe9"))
    try:
        assert len(read_bytes(bytes(data), "file")) > 0
    except InputError as refusal:
        assert len(str(refusal)) > 20


def test_a_short_table_among_prose_with_commas_keeps_its_own_separator():
    lines = ["Report for North, South", "Exported today, by Ann", "", "age;dose;y", "31;2;0", "Source: a, b"]
    assert read_bytes("\n".join([*lines, ""]).encode(), "file").reading.separator == ";"
