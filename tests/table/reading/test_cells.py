import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from core.errors import InputError
from core.table.columns import sorted_levels
from core.table.reading import Question, ReadOptions, read_bytes


def read(cells, mark=";", like=None, **options):
    text = f"x{mark}y\n" + "".join(f"{cell}{mark}{at % 2}\n" for at, cell in enumerate(cells))
    return read_bytes(text.encode(), "file.csv", ReadOptions(**options), like=like)


def values(table):
    return [None if pd.isna(value) else value for value in table.column("x")]


def answers(cells, **options):
    """The question, and the column under each of its choices."""
    with pytest.raises(Question) as asked:
        read(cells, **options)
    return asked.value, [values(read(cells, **vars(choice.options))) for choice in asked.value.choices]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1.200", "3,5"], [1200, 3.5]),
        (["1.200", "3.5"], [1.2, 3.5]),
        (["0.200", "1.200"], [0.2, 1.2]),
        (["1,200", "1,200,000"], [1200, 1_200_000]),
        (["1'200.5", "12,34,567"], [1200.5, 1_234_567]),
        (["$1,200", "-$5", "($7)", "$-8"], [1200, -5, -7, -8]),
        (["12 kg", "13kg", "14"], [12, 13, 14]),
        (["1 year", "2 years"], [1, 2]),
        (["−1", "2-", "+3", "１２"], [-1, -2, 3, 12]),
        (["1e3", "1,5E-1", "-"], [1000, 0.15, None]),
        (["1", "NaN", "NULL", " "], [1, None, None, None]),
        (["1.5", "nan"], [1.5, None]),
        (["05.30", "12.25"], [5.3, 12.25]),
    ],
)
def test_numbers(cells, expected):
    assert values(read(cells)) == expected


@pytest.mark.parametrize("cells", [["1.200", "3.400", "7"], ["1,200", "3,400", "7"]])
def test_one_or_a_thousand_is_asked(cells):
    question, columns = answers(cells)
    assert f"Row 2 of “x” holds “{cells[0]}”" in question.asks
    assert "--decimal comma" in str(question)
    assert sorted(columns) == [[1.2, 3.4, 7], [1200, 3400, 7]]


def test_the_rest_of_the_file_settles_the_decimal_mark():
    assert values(read_bytes(b"x;z\n1.200;0,5\n3.400;2,25\n", "f")) == [1200, 3400]
    assert values(read(["1.200", "3.400"], ",")) == [1.2, 3.4]


def test_a_number_cell_is_never_ambiguous():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["x", 1.234, "2,5", 3.456])
        sheet.write_column(0, 1, ["z", 1.234, 2.345, 3.456])
    table = read_bytes(file.getvalue(), "f.xlsx")
    assert (values(table), table.column("z").tolist()) == ([1.234, 2.5, 3.456], [1.234, 2.345, 3.456])


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["03/04/2024", "13/04/2024"], ["2024-04-03", "2024-04-13"]),
        (["3/4/2024 1:30 PM", "4/13/2024"], ["2024-03-04 13:30", "2024-04-13"]),
        (["03.04.2024", "05.04.2024"], ["2024-04-03", "2024-04-05"]),
        (["3-Jan-55", "1st March 2024", "Sep 3, 2024"], ["1955-01-03", "2024-03-01", "2024-09-03"]),
        (
            ["2024-03-01T10:00:00+02:00", "2024-03-01 10:00:00.5Z"],
            ["2024-03-01 08:00", "2024-03-01 10:00:00.5"],
        ),
    ],
)
def test_dates(cells, expected):
    assert values(read(cells)) == list(map(pd.Timestamp, expected))


@pytest.mark.parametrize("cells", [["45292", "45323.5"], ["20240101", "2024-02-01 12:00"]])
def test_numbers_become_dates_on_request(cells):
    columns = ReadOptions().with_column("x", read_as="date").columns
    assert values(read(cells, columns=columns)) == [
        pd.Timestamp("2024-01-01"),
        pd.Timestamp("2024-02-01 12:00"),
    ]


def test_march_or_april_is_asked():
    question, columns = answers(["03/04/2024", "05/05/2024"])
    assert "3 April 2024 or 4 March 2024" in question.asks
    assert [column[0] for column in columns] == [pd.Timestamp("2024-04-03"), pd.Timestamp("2024-03-04")]


@pytest.mark.parametrize("place", [0, 7, 250])
def test_a_stray_word_is_named_with_its_fixes(place):
    cells = [f"{n}.5" for n in range(300)]
    cells[place] = "about 12"
    question, (blanked, corrected, kept, *_) = answers(cells)
    assert f"Row {place + 2} of “x” holds “about 12”" in question.asks
    assert (blanked[place], corrected[place], kept[place]) == (None, 12, "about 12")
    assert blanked[1] == corrected[1] == 1.5


