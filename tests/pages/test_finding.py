"""What the Model page shows at first, and what it folds away."""

import re

import pytest

from core.samples import open_sample
from tests.pages.model_page import ModelPage, first_model
from tests.support import table


def folded_text(page):
    return " ".join(one.proto.body for fold in page.app.expander for one in fold.get("html"))


def charts(page):
    return [chart.proto.id.partition("chart ")[2] for chart in page.app.get("plotly_chart")]


def test_the_six_students_get_the_finding_and_no_housekeeping():
    page = ModelPage(open_sample("exam"))
    assert page.text.index("the higher the chance of passing") < page.text.index("Coefficients")
    assert charts(page) == ["Fitted curve over the data"]
    for aside in ("8.83e−12 to 948", "Firth's method was used", "multiplies the odds", "log-odds"):
        assert aside in folded_text(page).replace("&#x27;", "'")
    assert page.text.count("8.83e−12") == page.text.count("Firth's method was used") == 1
    assert "guessing" not in page.text
    assert [box.label for box in page.app.selectbox] == ["Method", "Active model"]


def test_the_test_figure_is_the_large_one():
    page = ModelPage(open_sample("diabetes"))
    assert re.search(r"AUC\s+0\.808\s+test\s+training 0\.852", page.text)
    assert charts(page) == ["Predictors ranked"]


@pytest.mark.parametrize(("formula", "place"), [("low ~ smoke * lwt", 0), ("low ~ ui + age * race", 1)])
def test_an_interaction_is_drawn_unasked_and_first_where_it_is_the_finding(formula, place):
    page = ModelPage(first_model(table("birthweight"), "low", "Yes")).set("text_input", "Formula", formula)
    assert len(charts(page)) == 2
    assert charts(page)[1 - place] == "Predictors ranked"


def test_the_forest_plot_is_a_click_away():
    page = ModelPage(open_sample("birthweight"), "Forest plot of every coefficient")
    assert charts(page) == ["Predictors ranked", "Forest plot of the effects"]
