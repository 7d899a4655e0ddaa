import io
import subprocess
import sys
import zipfile
from importlib import import_module

import pytest
import xlsxwriter

from core.errors import InputError
from core.table.reading import Question, ReadOptions, isolation, limits, read_bytes, read_table
from tests.support import DATA, ROOT

MANY = "".join(f"{n},w{n % 3},{n % 2}\n" for n in range(400))


def read(text, **options):
    return read_bytes(text.encode(), "file.csv", ReadOptions(**options))


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("x\n1,5\n2,5\n", ["x"], 2),
        ("town\nNew York\nBoston\nLos Angeles\n", ["town"], 3),
        ("blood pressure\n120\n130\n", ["blood pressure"], 2),
        ("a,b\n1,2", ["a", "b"], 1),
        ("1,5;2,5\n3,5;4,5\n", ["V1", "V2"], 2),
        ("x y\n1,5 2,5\n3,5 4,5\n", ["x", "y"], 2),
        ("a   b\tc\n 1  2\t3\n10  20\t30\n", ["a", "b", "c"], 2),
        ('a, b\n1, "x, y"\n2, "z" \n', ["a", "b"], 2),
        ('a,b\n1,"say \\"no\\" twice"\n2,z\n', ["a", "b"], 2),
        ('a,b\n1,"two\nlines"\n2,5" pipe\n', ["a", "b"], 2),
        ("colour,size\nred,big\nblue,big\nred,small\n", ["colour", "size"], 3),
        ("treatment,result\ncontrol,ill\ntreatment,well\n", ["treatment", "result"], 2),
        ("P1,Ann,Ely\nP2,Bob,Hove\nP3,Cy,Bath\nP4,Dee,Hove\n", ["V1", "V2", "V3"], 4),
        ("a@x.org,Ely\nb@x.org,Hove\nc@y.org,Bath\nd@x.org,Hove\n", ["V1", "V2"], 4),
        ("Q1,Q2\nQ3,yes\nQ4,no\nQ3,yes\nQ2,no\n", ["Q1", "Q2"], 4),
        ("X1,X2,X3\nregion,accepted,refused\nA,1,2\nB,3,4\nC,5,6\n", ["region", "accepted", "refused"], 3),
        ("red,big\nblue,big\nred,small\n", ["V1", "V2"], 3),
        ("town,2019,2020\nBern,1,2\nBasel,3,4\n", ["town", "2019", "2020"], 2),
        ("id,1,2,3\n7,5,6,7\n8,5,6,7\n", ["id", "1", "2", "3"], 2),
        ("#,age,y\n1,20,0\n2,30,1\n", ["#", "age", "y"], 2),
        ("# x,y\n1,0\n2,1\n", ["x", "y"], 2),
        ("a,,c,,e\n4,2,3,4,5\n6,7,8,9,0\n", ["a", "V2", "c", "V4", "e"], 2),
        ("a,b,c\n1,,\n,2,\n1,2,3\n4,5,6\n7,,\n", ["a", "b", "c"], 5),
        (",2,\n1,,\n1,2,3\n4,5,6\n7,8,9\n", ["V1", "V2", "V3"], 5),
        ("Exported,2024-01-31\nBy,the clinic\n\nx,y\n1,0\n2,1\n3,1\n4,0\n", ["x", "y"], 4),
        ("age,weight\nyears,kg\n20,70\n30,80\n40,60\n", ["age", "weight"], 3),
        ("age,dose\nAge at entry,Dose each day\n20,70\n30,80\n40,60\n", ["age", "dose"], 3),
        ("Q1,Q2\nHow old are you?,How tall are you?\n20,170\n30,180\n40,160\n", ["Q1", "Q2"], 3),
        ("x,y,z\nm,s,degrees\n20,70,1\n30,80,2\n40,60,3\n", ["x", "y", "z"], 3),
        ("knee,age\nTotal,60\nPartial,70\nTotal,65\n", ["knee", "age"], 3),
        ("rating,age\nGood,60\nPoor,70\nAverage,65\n", ["rating", "age"], 3),
        ("name,age,y\nAnn,60,1\nBob,70,0\nCy,50,0\nMax,,1\n", ["name", "age", "y"], 4),
        ("name,age,y\nAnn,60,1\nBob,70,0\nCy,50,0\nDee,,\n", ["name", "age", "y"], 4),
        ("name,age,y\nAnn,60,1\nBob,70,0\nCy,50,0\nMean,60,0.33\nTotal,180,1\n", ["name", "age", "y"], 3),
        ("name,town,age\nAnn,Ely,60\nBob,Ely,70\nCy,Hove,50\nMax,,55\n", ["name", "town", "age"], 4),
        ("name,town,age\nAnn,Ely,60\nBob,Ely,70\nCy,Hove,50\nMax,,70\n", ["name", "town", "age"], 3),
        ("name,age\nAnn,60\nBob,70\nCy,50\nSuma,55\n", ["name", "age"], 4),
        ("name,age\nAnn,60\nBob,70\nCy,50\nSuma,180\n", ["name", "age"], 3),
        ("x,y\n0,0\n0,0\n1,1\n0,0\n0,0\n1,1\n", ["x", "y"], 6),
        ("n,w,y\n" + MANY + "Total,,200\n\nNote: invented\n", ["n", "w", "y"], 400),
        ("n,w,y\n" + MANY + "\n" + MANY + '1,"two\nlines",0\n', ["n", "w", "y"], 801),
        ("n,w,y\n" + MANY + '1,"w1" ,0\n', ["n", "w", "y"], 401),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_names_and_rows(text, names, rows):
    table = read(text)
    assert (table.columns, len(table)) == (names, rows)