@pytest.mark.parametrize(
    "cells",
    [
        [*"0101010101", "yes"],
        [*range(40), *["<5"] * 30],
        [*range(40), *(f"word{n}" for n in range(8))],
        ["$1", "$2", "$3", "€4"],
        ["0.1", "0.25", "0.3", "12%"],
        ["34", "51", "28", "6 months"],
        ["1.5", "2.5", "3.5", "4,5"],
        ["1.5", "2.5", "3.5", "inf"],
        ["1.5", "2.5", "oops"],
        ["2024-01-01", "2024-01-02", "2024-01-03", "2024-02-31"],
    ],
)
def test_cells_that_do_not_belong_are_asked_about(cells):
    with pytest.raises(Question, match="is not a"):
        read(cells)


@pytest.mark.parametrize(
    "cells",
    [
        ["0", "1", "2", "3+"] * 5,
        ["AA", "Aa", "aa"],
        ["AaBb", "aabb", "AABB"],
        ["a", "A", "b", "B"],
        ["None", "Mild", "null", "-"],
        ["NA", "EU", "AS"],
        ["02101", "10001", "00501"],
        ["9007199254740993", "9007199254740992"],
        ["1-2", "3-4", "5-6"],
        ["1.2.3", "1.2.4", "2.10.1"],
        ["0x1F", "0x20"],
        ["2DR", "4DR", "4 Dr"],
    ],
)
def test_levels_stay_as_written(cells):
    assert values(read(cells)) == cells


def test_a_late_leading_zero_is_seen():
    table = read([*range(10_000, 10_500), "02101"])
    assert values(table)[-1] == "02101"
    assert [notice.code for notice in table.notices] == ["leading_zeros"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["yes", "Yes", "YES", "Yes", "no", "no."], ["Yes"] * 4 + ["no"] * 2),
        (["M", "m", "F", "f"], ["M", "M", "F", "F"]),
        (["true", "False"], ["TRUE", "FALSE"]),
        (["YES", "NO", "NA", "?"], ["YES", "NO", None, None]),
    ],
)
def test_spellings_of_one_level(cells, expected):
    assert values(read(cells)) == expected


def test_r_quotes_its_levels_but_not_its_na():
    assert values(read_bytes(b'"x","y"\n"NY",1\n"CA",0\nNA,1\n', "f")) == ["NY", "CA", None]
    assert values(read_bytes(b'"x","y"\n"EU",1\n"AS",0\n"NA",1\n', "f")) == ["EU", "AS", "NA"]


def test_decisions_about_cells_can_be_overridden():
    column = ReadOptions().with_column
    assert values(read(["yes", "Yes"], columns=column("x", merge_case=False).columns)) == ["yes", "Yes"]
    assert values(read(["a", "A", "b"], columns=column("x", merge_case=True).columns)) == ["a", "a", "b"]
    assert values(read(["01", "02"], columns=column("x", read_as="numeric").columns)) == [1, 2]
    assert values(read(["yes", "n/a"], not_missing=("n/a",))) == ["yes", "n/a"]
    assert values(read(["1", "-99", "-99.0"], missing=("-99",))) == [1, None, None]
    with pytest.raises(InputError, match="No cell of “x” can be read as a number"):
        read(["red", "blue"], columns=column("x", read_as="numeric").columns)


@pytest.mark.parametrize(("letters", "longest"), [("aAbB12_", 7), ("ABC_-", 8), ("xy_", 16)])
def test_many_levels_are_in_the_usual_order(letters, longest):
    random = np.random.default_rng(0)
    words = {"".join(random.choice(list(letters), random.integers(1, longest))) for _ in range(4000)}
    levels = list(read(sorted(words)).column("x").cat.categories)
    assert len(levels) > 1000
    assert levels == sorted_levels(words)


@pytest.mark.parametrize(
    ("training", "new", "expected"),
    [
        (["1.200,5", "3,5"], ["1.200"], [1200]),
        (["01", "02", "10"], ["10", "1"], ["10", "01"]),
        (["1", "2", "3+"] * 3, ["2"], ["2"]),
        (["None", "Mild"], ["NONE"], ["None"]),
        (["NA", "EU", "AS"], ["NA"], ["NA"]),
        (["13/04/2024"], ["03/04/2024"], [pd.Timestamp("2024-04-03")]),
        (["1", "2"], ["007", "oops"], [7, None]),
        (["1", "2"], [""], [None]),
        (["red", "blue"], [""], [None]),
    ],
)
def test_new_rows_are_read_like_the_training_file(training, new, expected):
    assert values(read(new, like=read(training))) == expected


def test_parquet_keeps_long_ids_and_the_order_of_levels():
    frame = pd.DataFrame(
        {
            "x": [2**53 + 1, 2**53],
            "size": pd.Categorical(["S", "L"], ["S", "L"]),
            "tags": [[1], [2]],
            "b": [True, None],
        }
    )
    table = read_bytes(frame.to_parquet(), "f")
    assert values(table) == ["9007199254740993", "9007199254740992"]
    assert list(table.column("size").cat.categories) == ["S", "L"]
    assert table.columns == ["x", "size", "b"]
    assert "tags" in table.notices[0].message


