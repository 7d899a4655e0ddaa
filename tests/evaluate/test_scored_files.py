"""Every line of a scored file comes back, with its cells as written."""

import csv
import io
import random

import pandas as pd
import pyreadstat
import pytest
import xlsxwriter
from scipy.special import expit

from core import fit
from core.explain.evaluate.predictions import whole_file
from core.explain.sheet import csv_bytes
from core.model.specifying import specify
from core.predict.prediction import prediction_notices, score_rows
from core.prepare.columns import Rename
from core.prepare.fills import FillMedian
from core.prepare.replay import prepared
from core.table.reading import read_new_rows
from core.table.table import Table
from core.workspace.storage.project import project_bytes
from core.workspace.workspace import Workspace
from tests.support import DATA, simulated

SPAM = ("predict", DATA / "spam.csv", "--formula", "Spam ~ . - Record")
SOURCE = Table.from_frame(simulated(1))
FILLING = fit(prepared(SOURCE, (FillMedian("a"), FillMedian("b"))), "y ~ a + b")  # it can score any gap
OURS = ["probability", "ci_low", "ci_high", "class", "reason", "outside_range"]


def lines_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def given_back(data, top=None):
    rows = read_new_rows((data, "new"), like=SOURCE)
    return lines_of(csv_bytes(whole_file(rows, score_rows(FILLING.scoring, rows, 0.5, top))))


def by_hand(a, b):
    return pytest.approx(expit(FILLING.estimates @ [1, a, b]))


def test_a_case_named_total_is_scored_as_r_scores_it(logitlab):
    found = logitlab(*SPAM, "--new", DATA / "faults" / "score_total_row.csv")["predictions"]
    expected = [0.12660320387, 0.936431773489, 0.85853742304, 0.145081730641]
    assert [row["probability"] for row in found] == pytest.approx(expected, rel=1e-8)


def test_the_users_own_columns_are_untouched(logitlab, tmp_path):
    new = DATA / "faults" / "score_own_columns.csv"
    found = logitlab(*SPAM, "--new", new, "--out", tmp_path / "out.csv")
    assert [line[:-6] for line in lines_of((tmp_path / "out.csv").read_bytes())] == [
        line or [""] * 11 for line in lines_of(new.read_bytes())
    ]
    assert [row["probability"] is None for row in found["predictions"]] == [0, 0, 1, 0, 1, 0]
    assert not {"rows_unscored", "leading_zeros"} & {notice["code"] for notice in found["notices"]}


def test_what_is_no_case_keeps_its_place_and_gets_no_score_or_rank():
    lines = {
        "Clinic export": "",
        "": "",
        "name,a,b": "reason",
        "Ann,1,2": "",
        ",,": "empty",
        "Bob, big ,2": "“a” is “big”",
        "name,a,b ": "“b” is “b”",
        "Cy,1,3": "",
        "Di,,4": "",
        "Total,2,11": "total",
        "Source: the clinic's own books": "note",
    }
    back = given_back("\n".join([*lines, ""]).encode(), top=1)
    assert len(back) == len(lines)
    for line, found, reason in zip(lines, back, lines.values(), strict=True):
        assert ",".join(found[:3]).replace(" ", "").rstrip(",") == line.replace(" ", "").rstrip(",")
        assert reason in found[-2]
        assert bool(reason) == bool(found[-2])
    assert [at for at, line in enumerate(back[3:], 3) if line[3]] == [3, 7, 8]
    assert float(back[3][3]) == by_hand(1, 2)
    assert sorted(line[6] for line in back[3:] if line[6]) == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("last", "reason"),
    [
        ("Mary Jo van Dyke,,\n", "note"),
        (",,15\n", ""),
        ("Mean,1,3\n", ""),
        ("Zed,1", "ends in the middle"),
        ("Zed,1,2,3\n", "line up"),
    ],
)
def test_a_last_row_with_gaps_or_a_cell_too_many_comes_back(last, reason):
    back = given_back(("name,a,b\n" + "".join(f"p{b},0.5,{b}\n" for b in range(1, 6)) + last).encode())
    cells = last.strip().split(",")
    assert (len(back), back[-1][: len(cells)]) == (7, cells)
    assert reason in back[-1][-2]
    assert bool(reason) == bool(back[-1][-2])


