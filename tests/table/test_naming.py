"""What a reader is shown for a column or a level."""

import random

import pandas as pd
import pytest

from core.charts.style import new_figure, wrapped
from core.errors import shortened
from core.table.naming import Naming
from core.table.table import Table


@pytest.mark.parametrize(
    ("label", "short", "unit"),
    [
        ("glucose, mg/dl", "glucose", "mg/dl"),
        ("pressure, mm Hg", "pressure", "mm Hg"),
        ("In general, how is your health?", "In general, how is your health?", ""),
        ("Income, after tax", "Income, after tax", ""),
    ],
)
def test_only_a_short_ending_is_a_unit(label, short, unit):
    naming = Naming({"x": label})
    assert (naming.column("x"), naming.unit("x"), naming.full("x")) == (short, unit, label)


def test_a_column_is_offered_with_its_label_only_where_that_adds_something():
    naming = Naming({"high_cholesterol": "High cholesterol", "psu": "sampling unit"})
    assert [naming.with_name(name) for name in naming.labels] == ["high_cholesterol", "psu: sampling unit"]


def test_labels_that_clash_gain_their_name_or_keep_their_unit():
    labels = {"a": "Score", "b": "score", "c": "weight, kg", "d": "weight, lb", "e": "f"}
    naming = Naming(labels, {"g": {"1": "agree", "2": "agree", "3": "4"}}, "abcdefg", {"g": "1234"})
    assert [naming.column(name) for name in "abcdef"] == [
        *("Score (a)", "score (b)", "weight, kg", "weight, lb", "f (e)", "f")
    ]
    assert [naming.level("g", code) for code in "1234"] == ["agree (1)", "agree (2)", "4 (3)", "4"]


def test_no_two_columns_look_alike_even_once_a_chart_has_cut_them():
    draw, names = random.Random(1), [f"q{at}" for at in range(8)]
    words = ["How satisfied are you with", "the food", "the staff", "at this hospital today?", "q1", ", kg"]
    for _ in range(300):
        labels = {name: " ".join(draw.choices(words, k=draw.randint(1, 4))) for name in draw.sample(names, 6)}
        naming = Naming(labels, columns=names)
        for shown in (naming.column, naming.full):
            assert len({shortened(shown(name), 26) for name in names}) == len(names), labels


def test_a_quoted_name_that_may_be_a_level_or_a_model_stays():
    frame = pd.DataFrame({"age": [1.0], "smoker": [0.0], "status": ["smoker"], "bmi": [2.0]})
    labels = {"age": "Age at entry", "smoker": "Smokes", "bmi": "Body mass"}
    naming = Table(Table.from_frame(frame).frame, labels=labels).naming
    said = naming.in_quotes("“age”, “smoker”, “bmi” and age", but={"bmi"})
    assert said == "“Age at entry”, “smoker”, “bmi” and age"
    assert naming.in_quotes("“ns(age, 3) × bmi”") == "“ns(Age at entry, 3) × Body mass”"


def test_an_answer_cannot_stand_for_the_event():
    naming = Naming({"y": "Relapse"}, {"y": {"1": "Yes"}, "z": {"1": "passing"}})
    assert [naming.outcome(name, "1") for name in "yzw"] == ["Relapse = Yes", "passing", "w = 1"]


def test_a_long_axis_title_wraps_and_stays_text():
    title = new_figure("<b>x</b> " + "word " * 80 + "end").layout.xaxis.title.text
    lines = title.split("<br>")
    assert len(lines) == 3 and lines[0].startswith("&lt;b&gt;") and title.endswith("end")
    assert max(map(len, wrapped("x" * 500, 20).split("<br>"))) == 20