def test_value_labels_keep_their_order_and_never_join_codes(tmp_path):
    labels = {"x": {1: "low", 2: "high", 3: "high"}, "age": {99: "refused"}}
    frame = pd.DataFrame({"x": [3, 2, 1, 4], "age": [20, 30, 40, 99]})
    pyreadstat.write_sav(frame, tmp_path / "f.sav", variable_value_labels=labels)
    table = read_bytes((tmp_path / "f.sav").read_bytes(), "f.sav")
    assert list(table.column("x").cat.categories) == ["low", "high (2)", "high (3)", "4"]
    assert (table.kind("age"), table.notices[0].code) == ("numeric", "partly_labelled")
    assert values(read(["1", "4"], like=table)) == ["low", "4"]
    table = read_bytes((tmp_path / "f.sav").read_bytes(), "f.sav", ReadOptions(missing=("4", "99")))
    assert list(table.column("x").cat.categories) == ["low", "high (2)", "high (3)"]
    assert table.column("age").isna().tolist() == [False, False, False, True]


@pytest.mark.parametrize(("usual", "slip"), [("{},5", "{}.5"), ("{}.5", "{}.5 kg")])
def test_one_answer_mends_a_slip_that_is_made_often(usual, slip):
    _, (_, corrected, *_) = answers([(usual if n % 3 else slip).format(n) for n in range(40, 100)])
    assert corrected == [n + 0.5 for n in range(40, 100)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["12.50 CR", "3.00 DR", "1,200.00CR", "5 Dr"], [-12.5, 3, -1200, 5]),
        (["$12.50 Cr", "$3.00", "$7.25", ""], [-12.5, 3, 7.25, None]),
        (["1.200,50 € CR", "3,00 €"], [-1200.5, 3]),
    ],
)
def test_the_sign_of_a_credit_is_asked(cells, expected):
    question, (signed, kept) = answers(cells)
    assert f"Row 2 of “x” holds “{cells[0]}”. A credit" in question.asks
    assert (signed, kept[0]) == (expected, cells[0])


def test_debits_among_bare_amounts_are_not_offered_as_plus():
    cells = ["12.50 DR", "3.00", "7.25"]
    assert answers(cells)[1] == [cells]


def test_new_rows_have_credits_only_if_the_user_has_signed_them():
    signed = read(["12.50 CR", "3.00"], columns=ReadOptions().with_column("x", read_as="numeric").columns)
    assert values(read(["4.00 CR"], like=signed)) == [-4]
    assert values(read(["4.00 CR"], like=read(["1.5", "2"]))) == [None]


@pytest.mark.parametrize(
    "cells",
    [["Jan-24", "MAY-99"], ["January 2024", "May 1999"], ["2024-01", "1999-05"], ["1/2024", "05/1999"]],
)
def test_months_are_levels_with_a_notice_and_dates_on_request(cells):
    table = read(cells)
    assert (values(table), [notice.code for notice in table.notices]) == (cells, ["months_kept"])
    dated = read(cells, columns=ReadOptions().with_column("x", read_as="date").columns)
    assert (
        values(dated)
        == values(read(cells, like=dated))
        == [pd.Timestamp(2024, 1, 1), pd.Timestamp(1999, 5, 1)]
    )


def test_day_numbers_get_a_notice_if_they_are_named_like_dates():
    text = b"visit_date,OrderDate,dob,updates\n45322,20240131,12,45322\n45000,20230101,9,45000\n"
    assert [(notice.code, notice.columns) for notice in read_bytes(text, "f").notices] == [
        ("day_numbers_kept", ("visit_date", "OrderDate"))
    ]


def test_a_month_among_whole_dates_is_given_no_day():
    _, (blanked, *_) = answers(["2024-01-05", "2024-01-06", "Jan-24", "2024-01-08"])
    assert blanked[2] is None


def test_an_accounting_dash_can_be_read_as_zero():
    _, (_, corrected, *_) = answers(["$1.50", " $-   ", "$2.25", "$3.00"])
    assert corrected == [1.5, 0, 2.25, 3]


@pytest.mark.parametrize("repeated", [False, True])
@pytest.mark.parametrize("shape", ["C{}", "ORDER-2024-{:07}", "{0}x{0}-{0}", "{0:09}z{0:09}", "é{}", "a {}"])
def test_thousands_of_ids_are_read_and_ordered_like_a_few(shape, repeated):
    cells = [shape.format(n) for n in np.random.default_rng(3).permutation(3000)]
    cells += cells[:2] * repeated
    table = read(cells)
    assert values(table) == cells
    assert list(table.column("x").cat.categories) == list(sorted_levels(set(cells)))