def test_random_cells_come_back_beside_their_own_scores():
    chance = random.Random(3)
    cells = [
        "1.10",
        "007",
        "+14155550100",
        "-3",
        "NA",
        "",
        "a,b",
        'say "x"',
        "two\nlines",
        "1e5",
        "é",
        "$2",
        "Total",
    ]
    for _ in range(30):
        lines = [["", "note", "a", "note", "b"]]
        for _ in range(chance.randint(1, 8)):
            own, numbers = (
                chance.choices(cells, k=3),
                (f"{chance.uniform(-2, 2):.2f}", f"0{chance.randrange(9)}"),
            )
            lines.append([""] * 5 if chance.random() < 0.2 else [*own[:2], numbers[0], own[2], numbers[1]])
        file = io.StringIO()
        csv.writer(file, delimiter=chance.choice(",;\t")).writerows(lines)
        back = given_back(file.getvalue().encode())
        assert [line[:5] for line in back] == lines
        for line in back[1:]:
            assert float(line[5]) == by_hand(float(line[2]), float(line[4])) if line[2] else not line[5]


def test_a_workbooks_cells_come_back_as_it_shows_them():
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b", "zip", "share", "version"])
        for row in (1, 3):
            sheet.write_row(row, 0, [0.5, row])
            sheet.write(row, 2, 2101, book.add_format({"num_format": "00000"}))
            sheet.write(row, 3, 0.07, book.add_format({"num_format": "0%"}))
            sheet.write_string(row, 4, "1.10")
    own = ["02101", "7%", "1.10"]
    assert [line[:5] for line in given_back(file.getvalue())[1:]] == [
        ["0.5", "1", *own],
        [""] * 5,
        ["0.5", "3", *own],
    ]


def test_a_labelled_files_missing_codes_and_empty_columns_come_back(tmp_path):
    frame = pd.DataFrame(
        {"a": [99, 0.5], "b": [1, 2], "sex": [9, 1], "land": ["NA", "007"], "none": [None] * 2}
    )
    about = {"variable_value_labels": {"sex": {1: "F"}}, "missing_ranges": {"a": [99], "sex": [9]}}
    pyreadstat.write_sav(frame.astype({"none": float}), tmp_path / "f.sav", **about)
    back = given_back((tmp_path / "f.sav").read_bytes())
    assert [line[:5] for line in back] == [
        list(frame),
        ["99", "1", "9", "NA", ""],
        ["0.5", "2", "F", "007", ""],
    ]
    assert float(back[1][5]) == by_hand(SOURCE.frame.a.median(), 1)


def test_a_file_of_rs_gets_our_names_over_our_columns():
    back = given_back(b'"a" "b"\n"x" 1 2\n"y" 0 3\n')
    assert (back[0], back[1][:3]) == (["", "a", "b", *OURS], ["x", "1", "2"])


def test_no_cell_runs_as_a_formula_and_no_signed_value_is_changed():
    kept = [
        "+14155550100",
        "+1 (415) 555-0100",
        "-3",
        "-3,5",
        "-1,200.50",
        "-5%",
        "-$12",
        "-3 kg",
        "-1e-5",
        "-",
    ]
    defused = ["=1+1", "+SUM(A1)", "-2+3+cmd|' /C calc'!A0", "@A1", "\t=1", "-A1", "+1+A1", "-1\n=A1"]
    back = lines_of(csv_bytes(pd.DataFrame({"x": kept + defused})))
    assert [cell for (cell,) in back[1:]] == kept + [f"'{cell}" for cell in defused]


def test_an_empty_row_is_no_cause_for_alarm():
    rows = read_new_rows((b"a,b\n1,2\n\n", "new"), like=SOURCE)
    assert not list(prediction_notices(FILLING.scoring, score_rows(FILLING.scoring, rows, 0.5)))


def test_one_cases_contributions_go_through_the_steps(logitlab, tmp_path):
    workspace = Workspace(SOURCE, (Rename("a", "size"), FillMedian("b")), "y")
    workspace = workspace.add_model(specify(workspace.table, "y ~ size + b")[0])
    (project := tmp_path / "work.logitlab").write_bytes(project_bytes(workspace))
    (new := tmp_path / "new.csv").write_text("a,b\n1,\n")
    parts = logitlab("predict", project, "--new", new)["contributions"]
    assert expit(parts["average"] + sum(parts["predictors"].values())) == by_hand(1, SOURCE.frame.b.median())


@pytest.mark.parametrize("copies", [1, 100])
def test_spaces_around_a_cell_come_back(copies):
    lines = given_back(b"id, a,b \n" + b'  p1 , 1 ,2\n" p, 2 ",1, 2\np3, "1",  \n' * copies)
    assert lines[0][:3] == ["id", " a", "b "]
    written = [["  p1 ", " 1 ", "2"], [" p, 2 ", "1", " 2"], ["p3", "1", "  "]]
    assert [line[:3] for line in lines[1:]] == written * copies
    assert float(lines[-2][3]) == float(lines[-3][3]) == by_hand(1, 2)