@pytest.mark.parametrize(
    "text",
    [
        "age,dose,y\nunknown,refused,1\n30,80,0\n40,60,1\n50,70,0\n60,50,1\n",
        "age,dose\nunknown,refused\n30,80\n40,60\n50,70\n60,50\n",
        "name,age,dose\nAnn,Not recorded,<5\nBob,30,80\nCy,40,60\nDee,50,70\nEd,60,50\n",
        "id,age,dose\nP9,forty,high\nP10,30,80\nP11,40,60\nP12,50,70\nP13,60,50\n",
    ],
)
def test_a_first_case_with_stray_words_is_no_header(text):
    with pytest.raises(Question, match="Row 2 of “age”"):
        read(text)


def test_decisions_about_rows_can_be_overridden():
    text = "Report\nname,age\nAnn,60\nBob,70\nTotal,130\n"
    assert len(read(text)) == 2
    assert read(text, keep_rows=(5,), skip_rows=(3,)).column("name").tolist() == ["Bob", "Total"]
    assert read(text, header_row=3).columns == ["Ann", "60"]
    assert read("a,b\nx,y\n", header_row=0).column("V1").tolist() == ["a", "x"]
    assert read("a:b\n1:2\n", separator=":").columns == ["a", "b"]
    assert read(",a\nr1,1\nr2,2\n", keep_row_names=True).columns == ["V1", "a"]
    assert (
        read_bytes("имя,y\nда,1\n".encode("cp1251"), "f", ReadOptions(encoding="cp1251")).columns[0] == "имя"
    )


@pytest.mark.parametrize("before", ["1,w,0\n2,w,1\n", MANY], ids=["short", "long"])
@pytest.mark.parametrize(
    ("ending", "asks", "rows_kept"),
    [
        ("1,Smith, J,0\n2,w,1\n", "has 4 cells where the table has 3", 1),
        ("2,w,1\n3,w", "cut short", 1),
        ('1,"open,0\n2,w,1\n3,"w,1\n', "quotation mark", 3),
    ],
)
def test_broken_rows_are_asked_about(before, ending, asks, rows_kept):
    text = "n,w,y\n" + before + ending
    with pytest.raises(Question, match=asks) as asked:
        read(text)
    assert len(read(text, **vars(asked.value.choices[0].options))) == before.count("\n") + rows_kept


def test_short_rows_are_counted():
    table = read("a,b,c\n1,2,3\n4,5\n6,7,8\n")
    assert (table.column("c").isna().tolist(), table.notices[0].code) == ([False, True, False], "short_rows")
    with pytest.raises(Question, match="Row 3 has 2 cells"):
        read("a b c\n1 2 3\n4 5\n6 7 8\n")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b",,\n,,\n", "every cell is empty"),
        (b"a,b\n", "no rows"),
        (b"%PDF-1.7", "PDF"),
        (b"\x89PNG\r\n", "picture"),
        (b"\x1f\x8b\x08", "cut short"),
        (b'{"a": [1, 2]}', "JSON"),
        (b"<!DOCTYPE html>", "web page"),
        (bytes(range(128)), "binary"),
        (bytes(range(256)), "binary"),
    ],
)
def test_wrong_files_are_refused(data, cause):
    with pytest.raises(InputError, match=f"“f.csv”.*{cause}"):
        read_bytes(data, "f.csv")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoding": "klingon"}, "no text encoding"),
        ({"separator": "ab"}, "cannot be the separator"),
        ({"header_row": 9}, "no row 9"),
        ({"sheet": "Two"}, "not a workbook"),
        ({"columns": ReadOptions().with_column("c", read_as="date").columns}, "no column named"),
    ],
)
def test_wrong_options_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        read("a,b\n1,2\n", **options)


