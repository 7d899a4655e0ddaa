import csv
import io

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.charts.style import literal
from core.explain import numbers
from core.explain.model.effects import equation_text
from core.explain.model.model_sheets import coefficient_sheet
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
        (numbers.plain, 0.9999997, "0.9999997"),
    ],
)
def test_rounding_never_misleads(show, value, text):
    assert show(value) == text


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


def test_a_download_is_read_back_cell_for_cell():
    texts = ["a,b", "one\ntwo", "one\r=1+1", '"', " ", "é"]
    values = [2.0, -0.0, 1e22, 1 / 3, -1e-7, np.inf]
    frame = pd.DataFrame({"text": texts, "value": values, "whole": pd.array([2**62, *[None] * 5], "Int64")})
    _, *rows = csv.reader(io.StringIO(csv_bytes(frame).decode("utf-8-sig"), newline=""))
    assert [(text, float(value)) for text, value, _ in rows] == list(zip(texts, values, strict=True))
    assert rows[0][1:] == ["2.0", str(2**62)]
    assert csv_bytes(frame[["whole"]]).split()[2:] == [b'""'] * 5
