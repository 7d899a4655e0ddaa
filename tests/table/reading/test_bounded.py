"""No file takes the app down, or makes far more of itself than it is."""

import io
import os
import time
import zipfile

import numpy as np
import pandas as pd
import psutil
import pytest

from core.errors import InputError
from core.jobs import CancelledError, Job
from core.table.reading import isolation, read_bytes
from core.table.reading.isolation import isolated
from core.workspace.storage.project import open_project
from tests.support import DATA

FORMS = DATA / "forms"


@pytest.fixture(scope="module", autouse=True)
def capped_children():
    """Should the watch on memory ever fail, these files still cannot take the machine's."""
    start = isolation._Child.__init__

    def capped(child):
        start(child)
        if hasattr(psutil, "RLIMIT_AS"):
            child._process.rlimit(psutil.RLIMIT_AS, (2_000_000_000, 2_000_000_000))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(isolation._Child, "__init__", capped)
        isolation._Child.take().end()
        yield
        isolation._Child.take().end()


def abort(file):
    os.kill(os.getpid(), 9)


def hang(file):
    time.sleep(60)


def panic(file):
    print("noise")
    raise SystemExit


def process_id(file):
    return os.getpid()


def in_child(function):
    return isolated("tests.table.reading.test_bounded", function, io.BytesIO())


@pytest.mark.parametrize("function", ["abort", "panic"])
def test_a_reader_that_dies_gives_a_message_and_the_next_file_is_read(function):
    with pytest.raises(InputError, match="could not be read"):
        in_child(function)
    assert len(read_bytes((FORMS / "spss.sav").read_bytes(), "f")) == 24


def test_cancelling_ends_the_child():
    child = in_child("process_id")
    job = Job(lambda _: in_child("hang"))
    assert not job.finished(0.1)
    job.cancel()
    with pytest.raises(CancelledError):
        job.result()
    assert child != os.getpid() and not psutil.pid_exists(child)


def test_a_small_sheet_that_repeats_a_cell_is_stopped(monkeypatch):
    monkeypatch.setattr(isolation, "_LEAST_ALLOWED", 300_000_000)
    cell = (
        '<table:table-cell office:value-type="float" office:value="1" table:number-columns-repeated="600"/>'
    )
    row = f'<table:table-row table:number-rows-repeated="20000">{cell}</table:table-row>'
    with zipfile.ZipFile(file := io.BytesIO(), "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<table:table table:name="S">{row}</table:table>')
    with pytest.raises(InputError, match="far more than a file of its size"):
        read_bytes(file.getvalue(), "f.ods")


@pytest.mark.parametrize(
    "name", ["workbook.xls", "spss.sav", "stata.dta", "table.parquet", "weka.arff", "packed.zip"]
)
def test_a_file_with_random_bytes_changed_gives_a_table_or_a_message(name):
    random, data = np.random.default_rng(5), np.frombuffer((FORMS / name).read_bytes(), np.uint8)
    refused = 0
    for _ in range(12):
        changed = data.copy()
        changed[random.integers(8, len(data), 6)] = random.integers(0, 256, 6)
        try:
            assert len(read_bytes(changed.tobytes(), name)) > 0
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("long", ["x" * 100_000, "about 12 " + "x" * 100_000, "1" * 100_000 + "x"], ids=len)
@pytest.mark.parametrize("place", [(0, 1), (9, 0), (9, 1), (9, 2)], ids=str)
def test_one_very_long_cell_makes_no_long_message(logitlab, tmp_path, long, place):
    rows = [["y", "age", "sex"], *([str(at % 2), str(20 + at % 17), "FM"[at % 3 % 2]] for at in range(60))]
    rows[place[0]][place[1]] = long
    (tmp_path / "f.csv").write_text("\n".join(map(",".join, rows)))
    said = logitlab("inspect", tmp_path / "f.csv")
    if isinstance(said, dict):
        said = str([said["columns"], said["notices"]])
    assert len(said) < 3_000


def test_an_uploaded_project_is_read_apart_to_the_same_table():
    data = (DATA / "format-1.logitlab").read_bytes()
    here, apart = (open_project(io.BytesIO(data), "f", uploaded) for uploaded in (False, True))
    pd.testing.assert_frame_equal(apart.source.frame, here.source.frame)


def test_long_cells_that_begin_alike_stay_different():
    table = read_bytes("".join(["dna,y\n", *(f"{'A' * 3000}{end},1\n" for end in "CGC")]).encode(), "f")
    assert table.column("dna").cat.codes.tolist() == [0, 1, 0]
    assert [notice.code for notice in table.notices] == ["cells_shortened"]