def in_this_process(module, function, *arguments):
    """A child would not see a patched limit."""
    return getattr(import_module(module, "core.table.reading"), function)(*arguments)


def test_the_size_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10_000)
    with pytest.raises(InputError, match="larger than the limit"):
        read("a,b\n" + "1,2\n" * 3000)
    with zipfile.ZipFile(tmp_path / "f.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", " " * 20_000)
    with pytest.raises(InputError, match="once unpacked"):
        read_table(tmp_path / "f.xlsx")


@pytest.mark.parametrize("name", ["clean.csv", "workbook.xlsx", "spss.sav", "table.parquet"])
@pytest.mark.parametrize(("limit", "most"), [("MOST_ROWS", 24), ("MOST_COLUMNS", 6)])
def test_the_row_and_column_limits(name, limit, most, monkeypatch):
    monkeypatch.setattr(isolation, "isolated", in_this_process)
    monkeypatch.setattr(limits, limit, most)
    assert len(read_table(DATA / "forms" / name)) == 24
    monkeypatch.setattr(limits, limit, most - 1)
    with pytest.raises(InputError, match=f"the limit is {most - 1}"):
        read_table(DATA / "forms" / name)


def test_one_cell_in_the_far_corner_does_not_take_the_memory():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "x")
        sheet.write("XFD1048576", 1)
    with pytest.raises(InputError, match="1,048,576 rows and 16,384 columns"):
        read_bytes(file.getvalue(), "f.xlsx")


def test_a_clean_csv_loads_no_other_reader():
    script = (
        "import sys, core; core.read_table('data/diabetes.csv');"
        "assert not {'pyreadstat', 'python_calamine', 'pyarrow.parquet'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


@pytest.mark.parametrize("label", ["Total", "{} Total", "Total for {}", "Summe {}"])
def test_subtotals_that_add_up_are_left_out(label):
    def group(site):
        return f"{site},20,yes\n{site},30,no\n{site},41,no\n{label.format(site)},91,1\n"

    text = f"site,age,ill\n{group('A')}{group('B')}Grand Total,182,2\n"
    table = read(text)
    assert list(table.column("age")) == [20, 30, 41] * 2
    assert list(table.column("ill").cat.categories) == ["no", "yes"]
    assert [(rows.reason, rows.rows) for rows in table.reading.rows_left_out] == [("totals", (5, 9, 10))]
    assert 91 in list(read(text, keep_rows=(5,)).column("age"))


def test_a_level_that_only_says_total_is_data():
    text = "operation,days\nHip,1\nHip,2\nHip,3\nTotal knee,6\nHip,4\nTotal knee,9\nHip,2\n"
    assert len(read(text)) == 7


@pytest.mark.parametrize(
    "text",
    [
        f"age,use,y\n{MANY}\nKey,,\n0,alive,\n1,dead,\n",
        f"age,use,y\n{MANY}Balance,,12\n",
        f"age,use,y\nOpen-Ended Response,w1,\n{MANY}",
    ],
    ids=["key", "balance", "second header"],
)
def test_a_stray_row_at_either_end_can_be_left_out(text):
    with pytest.raises(Question) as asked:
        read(text)
    assert list(read(text, **vars(asked.value.choices[-1].options)).column("age")) == list(range(400))


def test_a_cell_merged_down_a_column_holds_for_each_row():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B1:B2", "ward")
        sheet.write_column("C1", ["age", "(years)", 30, 40, 50, 60, 70])
        sheet.merge_range("B3:B5", "North")
        sheet.merge_range("B6:B9", "South")
    table = read_bytes(file.getvalue(), "wards.xlsx")
    assert table.frame.to_dict("list") == {"ward": ["North"] * 3 + ["South"] * 2, "age": [30, 40, 50, 60, 70]}
