import csv
import io

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.charts.style import literal
from core.explain import numbers
from core.explain.effects import effects, equation_text
from core.explain.model_sheets import coefficient_sheet
from core.explain.sheet import csv_bytes
from core.web.markup import sheet_html
from tests.support import simulated, table


@pytest.mark.parametrize(
    ("show", "value", "text"),
    [
        (numbers.p_value, 1e-30, "< 0.001"),
        (numbers.p_value, 0.04982, "0.0498"),
        (numbers.p_value, np.nan, "–"),
        (numbers.ratio, 1.0004, "1.0004"),
        (numbers.ratio, 0.99998, "0.99998"),
        (numbers.ratio, 1234.5, "1,234"),
        (numbers.number, -3.4904e-10, "−3.490e−10"),
        (numbers.number, 9.99996, "10.00"),
        (numbers.proportion, 0.0058928, "0.0059"),
        (numbers.proportion, 0.9999, "0.99990"),
        (numbers.fixed, -0.001, "0.00"),
    ],
)
def test_rounding_never_misleads(show, value, text):
    assert show(value) == text


def sentences(*arguments, **options):
    return {effect.label: effect.sentence for effect in effects(fit(*arguments, **options))}


def test_a_sentence_names_the_event_the_unit_and_the_reference():
    found = sentences(table("birthweight"), "low ~ age + lwt + race + smoke", reference={"race": "white"})
    # R: exp(1.23167) = 3.427, and exp(-0.0125257) - 1 = -1.2%.
    assert (
        "race = black rather than white multiplies the odds of low = Yes by 3.427"
        in found["race: black vs white"]
    )
    assert "Each 1-unit rise in lwt multiplies the odds of low = Yes by 0.988 (1.2% lower" in found["lwt"]


def test_under_an_interaction_a_sentence_says_where_it_holds():
    found = sentences(table("birthweight"), "low ~ lwt * smoke")
    assert "when smoke is No" in found["lwt"]
    assert "when lwt is 0" in found["smoke: Yes vs No"]


def test_a_tiny_unit_gets_a_readable_step():
    # R: exp(81589582e-8) = 2.261.
    found = sentences(table("diabetes_scales"), "Outcome ~ Glucose + stamp + tiny")
    assert "Each rise of 1e−08 in tiny multiplies the odds of Outcome = 1 by 2.261" in found["tiny"]


def test_the_equation_has_rs_coefficients():
    assert equation_text(fit(table("mortgage"), "y ~ x1 + x2")) == "−9.3671 + 0.13490 × x1 + 0.17822 × x2"


def test_a_name_is_no_markup_in_a_table_or_a_chart():
    markup = sheet_html(coefficient_sheet(fit(simulated(0).rename(columns={"a": "<b>x</b>"}), "y ~ .")))
    assert "<b>" not in markup
    assert "&lt;b&gt;x&lt;/b&gt;" in markup
    assert literal("<a>%{x}$") == "&lt;a&gt;&#37;{x}&#36;"


def test_text_is_no_formula_in_a_download_and_numbers_stay_numbers():
    frame = pd.DataFrame({"=1+1": ["@x", "-1", "-a", 'a"b'], "n": [-1.5, 1e-300, np.nan, 0.1]})
    rows = list(csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"))))
    assert rows == [["'=1+1", "n"], ["'@x", "-1.5"], ["-1", "1e-300"], ["'-a", ""], ['a"b', "0.1"]]
