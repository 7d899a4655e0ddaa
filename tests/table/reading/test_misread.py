"""Ordinary files that are easily misread in silence."""

import io

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from core.table.outcome import natural_order
from core.table.reading import Question, ReadOptions, read_bytes, read_table
from tests.support import DATA

FAULTS = DATA / "faults"
BODY = "sex,age,y\n" + "".join(f"{'FM'[at % 2]},{20 + at},{at % 3 % 2}\n" for at in range(20))


def read(text, options=None, like=None):
    return read_bytes(text.encode(), "f", options, like=like)


def short_years(name, years):
    return f"y,{name}\n" + "".join(f"0,3/15/{year % 100:02}\n" for year in years)


def years_of(table):
    return table.frame.iloc[:, 1].dt.year.tolist()


@pytest.mark.parametrize(
    ("foot", "rows"),
    [
        (",,\n,590,7\n", 20),
        (",,\n,29.5,0.35\n,5.92,0.49\n,20,20\n", 20),
        (",,\nEveryone,590,7\n,20,0\n", 20),
        (",,\n,39,1\n", 21),  # a case may hold the highest values
        (",,\n,41,1\n", 21),
        (",,\nF,590,7\n", 21),
        ("Checked,,\n,by the,nurse\n", 20),
        ("F,,\n,by the,nurse\n", 21),
        ("Other,,\n", 21),
    ],
)
def test_rows_below_the_table(foot, rows):
    assert len(read(BODY + foot)) == rows


@pytest.mark.parametrize("seed", range(5))
def test_cases_with_gaps_below_an_empty_row_stay(seed):
    random = np.random.default_rng(seed)
    for _ in range(10):
        frame = pd.DataFrame({"age": random.integers(20, 80, 40), "dose": random.normal(5, 2, 40).round(1)})
        frame = frame.assign(y=random.integers(0, 2, 40)).astype(object)
        frame.iloc[-2:, random.integers(3)] = None
        lines = frame.to_csv(index=False).splitlines()
        assert len(read("\n".join([*lines[:-2], "", *lines[-2:], ""]))) == 40


@pytest.mark.parametrize(
    ("name", "years"),
    [
        ("dob", range(1925, 1985)),
        ("Date of birth", range(1931, 2010)),
        ("born", range(2005, 2024)),
        ("visit", range(1995, 2035)),
        ("expected birth", range(2030, 2035)),
    ],
)
def test_two_digit_years(name, years):
    table = read(short_years(name, years))
    assert years_of(table) == list(years)
    assert years_of(read(short_years(name, years[:1]), like=table)) == [years[0]]


def test_years_across_the_end_of_the_hundred_are_asked_about(logitlab, tmp_path):
    text = short_years("matures", range(2026, 2056))
    with pytest.raises(Question) as asked:
        read(text)
    assert [choice.label for choice in asked.value.choices] == ["1926 to 1955", "2026 to 2055"]
    earlier, later = asked.value.choices
    assert years_of(read(text, earlier.options)) == list(range(1926, 1956))
    (tmp_path / "f.csv").write_text(text)
    assert logitlab("inspect", tmp_path / "f.csv", *later.flag)["columns"][1]["max"] == "2055-03-15"


def test_a_number_among_dates_is_a_day_only_near_them():
    text = (FAULTS / "stray5.csv").read_text().replace("13180", "1/31/1980")
    with pytest.raises(Question, match="“99999”, which is not a date"):
        read_table(FAULTS / "stray5.csv")
    with pytest.raises(Question, match="“66666”"):
        read(text.replace("99999", "66666"))
    assert read(text.replace("99999", "29221")).column("dob")[50] == pd.Timestamp("1980-01-01")


@pytest.mark.parametrize(
    ("zone", "time"),
    [("GMT+5:30", "07:37:29"), ("GMT-4", "17:07:29"), ("UTC+10", "03:07:29"), ("EST", "13:07:29")],
)
def test_a_time_with_its_zone(zone, time):
    assert str(read(f"at,y\n2023/03/01 1:07:29 PM {zone},1\n").column("at")[0]) == f"2023-03-01 {time}"


@pytest.mark.parametrize(("from_1904", "day"), [(False, 43831), (True, 42369)])
def test_day_numbers_follow_the_workbooks_date_system(from_1904, day):
    with xlsxwriter.Workbook(file := io.BytesIO(), {"date_1904": from_1904}) as book:
        book.add_worksheet().write_column("A1", ["seen", day, day + 1])
    table = read_bytes(file.getvalue(), "f", ReadOptions().with_column("seen", read_as="date"))
    assert table.column("seen")[0] == pd.Timestamp("2020-01-01")


def test_codes_that_differ_in_their_zeros():
    rows = "250.0,0\n250.00,1\n401.9,1\n" * 5
    assert list(read(f"icd9,y\n{rows}").column("icd9").cat.categories) == ["250.0", "250.00", "401.9"]
    assert [notice.code for notice in read(f"dose,y\n{rows}").notices] == ["zeros_merged"]
    assert read("icd9,y\n250.0,0\n401.9,1\n").kind("icd9") == "numeric"


@pytest.mark.parametrize(
    "scale",
    [
        "Strongly disagree, Somewhat disagree, Neither agree nor disagree, Somewhat agree, Strongly agree",
        "Very dissatisfied, Dissatisfied, Neutral, Satisfied, Very satisfied",
        "Never, Seldom, Sometimes, Very often, Always",
    ],
)
def test_the_usual_scales_have_their_order(scale):
    assert natural_order(sorted(scale.split(", "))) == tuple(scale.split(", "))
