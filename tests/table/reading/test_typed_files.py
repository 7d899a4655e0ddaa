"""R's files, JSON, ARFF, and what SPSS, Stata and SAS store as counts and codes."""

import gzip
import io
import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from core.errors import InputError
from core.evaluate.assessment import assess
from core.export.code import script
from core.model.specifying import specify
from core.table.reading import Question, ReadOptions, read_bytes, read_new_rows, read_table
from core.table.reading.formats.encodings import LEGACY, WhichEncoding, which_encoding
from core.table.reading.formats.stored_values import as_typed
from tests.support import DATA

FAULTS, FORMS = DATA / "faults", DATA / "forms"


def cells(table, name):
    return table.column(name).astype(object).where(table.column(name).notna(), None).tolist()


def test_r_classes():
    with pytest.raises(Question) as asked:
        read_table(DATA / "odd.RData")
    odd, big = (read_table(DATA / "odd.RData", choice.options) for choice in asked.value.choices)
    assert odd.columns == ["ill", "id", "grade", "at", "town", "z", "trust"]
    assert cells(odd, "ill")[:3] == ["TRUE", "FALSE", None]
    levels = {name: list(odd.column(name).cat.categories) for name in ("grade", "town", "trust")}
    assert levels == {"grade": ["low", "mid", "high"], "town": ["Bern", "Zürich"], "trust": ["Low", "High"]}
    assert [str(odd.column("at")[row]) for row in (0, 59)] == ["2024-03-02 00:30:00", "2024-04-30 01:30:00"]
    assert odd.labels == {"trust": "Trust in doctors"}
    assert cells(big, "key64") == ["9007199254740993", None, "2"]


def test_a_workspace_that_also_holds_a_fitted_model():
    table = read_table(DATA / "with_model.RData")
    assert (cells(table, "x"), cells(table, "code")) == ([1, 3, 2, 4], [7, None, 8, 7])
    fitted = assess(table, specify(table, "y ~ x")[0], None)
    assert 'saved[["small"]]' in script("r", fitted)
    with pytest.raises(InputError, match="Use the R script"):
        script("python", fitted)


@pytest.mark.parametrize(
    "name", ["tibble.rds", "workspace.RData", "records.json", "records.jsonl", "weka.arff"]
)
def test_each_format_serves_as_new_rows(name):
    training = read_table(FORMS / "spss.sav")
    rows = read_new_rows(FORMS / name, like=training)
    pd.testing.assert_frame_equal(rows.frame.astype(training.frame.dtypes), training.frame)
    assert len(rows.written) == 24


@pytest.mark.parametrize("name", ["records.json", "records.jsonl", "weka.arff", "tibble.rds"])
def test_a_cut_file_is_refused(name):
    data = (FORMS / name).read_bytes()
    with pytest.raises(InputError, match="cut short"):
        read_bytes((gzip.decompress(data) if name.endswith("rds") else data)[:-19], name)


def test_json_records_may_nest_and_differ():
    records = [{"id": 2**60 + 1, "home": {"town": "Ely"}, "tags": ["a"], "x": 1.5}, {"id": 2**60, "x": "2"}]
    table = read_bytes(json.dumps({"total": 2, "data": records}).encode("utf-8-sig"), "f")
    assert {name: cells(table, name) for name in table.columns} == {
        "id": [str(2**60 + 1), str(2**60)],
        "home.town": ["Ely", None],
        "x": [1.5, 2],
    }
    both = json.dumps({"train": records, "test": records[:1]}).encode()
    assert len(read_bytes(both, "f", ReadOptions(sheet="test"))) == 1
    assert cells(read_bytes(json.dumps(records[1], indent=1).encode("utf-16"), "f"), "x") == [2]
    with pytest.raises(InputError, match="mistyped at line 1"):
        read_bytes(b"// exported\n" + both, "f")
    with pytest.raises(InputError, match="not a list of records"):
        read_bytes(pd.DataFrame({"a": [1, 2]}).to_json().encode(), "f")


def test_arff_levels_are_as_declared():
    text = "@relation r\n@attribute 'pain score' {3,'a, b',NA,1}\n@attribute x real\n"
    text += "@data\n1,1.200\n'a, b',?\nNA,2\n3,4\n"
    table = read_bytes(text.encode(), "f")
    assert list(table.column("pain score").cat.categories) == ["3", "a, b", "NA", "1"]
    assert cells(table, "x") == [1.2, None, 2, 4]
    assert cells(read_bytes(b"% note\r" + text.replace("\n", "\r").encode(), "f"), "x") == cells(table, "x")
    with pytest.raises(InputError, match="sparse"):
        read_bytes(text.encode() + b"{0 1}\n", "f")


