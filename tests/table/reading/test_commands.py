import shlex

import pytest

from tests.support import DATA

FORMS = DATA / "forms"


@pytest.fixture
def stray(tmp_path):
    lines = (DATA / "mortgage.csv").read_text().splitlines()
    lines[4] = "1,about 40,50.5"
    (tmp_path / "stray.csv").write_text("\n".join(lines))
    return tmp_path / "stray.csv"


def test_inspect(logitlab):
    found = logitlab("inspect", DATA / "exam_six.csv")
    assert (found["n"], found["reading"]["separator"], found["notices"]) == (6, ",", [])
    found = logitlab("inspect", FORMS / "workbook.xlsx", "--sheet", "First half", "--skip-rows", "4,5")
    assert found["n"] == 10
    assert [(column["name"], column["kind"], column["missing"]) for column in found["columns"][3:5]] == [
        ("visits", "numeric", 3),
        ("seen", "date", 0),
    ]


@pytest.mark.parametrize("formula", ["y ~ x1", "y ~ .", "y~.-x2"])
def test_a_stray_word_is_refused_with_flags_that_work(logitlab, stray, formula):
    asks, blank, correct, _ = logitlab("fit", stray, "--formula", formula).splitlines()
    assert "Row 5 of “x1” holds “about 40”" in asks
    for line, rows in ((blank, 29), (correct, 30)):
        assert logitlab("fit", stray, "--formula", formula, *shlex.split(line.split(":")[0]))["n"] == rows


def test_a_stray_word_in_an_unused_column_is_only_noted(logitlab, stray):
    found = logitlab("fit", stray, "--formula", "y ~ x2")
    assert found["n"] == 30
    assert "unasked" in [notice["code"] for notice in found["notices"]]


def test_new_rows_take_the_training_files_decimal_mark(logitlab, tmp_path):
    def probability(name, new):
        (tmp_path / "new.csv").write_text(new)
        found = logitlab(
            "predict", FORMS / name, "--formula", "relapse ~ income + town", "--new", tmp_path / "new.csv"
        )
        return found["predictions"][0]["probability"]

    assert probability("decimal_commas.csv", "income;town\n1.200;NONE\n") == probability(
        "clean.csv", "income,town\n1200,None\n"
    )


def test_inspect_lists_the_words_that_were_blanked(logitlab, stray):
    found = logitlab("inspect", stray, "--as-number", "x1")
    assert found["reading"]["columns"][1]["strays"] == ["about 40"]
