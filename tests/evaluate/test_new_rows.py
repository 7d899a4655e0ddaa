"""New rows are read as the training rows were: by a command, in Python, and from a project without data."""

import io

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from core import fit, read_table
from core.errors import InputError
from core.evaluate.external import validate_externally
from core.model.specifying import specify
from core.table.reading import Question, ReadOptions, read_bytes, read_new_rows
from core.workspace.storage.project import open_project, project_bytes
from core.workspace.storage.strip_data import without_data
from core.workspace.workspace import Workspace
from tests.support import DATA

FAULTS = DATA / "faults"
R_GIVES = [
    ("pct_train.xlsx", "y ~ util", "pct_new.csv", [0.0684489421796, 0.0864264467765, 0.20631226865]),
    ("um.sav", "y ~ inc", "um_new.csv", [np.nan, 0.273896388021]),
]


def stripped(table, formula):
    workspace = Workspace(table, outcome="y").add_model(specify(table, formula)[0])
    return project_bytes(without_data(workspace)[0])


def probabilities(found):
    return np.array([row["probability"] for row in found["predictions"]], float)


def text(cells, encoding="utf-8", separator=";"):
    lines = [f"id{separator}x", *(f"p{at}{separator}{cell}" for at, cell in enumerate(cells))]
    return "\n".join([*lines, ""]).encode(encoding)


def workbook(numbers, shown="General"):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("Notes").write(0, 0, 1, book.add_format({"num_format": "0%"}))
        sheet = book.add_worksheet("Data")
        sheet.write_row(0, 1, ["id", "x"])
        sheet.write_column(1, 1, [f"p{at}" for at in range(len(numbers))])
        sheet.write_column(1, 2, numbers, book.add_format({"num_format": shown}))
    return file.getvalue()


@pytest.fixture
def spss(tmp_path):
    def write(values, labels=None, missing=None):
        about = {
            "variable_value_labels": labels and {"x": labels},
            "missing_ranges": missing and {"x": missing},
        }
        pyreadstat.write_sav(pd.DataFrame({"x": values}), tmp_path / "f.sav", **about)
        return (tmp_path / "f.sav").read_bytes()

    return write


