import math

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter, ValidationError

from core.errors import InputError
from core.prepare.computed import Compute, ComputeInFit, parse_computed
from core.prepare.expressions import recipes
from core.prepare.expressions.evaluation import evaluate
from core.prepare.expressions.notation import written
from core.prepare.expressions.parsing import MOST_DEPTH, ExpressionError, parse_expression
from core.table.subset import Condition
from core.table.table import Table
from tests.prepare.random_expressions import Expressions, awkward_table

NA = None
FRAME = Table.from_frame(
    pd.DataFrame(
        {
            "x": [2, -1, 0, NA],
            "y": [3, NA, 0, NA],
            "g": ["a", "b", NA, "a"],
            "BMI (kg)": [0.15, 0.25, 0.35, 2.5],
            "day": pd.to_datetime(["2024-01-31", "2024-03-01", NA, "2023-12-31"]),
        }
    )
).frame
AWKWARD = awkward_table().frame
T, F = "TRUE", "FALSE"


def values(text):
    return [NA if pd.isna(value) else value for value in evaluate(parse_expression(text, FRAME), FRAME)]


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("-x^2", [-4, -1, 0, NA]),
        ("2^x^2", [16, 2, 1, NA]),
        ("2^-x * 3", [0.75, 6, 3, NA]),
        ("x - 1 - 1", [0, -3, -2, NA]),
        ("-x %% 3", [1, 1, 0, NA]),
        ("x × 2 − 1", [3, -3, -1, NA]),
        ("y^0", [1, 1, 1, 1]),
        ("!x > 0", [F, T, T, NA]),
        ("x > 0 | x < 0 & FALSE", [T, F, F, NA]),
        ("x > 0 & y > 0", [T, F, F, NA]),
        ("x < 0 | y > 0", [T, T, F, NA]),
        ('g != "a"', [F, T, NA, F]),
        ('g %in% c("a")', [T, F, F, T]),
        ("(x > 0) + (y > 0)", [2, NA, 0, NA]),
        ("ifelse(x >= 0, “up”, g)", ["up", "b", "up", NA]),
        ("paste(g, x)", ["a 2", "b -1", "NA 0", "a NA"]),
        ("round(`BMI (kg)`, digits = 1)", [0.1, 0.2, 0.3, 2.5]),
        ("round(`BMI (kg)`)", [0, 0, 0, 2]),
        ("log(y * 3, base = 3)", [2, NA, NA, NA]),
        ('day >= "2024-02-01"', [F, T, NA, F]),
        ("day - 19722", [31, 61, NA, 0]),
        # These are not R's: an undefined result is missing, and these four work across a row.
        ("1 / x", [0.5, -1, NA, NA]),
        ("1 / (1 / x)", [2, -1, NA, NA]),
        ("1 / x > 0", [T, F, NA, NA]),
        ("is.na(log(x))", [F, T, T, T]),
        ("mean(x, y)", [2.5, -1, 0, NA]),
        ("sum(x, y, na.rm = TRUE)", [5, -1, 0, NA]),
        ("max(x, y, 1 / x)", [3, -1, 0, NA]),
    ],
)
def test_values(text, wanted):
    assert values(text) == wanted


@pytest.mark.parametrize(
    ("text", "place", "words"),
    [
        ('x + system("ls")', "system", "not a function"),
        ("x + sqr(y)", "sqr", "Did you mean sqrt"),
        ("x + yy", "yy", "Did you mean “y”"),
        ("2 * BMI (kg)", "BMI (kg)", "backticks"),
        ("1 + g * 2", "g * 2", 'g == "a"'),
        ("g == a", "a", "quotation marks"),
        ('x > 0 & g == "A"', 'g == "A"', "no value “A”"),
        ('x == "high"', 'x == "high"', "needs a number"),
        ("g == x", "g == x", "only one of them is text"),
        ("x = 1", "=", "write =="),
        ("ifelse(x = 1, 2, 3)", "ifelse(x = 1, 2, 3)", "write =="),
        ("x<-1", "<-", "a space"),
        ("x > 0 and y > 0", "and", "write &"),
        ("0 < x < 2", "<", "chained"),
        ("x * 1,5", ",", "decimal mark"),
        ("x - mean(x)", "mean(x)", "center()"),
        ("x == NA", "x == NA", "is.na"),
        ('ifelse(x > 0, "a", 1)', 'ifelse(x > 0, "a", 1)', "both be"),
        ("x %% 0.1", "x %% 0.1", "whole number"),
        ('paste(g, "a)', '"', "never closed"),
        ("(x + 1", "", "ends where"),
        ("x + 1e999", "1e999", "too large"),
    ],
)
def test_a_refusal_points_at_its_place(text, place, words):
    with pytest.raises(ExpressionError) as refusal:
        parse_expression(text, FRAME)
    assert text[refusal.value.start : refusal.value.end] == place
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        "(" * 2000 + "x" + ")" * 2000,
        "-" * 4000 + "x",
        "+" * 4000 + "x",
        "x" + "^x" * 2000,
        "x" + "+x" * (MOST_DEPTH + 1),
        "abs(" * 900 + "x" + ")" * 900,
        "x" + " " * 5000,
    ],
    ids=range(7),
)
def test_depth_and_length_are_bounded(text):
    with pytest.raises(InputError, match=r"deep|limit"):
        parse_expression(text, FRAME)


