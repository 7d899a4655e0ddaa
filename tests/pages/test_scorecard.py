from dataclasses import replace

import pytest

from core.samples import open_sample
from core.workspace.scorecards import add_scorecard
from core.workspace.storage.strip_data import without_data
from tests.pages.session import Session


def carded():
    workspace = add_scorecard(open_sample("credit"), 1)
    return replace(workspace, validation=replace(workspace.validation, folds=2))


def tab(session, name):
    session.app.session_state["scorecard tabs 5"] = name
    return session.run().text


def test_one_click_makes_a_scorecard_beside_the_model():
    session = Session(open_sample("mortgage"), "scorecard")
    session.widget("button", "Make a scorecard").click()
    assert "has a Gini of" in session.run().text
    assert [one.formula for one in session.workspace.models[::2]] == ["y ~ x1 + x2", "y ~ woe(x1) + woe(x2)"]


def test_a_cutoff_in_points_is_the_cutoff_of_every_page():
    session = Session(carded(), "scorecard")
    tab(session, "Score to risk")
    session.widget("number_input", "Cutoff in points").set_value(580.0)
    assert "580 points or fewer" in tab(session, "Score to risk")
    assert session.workspace.cutoff == pytest.approx(1 / 26)  # 20 points less halve odds of 50 to 1


@pytest.mark.parametrize("page", ["model", "compare", "cutoff"])
def test_a_scorecard_is_an_ordinary_model(page):
    session = Session(carded(), page)
    assert not any('role="alert"' in one.body for one in session.app.get("html"))


@pytest.mark.parametrize(
    ("sample", "reason"),
    [("housing", "yes/no model"), ("infertility", "no points"), ("toenail", "random intercepts")],
)
def test_a_model_that_cannot_have_points_says_why(sample, reason):
    assert reason in Session(open_sample(sample), "scorecard").text


def test_a_project_without_data_shows_its_card():
    text = Session(without_data(carded())[0], "scorecard").text
    assert "Base points" in text and "overdrawn" in text and "Event rate" not in text
