"""Survey tools' exports: header rows, questions as labels, and tick boxes."""

import io

import pandas as pd
import pyreadstat
import pytest

from core.errors import InputError
from core.table.reading import ReadOptions, read_bytes, read_new_rows, read_table
from tests.support import DATA

QUALTRICS = [
    "StartDate,ResponseId,Q1,Q2,Q3_1,Q3_2",
    'Start Date,Response ID,Do you cycle?,"Age, in\nyears",'
    "How do you travel? - Bus,How do you travel? - Tram",
    ",".join(f'"{{""ImportId"":""QID{at}"",""timeZone"":""Z""}}"' for at in range(6)),
]
MONKEY = [
    "Respondent ID,Do you cycle?,,How do you travel?,,,Rate it,",
    ",Response,Other (please specify),Bus,Tram,Other (please specify),1,2",
]


def qualtrics(head, count=12):
    rows = [
        f"2024-01-{at + 13} 10:00:00,R_{at}x,{['No', 'Yes'][at % 2]},"
        f"{20 + at},{'Bus' * (at % 3 == 0)},{at % 2 or ''}"
        for at in range(count)
    ]
    return "\n".join([*head, *rows, ""]).encode()


def monkey(count=12):
    rows = [
        f"{900 + at},{['No', 'Yes'][at % 2]},why {at},"
        f"{'Bus' * (at % 3 == 0)},{'Tram' * (at % 2)},by {at},{at},3"
        for at in range(count)
    ]
    return "\n".join([*MONKEY, *rows, ""]).encode()


def as_workbook(text):
    pd.read_csv(io.BytesIO(text), header=None).to_excel(file := io.BytesIO(), header=False, index=False)
    return file.getvalue()


@pytest.mark.parametrize("form", [bytes, as_workbook])
@pytest.mark.parametrize("head", [QUALTRICS, QUALTRICS[:2]], ids=["three rows", "two rows"])
@pytest.mark.parametrize("count", [4, 12])
def test_qualtrics(form, head, count):
    table = read_bytes(form(qualtrics(head, count)), "f")
    assert (table.columns, len(table)) == (QUALTRICS[0].split(","), count)
    assert (table.labels["Q1"], table.labels["Q2"]) == ("Do you cycle?", "Age, in years")
    assert (table.kind("StartDate"), table.column("Q2").tolist()) == ("date", list(range(20, 20 + count)))
    assert table.column("Q3_1").tolist()[:4] == ["Yes", "No", "No", "Yes"]
    assert table.column("Q3_2").tolist()[:4] == ["No", "Yes", "No", "Yes"]


@pytest.mark.parametrize("form", [bytes, as_workbook])
def test_surveymonkey(form):
    table = read_bytes(form(monkey()), "f")
    assert table.columns == [
        *("Respondent ID", "Do you cycle?", "Do you cycle?: Other (please specify)", "Bus", "Tram"),
        *("How do you travel?: Other (please specify)", "Rate it: 1", "Rate it: 2"),
    ]
    assert table.labels == {"Bus": "How do you travel?: Bus", "Tram": "How do you travel?: Tram"}
    assert (len(table), table.column("Bus").tolist()[:3]) == (12, ["Yes", "No", "No"])
    assert read_table(DATA / "faults" / "surveymonkey_questions_lost.csv").column("Ferry").tolist()[:2] == [
        2,
        4,
    ]


def test_exports_that_were_edited_by_hand():
    spaced = qualtrics([QUALTRICS[0], "", QUALTRICS[1].replace(" - ", " – "), ",,,,,", QUALTRICS[2]])
    pd.testing.assert_frame_equal(read_bytes(spaced, "f").frame, read_bytes(qualtrics(QUALTRICS), "f").frame)
    without_ids = b"\n".join(line.partition(b",")[2] for line in monkey().splitlines())
    assert read_bytes(without_ids, "f").columns == read_bytes(monkey(), "f").columns[1:]


