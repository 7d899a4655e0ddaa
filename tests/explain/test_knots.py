"""The knots are those of R's `attributes(ns(lwt, 3))` on the birthweight data."""

import pandas as pd
import pytest

from core import fit
from core.explain.model.model_sheets import coefficient_sheet
from tests.support import DATA, simulated, table


def test_the_coefficients_come_with_their_knots():
    note = coefficient_sheet(fit(table("birthweight"), "low ~ ns(lwt, 3) + ns(age, 1)"), with_rows=True).note
    assert "ns(lwt, 3) has knots at 115 and 132, and boundary knots at 80 and 250." in note
    assert "ns(age, 1) has boundary knots at 14 and 45." in note


def test_the_command_line_gives_them_unrounded(logitlab):
    found = logitlab("fit", DATA / "birthweight.csv", "--formula", "low ~ ns(lwt, 3)")["splines"]
    assert found == [{"term": "ns(lwt, 3)", "knots": pytest.approx([115, 132]), "boundary_knots": [80, 250]}]


def test_without_rows_no_knot_gives_away_a_value():
    frame = simulated(1, 101).assign(income=range(31_234, 132_000, 1_000), year=range(1921, 2022))
    note = coefficient_sheet(fit(frame, "y ~ ns(income, 2)")).note
    assert "a knot near 81,000, and boundary knots at the lowest and highest values." in note
    assert "a knot near 1970," in coefficient_sheet(fit(frame, "y ~ ns(year, 2)")).note


def test_a_date_has_dates_for_knots():
    frame = simulated(1, 31).assign(seen=pd.date_range("2020-01-01", periods=31))
    note = coefficient_sheet(fit(frame, "y ~ ns(seen, 2)"), with_rows=True).note
    assert "a knot at 2020-01-16, and boundary knots at 2020-01-01 and 2020-01-31." in note