@pytest.mark.parametrize(
    ("writer", "shown_as", "count"),
    [
        ("dta", "%tdMon_DD,_CCYY", 21_915),
        ("dta", "%-td", 21_915),
        ("dta", "%tcDDmonCCYY_HH:MM", 21_915 * 86_400_000),
        ("sav", "MOYR8", 13_797_216_000),
        ("sav", "EDATE10", 13_797_216_000),
        ("xport", "WORDDATE18", 21_915),
        ("xport", "DATETIME20", 21_915 * 86_400),
    ],
)
def test_dates_in_any_display_format_and_one_impossible(writer, shown_as, count, tmp_path):
    frame = pd.DataFrame({"seen": [count, 6e15, np.nan], "y": [0, 1, 0]})
    getattr(pyreadstat, f"write_{writer}")(frame, tmp_path / "f", variable_format={"seen": shown_as})
    table = read_table(tmp_path / "f")
    assert cells(table, "seen") == [pd.Timestamp("2020-01-01"), None, None]
    assert [notice.code for notice in table.notices] == ["words_as_missing"]


def test_single_precision_gives_back_the_typed_decimals():
    random = np.random.default_rng(3)
    typed = np.array(
        [float(f"{x:.6g}") for x in random.normal(size=5000) * 10.0 ** random.integers(-8, 5, 5000)]
    )
    assert (as_typed(typed.astype(np.float32).astype(float)) == typed).all()
    assert as_typed(np.array([123456792.0]))[0] == 123456792
    file = pd.DataFrame({"a1c": [5.7, None]}, dtype="float32").to_parquet()
    assert cells(read_bytes(file, "f"), "a1c") == [5.7, None]


def test_a_missing_code_takes_its_label_with_it():
    table = read_table(FAULTS / "missing_code_labelled.dta", ReadOptions(missing=("-9",)))
    assert list(table.column("trust").cat.categories) == ["Low", "High"]
    new = read_bytes(b"trust,y\nRefused,1\n-9,0\nLow,1\n", "new.csv", like=table)
    assert cells(new, "trust") == [None, None, "Low"]


def test_formulas_that_a_program_left_at_zero_are_named():
    def notices(value):
        with xlsxwriter.Workbook(file := io.BytesIO()) as book:
            (sheet := book.add_worksheet()).write_column("A1", ["kg", 60, 90])
            sheet.write("B1", "bmi")
            sheet.write_formula("B2", "=A2*0")
            sheet.write_formula("B3", "=A3/3", value=value)
        return [(notice.code, notice.columns) for notice in read_bytes(file.getvalue(), "f").notices]

    assert (notices(0), notices(30)) == ([("formulas_without_values", ("bmi",))], [])


WORDS = {"cp1252": "Zürich", "cp1250": "Łódź", "cp1251": "Москва", "cp1253": "Αθήνα", "mac_roman": "Zürich"}
WORDS |= {"cp1254": "Iğdır", "cp932": "東京都", "gb18030": "北京", "big5": "臺北", "cp949": "서울"}


@pytest.mark.parametrize("encoding", WORDS)
def test_the_user_picks_the_encoding_by_the_files_own_words(encoding):
    data = f"town,y\nEly,0\n{WORDS[encoding]},1\n".encode(encoding)
    with pytest.raises(WhichEncoding) as asked:
        read_bytes(gzip.compress(data), "f", asks_encoding=True)
    right = next(one for one in asked.value.choices if one.label.startswith(f"{WORDS[encoding]} ·"))
    table = read_bytes(data, "f", right.options, asks_encoding=True)
    assert (cells(table, "town")[1], table.notices) == (WORDS[encoding], ())
    assert right.flag[1] in LEGACY
    assert cells(read_bytes(data, "new", like=table, asks_encoding=True), "town")[1] == WORDS[encoding]


def test_unasked_the_guess_is_quoted():
    (notice,) = read_bytes("town,y\nМосква,1\nEly,0\n".encode("cp1251"), "f").notices
    assert notice.code == "encoding" and "“Ìîñêâà”" in notice.message and "--encoding" in notice.message


def test_an_old_stata_file_does_not_say_its_encoding_either():
    town = "Москва".encode("cp1251").decode("latin1")
    pd.DataFrame({"town": [town, "Ely"]}).to_stata(file := io.BytesIO(), write_index=False, version=114)
    with pytest.raises(WhichEncoding) as asked:
        read_bytes(file.getvalue(), "f", asks_encoding=True)
    right = next(one for one in asked.value.choices if one.label.startswith("Москва"))
    assert cells(read_bytes(file.getvalue(), "f", right.options), "town") == ["Москва", "Ely"]


def test_no_alphabet_is_offered_in_which_the_text_ends_mid_letter():
    labels = [choice.label for choice in which_encoding("bébé".encode("mac_roman"), ReadOptions()).choices]
    assert "bébé · Mac Roman" in labels and "�" not in "".join(labels)