@pytest.fixture(params=["with data", "without data"])
def read(request):
    """The values of x in a new file, given the training file's bytes."""

    def values(training, new, said=None, options=None):
        like = read_bytes(training, "training", said)
        if request.param == "without data":
            frame = pd.concat([like.frame] * 12, ignore_index=True)
            frame["y"] = (frame.index // len(like) % 2).astype(float)
            table = type(like)(frame, reading=like.reading)
            like = open_project(io.BytesIO(stripped(table, "y ~ x")), "bare").source
        column = read_new_rows((new, "new"), options, like=like).frame["x"]
        return column.astype(object).where(column.notna(), None).tolist()

    return values


@pytest.mark.parametrize(("training", "formula", "new", "expected"), R_GIVES)
def test_one_scale_and_one_set_of_missing_codes_by_every_way_in(
    logitlab, tmp_path, training, formula, new, expected
):
    table = read_table(FAULTS / training)
    model, new = fit(table, formula), FAULTS / new
    (project := tmp_path / "bare.logitlab").write_bytes(stripped(table, formula))
    ways = {
        "command": probabilities(logitlab("predict", FAULTS / training, "--formula", formula, "--new", new)),
        "project": probabilities(logitlab("predict", project, "--new", new)),
        "like": model.predict(read_table(new, like=table)).probability,
        "table": model.predict(read_table(new)).probability,
        "frame": model.predict(pd.read_csv(new)).probability,
    }
    for way, found in ways.items():
        assert found.tolist() == pytest.approx(expected, rel=1e-8, nan_ok=True), way


def test_another_unit_is_refused_by_name_by_every_way_in(logitlab, tmp_path):
    table, new = read_table(FAULTS / "kg_train.csv"), FAULTS / "lb_new.csv"
    model, refusal = fit(table, "y ~ wt"), "“wt” is in lbs in the new file, but the model was fitted to kg"
    (project := tmp_path / "bare.logitlab").write_bytes(stripped(table, "y ~ wt"))
    assert refusal in logitlab("predict", FAULTS / "kg_train.csv", "--formula", "y ~ wt", "--new", new)
    assert refusal in logitlab("predict", project, "--new", new)
    for rows in (read_table(new), read_table(new, like=table), pd.read_csv(new)):
        with pytest.raises(InputError, match=refusal):
            model.predict(rows)
    with pytest.raises(InputError, match=refusal):
        validate_externally(model, read_bytes(b"y,wt\n0,132 lb\n1,154 lb\n", "second.csv", like=table))
    assert fit(table, "y ~ 1").predict(read_table(new)).probability.tolist() == [0.5, 0.5]
    converted = probabilities(logitlab("predict", project, "--new", new, "--rescale", "wt", 0.5))
    assert converted == pytest.approx(model.predict(pd.DataFrame({"wt": [66, 77]})).probability)


@pytest.mark.parametrize(
    ("training", "new", "expected"),
    [
        (workbook([0.2, 1.5, 3.0, 4.0], "0%"), text(["0.5%", "7%"]), [0.005, 0.07]),
        (workbook([0.2, 0.5], "0.0%"), workbook([0.07, 0.1], "0%"), [0.07, 0.1]),
        (workbook([0.2, 0.5], "0.0%"), text([0.07]), [0.07]),
        (workbook([20, 50], '0"%"'), text(["7%"]), [7]),
        (text(["0.25%", "0.5%"]), workbook([0.07, 0.003], "0.00%"), [7, 0.3]),
        (text(["20%", "50%"]), text(["7%", "0.5%"]), [7, 0.5]),
        (text(["20%", "50%"]), text([7, 30]), [7, 30]),
        (text([0.2, 0.5]), text(["7%"]), [0.07]),
        (text([20, 50]), text(["7%"]), [7]),
        (text([20, 50]), workbook([0.07, 0.1], "0%"), [7, 10]),
        (text([0.2, 0.5]), workbook([0.07, 0.1], "0%"), [0.07, 0.1]),
        (text(["60 kg", "70 kg"]), text([50, 55, "80 kg", "132 lb", "140 lb"]), [50, 55, 80, None, None]),
    ],
    ids=lambda _: "",
)
def test_a_percentage_is_put_on_the_training_scale(read, training, new, expected):
    assert read(training, new) == expected


@pytest.mark.parametrize(
    ("training", "new", "answers"),
    [
        (text([0.2, 0.5]), text(["0.5%"]), [0.5, 0.005]),
        (text(["20%", "50%"]), text([0.07]), [0.07, 7]),
        (workbook([0.2, 0.5], "0%"), text([12]), [12, 0.12]),
    ],
    ids=lambda _: "",
)
def test_a_scale_that_nothing_settles_is_asked_about(read, training, new, answers):
    with pytest.raises(Question, match="--rescale x") as asked:
        read(training, new)
    assert [read(training, new, options=choice.options)[0] for choice in asked.value.choices] == answers


def test_spellings_of_one_unit_are_one():
    model = fit(read_bytes(b"y,x\n0,$1\n1,$2\n0,$3\n1,$4\n", "t.csv"), "y ~ x")
    assert model.predict(read_bytes(text(["2 USD"]), "n.csv")).reason.tolist() == [""]
    with pytest.raises(InputError, match="in €"):
        model.predict(read_bytes(text(["2 €"]), "n.csv"))


def test_declared_codes_are_missing_though_no_training_row_had_them(read, spss):
    numbers = spss([10, 20, 30], {99: "Refused"}, [{"lo": 97, "hi": 99}, -1])
    assert read(numbers, text([98, "99.0", -1, "Refused", 96])) == [None, None, None, None, 96]
    assert read(numbers, workbook([98, 96])) == [None, 96]
    assert read(numbers, text([98]), ReadOptions(user_missing=False)) == [98]
    levels = spss([1, 2, 1], {1: "low", 2: "high", 9: "Refused"}, [9])
    assert read(levels, text([9, "Refused", 2])) == [None, None, "high"]
    assert read(spss(["a", "b", "a"], None, ["X"]), text(["X", "b"])) == [None, "b"]


def test_codes_and_labels_find_each_other(read, spss):
    labels = {1: "low", 2: "high"}
    assert read(spss([1, 2], labels), text(["01", "2.0", "LOW"])) == ["low", "high", "low"]
    assert read(text([1, 2, 3]), spss([2, 1], labels)) == [2, 1]
    assert read(text(["Low", "High"]), spss([2, 1], labels)) == ["High", "Low"]
    twice = {1: "low", 2: "high", 3: "high"}
    assert read(spss([1, 2, 3], twice), spss([3, 1], twice)) == ["high (3)", "low"]
    children = spss([1, 2, 3], {1: "0", 2: "1", 3: "2+"})
    assert read(children, text([1, 3])) == read(children, text([0, "2+"])) == ["0", "2+"]
    assert read(children, spss([1, 1])) == ["0", "0"]


def test_cells_that_are_all_both_codes_and_labels_are_asked_about(read, spss):
    children, new = spss([1, 2, 3, 4], {1: "0", 2: "1", 3: "2", 4: "3+"}), text([1, 2, ""])
    with pytest.raises(Question, match="hold codes or labels") as asked:
        read(children, new)
    like = read_bytes(children, "training")
    answers = [read_bytes(new, "new", one.options, like=like).column("x") for one in asked.value.choices]
    assert [cells.dropna().tolist() for cells in answers] == [["0", "1"], ["1", "2"]]
    assert len(read_new_rows((new, "new"), like=like, needed=lambda name: name != "x").frame) == 3
    assert read(spss([1, 2, 3], {1: "1", 2: "2", 3: "3+"}), text([1, 2])) == ["1", "2"]


def test_the_answer_about_codes_leaves_the_training_file_alone(logitlab, tmp_path):
    frame = pd.DataFrame({"y": [0, 0, 0, 1, 0, 1, 0, 1, 1, 1], "x": [1, 1, 1, 1, 2, 2, 3, 3, 3, 3]})
    labels = {"x": {1: "0", 2: "1", 3: "2+"}}
    pyreadstat.write_sav(frame, training := tmp_path / "a.sav", variable_value_labels=labels)
    (new := tmp_path / "new.csv").write_bytes(text([1]))
    command = ("predict", training, "--formula", "y ~ x", "--new", new)
    assert "--codes x" in logitlab(*command)
    assert probabilities(logitlab(*command, "--codes", "x")) == pytest.approx([1 / 4])
    assert probabilities(logitlab(*command, "--labels", "x")) == pytest.approx([1 / 2])


@pytest.mark.parametrize("encoding", ["cp1251", "utf-16-le"])
def test_the_encoding_is_the_training_files_unless_the_new_one_is_unicode(read, encoding):
    training, said = text(["да", "нет"], encoding), ReadOptions(encoding=encoding)
    for new in (encoding, "utf-8", "utf-16"):
        assert read(training, text(["нет", "да"], new), said) == ["нет", "да"]


def test_marks_and_orders_are_handed_on_only_where_they_say_something(read):
    assert read(b"x;other\n1;2,5\n2;3,5\n", text(["1.200"])) == [1200]
    dates = b"x;other\n2024-01-05;25/04/2024\n2024-01-06;26/04/2024\n"
    assert read(dates, text(["03/04/2024"])) == [pd.Timestamp("2024-04-03")]
    assert read(text([1, 2], separator="^"), text([3], separator="^"), ReadOptions(separator="^")) == [3]
    for training in (workbook([1.5, 2.5]), text([1.5, 2.5], separator=",")):
        with pytest.raises(Question, match="decimal mark"):
            read(training, text(["1,200"]))


def test_with_a_project_the_reading_flags_answer_for_the_new_file(logitlab, tmp_path):
    table = read_table(FAULTS / "um.sav")
    (project := tmp_path / "bare.logitlab").write_bytes(stripped(table, "y ~ inc"))
    (new := tmp_path / "new.csv").write_text("id;inc\na;50,000\n")
    assert "--decimal comma" in logitlab("predict", project, "--new", new)
    found = logitlab("predict", project, "--new", new, "--decimal", "comma")
    assert probabilities(found) == pytest.approx([0.273896388021])


def test_a_name_is_found_in_another_case_unless_that_is_in_doubt(read):
    assert read(text([1, 2]), b"ID,X\na,3\n") == read(text([1, 2]), b"X,x\n5,3\n") == [3]
    assert list(read_bytes(b"X,id\n3,a\n", "new", like=read_bytes(b"x,X\n1,2\n", "t")).frame) == ["X", "id"]
