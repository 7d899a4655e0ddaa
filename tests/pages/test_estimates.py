"""A linear model's errors, and a subset of the outcome's values, as a user sets them."""

from dataclasses import replace
from unittest.mock import patch

from core.evaluate.validation import Validation
from core.table.reading import read_table
from core.table.split import RandomSplit
from tests.pages.model_page import ModelPage, first_model
from tests.pages.tabs import PAGES, every_tab
from tests.support import simulated, table


def test_a_linear_model_has_robust_errors_and_the_textbook_ones_are_a_click_away():
    page = ModelPage(first_model(table("mortgage"), "y", "1", "x1", "x2")).set(
        "selectbox", "Method", "linear"
    )
    assert "with HC3 robust errors" in page.text
    assert "Textbook error" in page.text
    assert "cannot be fitted" not in page.set("selectbox", "Method", "firth").text
    page.set("selectbox", "Method", "linear").click("Use the textbook errors")
    assert page.spec.errors == "model"
    assert "HC3" not in page.text


def test_a_subset_that_leaves_two_values_gives_a_logistic_model_on_every_page():
    workspace = first_model(table("housing"), "Sat", None, "Infl", "Cont")
    workspace = replace(workspace, split=RandomSplit(), validation=Validation(folds=2))
    page = ModelPage(workspace, "Subset of rows").set("selectbox", "Add a condition", "Sat")
    page.set("multiselect", "Values", ["Low", "High"]).click("In a new model")
    page.set("selectbox", "Event", "High")
    assert (page.spec.method, page.spec.event) == ("logit", "High")
    with (
        patch("ui.show.lazy_tabs", every_tab),
        patch("streamlit.elements.lib.utils._register_element_id"),
        patch("core.evaluate.cutoff_rules.DRAWS", 20),
    ):
        for name in sorted(set(PAGES) - {"data", "explore"}):
            assert "be fitted" not in page.go(name).text, name


def test_a_level_without_an_estimate_is_named_apart_from_its_column(tmp_path):
    frame = simulated(1, 200)[["y"]].assign(phone=["no", "yes"] * 100, lines=["none", "one"] * 100)
    frame.to_csv(tmp_path / "phones.csv", index=False)
    page = ModelPage(first_model(read_table(tmp_path / "phones.csv"), "y", "1", "phone", "lines"))
    assert "“lines: one” has no estimate" in page.text