def test_text_cannot_grow_without_bound():
    frame = FRAME
    with pytest.raises(InputError, match="1,000 characters"):
        for _ in range(9):
            frame = parse_computed(f"g = paste({', '.join('g' * 20)})", frame).apply(frame)


def test_random_text_gives_a_result_or_a_refusal():
    random, results = np.random.default_rng(1), 0
    words = "x y g day x ( ) , + - * / ^ %in% %% c( & | ! == < >= = NA TRUE 0 1 2.5 1e308 'a' \" ` \\ \0 é ²"
    calls = "ifelse is.na log round paste mean min scale center I exp"
    pieces = [*words.split(), " ", "\n", "sep=", "digits=", *(f"{name}(" for name in calls.split())]
    valid = Expressions(2)
    for _ in range(1500):
        text = "".join(random.choice(pieces, random.integers(1, 8)))
        whole = valid.any()
        cut = random.integers(len(whole))
        mutated = whole[:cut] + random.choice(pieces) + whole[cut + random.integers(3) :]
        for typed, frame in ((text + ")" * (text.count("(") - text.count(")")), FRAME), (mutated, AWKWARD)):
            try:
                made = parse_computed(f"new = {typed}", frame).apply(frame)["new"]
            except InputError:
                continue
            results += 1
            assert made.dtype == "category" or not np.isinf(made).any()
    assert results > 100


def test_a_tree_is_written_so_that_it_parses_to_itself():
    expressions = Expressions(5)
    for _ in range(300):
        tree = parse_expression(f"paste({expressions.any()}, a)", AWKWARD)
        assert parse_expression(written(tree), AWKWARD) == tree
        assert parse_expression(written(tree, tight=True), AWKWARD) == tree


def test_new_rows_may_hold_a_column_as_any_kind():
    step = parse_computed('new = paste(ifelse(g == "a", x + 1, y), g)', FRAME)
    rows = Table.from_frame(pd.DataFrame({"x": ["1", "?"], "y": [np.nan] * 2, "g": ["a", "a"]})).frame
    assert list(step.apply(rows)["new"]) == ["2 a", "NA a"]


def test_scale_counts_a_row_as_often_as_its_weight():
    step = parse_computed("z = scale(x)", FRAME)
    learnt = ComputeInFit(step.into, step.expression).learn(FRAME, np.array([2.0, 1, 1, 5]))
    mean, sd = 0.75, math.sqrt((2 * 1.25**2 + 1.75**2 + 0.75**2) / 3)
    assert list(learnt.apply(FRAME)["z"][:3]) == pytest.approx([(x - mean) / sd for x in (2, -1, 0)])
    with pytest.raises(InputError, match="does not vary"):
        parse_computed("z = scale(x * 0 + 0.1)", FRAME).apply(FRAME)


@pytest.mark.parametrize(("text", "name"), [("a b = x", "a b"), ("`a=b`=x", "a=b"), ("r <- x == 1", "r")])
def test_the_name_comes_before_the_first_equals_sign(text, name):
    assert parse_computed(text, FRAME).into == name


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        (recipes.reversed_item("x", -1, 2), [-1, 2, 1, NA]),
        (recipes.if_then(Condition("x", ">", ("0",)), "1", "", True), [1, NA, NA, NA]),
        (recipes.if_then(Condition("g", "!=", ("a", "b")), "1", 'n"o', True), ['n"o', 'n"o', NA, 'n"o']),
        (recipes.combined_key(["g", "BMI (kg)"], ["g"]), ["a 0.15", "b 0.25", NA, "a 2.5"]),
    ],
)
def test_a_clicked_column_is_missing_where_its_cells_are(text, wanted):
    assert values(text) == wanted


@pytest.mark.parametrize(
    ("old", "new"), [('"+"', '"ifelse"'), ('"+"', '"system"'), ('"numeric"', '"categorical"')]
)
def test_a_saved_tree_that_makes_no_sense_is_not_read(old, new):
    adapter = TypeAdapter(Compute)
    with pytest.raises(ValidationError):
        adapter.validate_json(
            adapter.dump_json(parse_computed("n = x + 1", FRAME)).decode().replace(old, new)
        )
