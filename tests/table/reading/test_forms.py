"""Each file in data/forms holds the table of clean.csv."""

import json
from dataclasses import asdict

import pandas as pd
import pytest

from core.errors import InputError
from core.table.reading import ReadOptions, read_bytes, read_table
from core.table.reading.record import labelled_event
from tests.support import DATA

FORMS = DATA / "forms"
CLEAN = pd.read_csv(FORMS / "clean.csv", keep_default_na=False, na_values=[""], parse_dates=["seen"])
OTHER_NAMES = {
    "no_header.csv": ["V1", "V2", "V3", "V4", "V5", "V6"],
    "repeated_names.csv": ["town", "x", "x.1", "x.2", "seen", "relapse"],
}


@pytest.mark.parametrize("name", sorted(file.name for file in FORMS.glob("[!.]*")))
def test_every_form_gives_the_clean_table(name):
    table = read_table(FORMS / name)
    assert table.columns == OTHER_NAMES.get(name, list(CLEAN.columns))
    kinds = ["categorical", "numeric", "numeric", "numeric", "date", "categorical"]
    assert [table.kind(column) for column in table.columns] == kinds
    found = table.frame.set_axis(CLEAN.columns, axis=1).astype(CLEAN.dtypes)
    pd.testing.assert_frame_equal(found, CLEAN, check_exact=True)
    json.dumps(asdict(table.reading))
    hash(table.reading)


@pytest.mark.parametrize(
    ("name", "left_out"),
    [
        ("clean.csv", {}),
        ("title.csv", {"title": (1,), "empty": (2,)}),
        ("export_notes.csv", {"title": (1, 2), "empty": (28,), "note": (29,)}),
        ("second_header.csv", {"header": (1,)}),
        ("units_row.csv", {"header": (2,)}),
        ("joined_exports.csv", {"header": (12,)}),
        ("totals_unlabelled.csv", {"totals": (26,)}),
        ("workbook.xlsx", {"title": (1,), "empty": (2,), "totals": (28,)}),
    ],
)
def test_rows_left_out_are_named(name, left_out):
    table = read_table(FORMS / name)
    assert {rows.reason: rows.rows for rows in table.reading.rows_left_out} == left_out
    assert ("rows_left_out" in [notice.code for notice in table.notices]) == bool(left_out)


def test_the_record_says_what_was_decided():
    reading = read_table(FORMS / "decimal_commas.csv").reading
    assert (reading.separator, reading.header_row, reading.first_row, reading.last_row) == (";", 1, 2, 25)
    assert (reading.column("income").decimal, reading.column("income").formatted) == ("comma", True)
    assert read_table(FORMS / "windows1252.csv").reading.encoding == "cp1252"
    assert read_table(FORMS / "dates_month_first.csv").reading.column("seen").date_formats == ("%m/%d/%y",)


def test_the_record_says_whether_cells_were_tidied():
    clean, messy = (read_table(FORMS / name).reading for name in ("clean.csv", "spaces_accents_case.csv"))
    assert (clean.padded, clean.column("town").untidy) == (False, False)
    assert (messy.padded, messy.column("town").untidy) == (True, True)


@pytest.mark.parametrize("sheet", ["First half", "3"])
def test_another_sheet(sheet):
    table = read_table(FORMS / "workbook.xlsx", ReadOptions(sheet=sheet))
    assert (len(table), table.reading.sheets) == (12, ("Read me", "Visits", "First half"))


@pytest.mark.parametrize("name", ["spss.sav", "stata.dta"])
def test_labels(name):
    table = read_table(FORMS / name)
    assert table.labels == {"income": "Monthly income"}
    assert labelled_event(table, "relapse") == "yes"
    codes = read_table(FORMS / name, ReadOptions(value_labels=False)).column("relapse")
    assert codes.tolist() == (CLEAN.relapse == "yes").astype(float).tolist()


def test_user_missing_codes_can_be_kept():
    assert read_table(FORMS / "spss.sav").reading.column("visits").missing == ("99",)
    assert (read_table(FORMS / "spss.sav", ReadOptions(user_missing=False)).column("visits") == 99).sum() == 6


@pytest.mark.parametrize(
    "name",
    ["workbook.xlsx", "workbook.xls", "spss.sav", "stata.dta", "sas.sas7bdat", "sas.xpt", "table.parquet"],
)
@pytest.mark.parametrize("share", [0.1, 0.5, 0.85])
def test_a_truncated_file_is_refused(name, share):
    data = (FORMS / name).read_bytes()
    with pytest.raises(InputError, match="cut short"):
        read_bytes(data[: int(len(data) * share)], name)
