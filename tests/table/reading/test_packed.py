"""Compressed files, and files that hold several tables."""

import bz2
import gzip
import lzma
import shlex
import zipfile

import pandas as pd
import pytest

from core.errors import InputError
from core.table.reading import Question, ReadOptions, limits, read_bytes, read_new_rows, read_table
from core.table.reading.glimpse import glimpse
from tests.support import DATA, zipped

FORMS = DATA / "forms"
CLEAN = (FORMS / "clean.csv").read_bytes()


SEVERAL = zipped(
    {
        "study/README.txt": "Made up.",
        "__MACOSX/study/._a.csv": "x",
        "study/a.csv": CLEAN,
        "study/book.xlsx": (FORMS / "workbook.xlsx").read_bytes(),
        "study/unclear.csv": "x;y\n1.200;0\n",
    }
)


@pytest.mark.parametrize(
    "pack",
    [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a.gz": gzip.compress(data)})],
)
@pytest.mark.parametrize("name", ["decimal_commas.csv", "workbook.xlsx", "spss.sav"])
def test_a_packed_file_reads_as_it_would_unpacked(pack, name):
    data, plain = pack((FORMS / name).read_bytes()), read_table(FORMS / name)
    pd.testing.assert_frame_equal(read_bytes(data, "f").frame, plain.frame)
    assert read_new_rows((data, "f"), like=plain).frame.income.count() >= 24
    with pytest.raises(InputError, match="cut short"):
        read_bytes(data[:-30], "f")


def test_an_archive_of_several_tables_asks_which():
    with pytest.raises(Question) as asked:
        read_bytes(SEVERAL, "f.zip")
    text, book, unclear = asked.value.choices
    assert len(read_bytes(SEVERAL, "f.zip", text.options)) == 24
    reading = read_bytes(SEVERAL, "f.zip", book.options).reading
    sheets = [f"study/book.xlsx/{sheet}" for sheet in ("Read me", "Visits", "First half")]
    assert (reading.sheet, reading.sheets) == (sheets[1], ("study/a.csv", *sheets, "study/unclear.csv"))
    assert glimpse(SEVERAL, book.options).sheets == reading.sheets
    half = read_bytes(SEVERAL, "f.zip", ReadOptions(sheet=sheets[2]))
    assert len(half) == len(read_bytes(SEVERAL, "f.zip", half.reading.options)) == 12
    with pytest.raises(Question) as asked:
        read_bytes(SEVERAL, "f.zip", unclear.options)
    assert list(read_bytes(SEVERAL, "f.zip", asked.value.choices[1].options).column("x")) == [1200]


def test_the_command_line_names_the_flag_for_each_table(logitlab, tmp_path):
    (path := tmp_path / "f.zip").write_bytes(SEVERAL)
    first = shlex.split(logitlab("inspect", path).splitlines()[1].split(":")[0])
    assert logitlab("inspect", path, *first)["n"] == logitlab("inspect", path, "--table", "1")["n"] == 24
    assert "no table named “b.csv”" in logitlab("inspect", path, "--table", "b.csv")
    scoring = ("predict", path, *first, "--formula", "relapse ~ income", "--new", path)
    second = shlex.split(logitlab(*scoring).splitlines()[1].split(":")[0])
    assert len(logitlab(*scoring, *second)["predictions"]) == 24


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (zipped({}), "empty"),
        (zipped({"a.csv": CLEAN}, zipfile.ZIP_BZIP2), "unusual way"),
        (zipped({"inner.zip": zipped({"a.csv": CLEAN})}), "archive inside another"),
        (zipped({"paper.pdf": "%PDF-1.7"}), "PDF"),
        (zipped({"analyses.json": "{}", "xdata.json": "{}"}), "JASP.*Export Data"),
        (zipped({"metadata.json": "{}", "xdata.json": "{}", "data.bin": ""}), "jamovi.*Export"),
    ],
)
def test_other_archives_are_named(data, cause):
    with pytest.raises(InputError, match=cause):
        read_bytes(data, "f")


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, lambda data: zipped({"a": data})]
)
def test_unpacking_stops_at_the_limit(pack, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    with pytest.raises(InputError, match=r"limit.*once unpacked"):
        read_bytes(pack(b"1,2\n" * 3000), "f")


def test_a_file_that_only_repeats_itself_is_not_unpacked_further():
    with pytest.raises(InputError, match="repeat itself"):
        limits.check_unpacked(101_000_000, 100_000)


@pytest.mark.parametrize("blank", [b"\n", b" \r\n"])
@pytest.mark.parametrize("form", [b"%ba,b\n1,2\n", b"a,b\n1,2\n%b", b"a\n1\n%b2\n"])
def test_millions_of_blank_lines_are_refused_unread(form, blank):
    with pytest.raises(InputError, match="nearly all are blank"):
        read_bytes(gzip.compress(form % (blank * 2_000_000), 1), "blank.csv.gz")