def test_two_exports_one_below_the_other():
    assert len(read_bytes(qualtrics(QUALTRICS) * 2, "f")) == len(read_bytes(monkey() * 2, "f")) == 24


def test_questions_under_short_names_without_any_numbers():
    table = read_bytes(b"Q1,Q2\nDo you cycle?,Are you well?\n" + b"Yes,No\nNo,No\nYes,Yes\n", "f")
    assert (len(table), table.labels) == (3, {"Q1": "Do you cycle?", "Q2": "Are you well?"})


def test_descriptions_beside_the_names_become_labels():
    table = read_bytes(b"age,sbp\nAge at entry,Blood pressure\n50,120\n60,130\n70,125\n", "f")
    assert table.labels == {"age": "Age at entry", "sbp": "Blood pressure"}


@pytest.mark.parametrize(
    "text",
    [
        "arm,week4,week8\nA,Response,Response\nB,None,Response\nA,Response,None\n",
        "id,age,result\n1,50,Response\n2,60,Stable\n3,55,Stable\n",
        "asked,again\nWho is it?,Is it far?\nWhy not?,Is it near?\nHow so?,Is it here?\n",
    ],
)
def test_a_first_case_is_not_taken_for_a_second_header(text):
    assert len(read_bytes(text.encode(), "f")) == 3


@pytest.mark.parametrize("export", [monkey, lambda count: qualtrics(QUALTRICS, count)])
def test_a_later_export_is_scored_without_its_headings(export):
    training = read_bytes(export(12), "f")
    rows = read_new_rows((export(3), "new"), like=training)
    cases = rows.frame.drop(index=rows.not_cases["it is part of the heading"])
    ticks = [column.name for column in training.reading.columns if column.ticks]
    assert len(ticks) == 2
    assert cases[ticks].to_numpy().tolist() == training.frame[ticks][:3].to_numpy().tolist()


def test_ticks_in_new_rows():
    training = read_table(DATA / "faults" / "tick_box_blank.csv")
    new = read_bytes(b"age,Bus\n1,\n2,BUS\n3,Yes\n4,No\n5,Tram\n", "new", like=training)
    assert new.column("Bus").tolist() == ["No", "Yes", "Yes", "No", "Tram"]
    assert read_bytes(b"age,Bus\n1,\n2,\n", "new", like=training).column("Bus").tolist() == ["No", "No"]


def test_a_yes_among_blanks_is_a_tick_box_only_on_request():
    text = b"smoker,x,Bus\nyes,1,Bus\n,2,\nyes,3,\n"
    table = read_bytes(text, "f", ReadOptions().with_column("Bus", read_as="categorical"))
    assert (table.column("smoker").count(), table.column("Bus").count()) == (2, 1)
    assert [(notice.code, notice.columns) for notice in table.notices] == [("maybe_ticks", ("smoker",))]
    ticked = read_bytes(text, "f", ReadOptions().with_column("smoker", tick_box=True))
    assert ticked.column("smoker").tolist() == ["Yes", "No", "Yes"]
    with pytest.raises(InputError, match="no tick box"):
        read_bytes(text, "f", ReadOptions().with_column("x", tick_box=True))


def test_a_labelled_tick_box_and_its_codes_in_new_rows(tmp_path):
    frame = pd.DataFrame({"Q3_1": [1, None, 1], "y": [0, 1, 1]})
    pyreadstat.write_sav(
        frame, tmp_path / "f", column_labels=["Travel - Bus", ""], variable_value_labels={"Q3_1": {1: "Bus"}}
    )
    training = read_table(tmp_path / "f")
    assert training.column("Q3_1").tolist() == ["Yes", "No", "Yes"]
    assert read_bytes(b"Q3_1,y\n,0\n1,0\n", "new", like=training).column("Q3_1").tolist() == ["No", "Yes"]
