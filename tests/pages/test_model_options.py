"""The Model page's options, set as a user would."""

from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from core.design.terms import Variable
from core.model.specifying import specify
from core.samples import open_sample
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.pages.model_page import ModelPage, first_model
from tests.support import table


def test_a_shape_reaches_the_interactions():
    page = ModelPage(open_sample("birthweight"), "Transforms and curves")
    page.set("text_input", "Formula", "low ~ lwt * smoke").set(
        "selectbox", "Shape of", Variable("lwt", "ns", 3)
    )
    assert page.spec.formula == "low ~ ns(lwt, 3) + smoke + ns(lwt, 3):smoke"


def test_a_subset_makes_a_model_that_stands_beside_the_main_one():
    page = ModelPage(open_sample("birthweight"), "Subset of rows").set("selectbox", "Add a condition", "race")
    page.set("multiselect", "Values", ["white", "black"]).click("In a new model")
    page.set("text_input", "Leave out row", "1, 3")
    assert page.spec.subset.describe() == "rows where race is white or black except rows 1 and 3"
    assert not page.workspace.models[0].spec.subset
    assert "is not ranked: it is fitted to rows where mother's race" in page.go("compare").text


def test_headings_follow_the_confidence_level():
    page = ModelPage(open_sample("birthweight"), "Errors and intervals").set("number_input", "Confidence", 90)
    assert "90% CI" in page.text
    assert "95%" not in page.text


def test_options_that_clash_have_a_way_out():
    page = ModelPage(open_sample("birthweight"), "Errors and intervals")
    page.set("selectbox", "Standard errors", "HC3").set("selectbox", "Method", "lasso")
    assert "has no standard errors" in page.text
    page.click("usual errors").set("number_input", "Penalty", 0.05)
    assert "Penalty: 0.0500, as given" in page.text
    assert page.set("selectbox", "Method", "logit").spec.penalty is None


def test_an_ordinal_model_asks_for_an_order_that_it_cannot_know():
    frame = table("housing").frame
    data = Table.from_frame(frame.assign(Sat=frame.Sat.astype(str).replace({"Low": "sad", "High": "glad"})))
    page = ModelPage(first_model(data, "Sat", None, "Infl", "Type", "Cont"))
    page.set("selectbox", "Base class", "sad").set("selectbox", "Method", "ordinal")
    assert "lowest to highest" in page.text
    page.set("multiselect", "Order", ["sad", "Medium", "glad"])
    assert "3,495.15" in page.text  # R's AIC


@pytest.mark.parametrize(("remedy", "formula"), [("without", "HG ~ PI + EH"), ("ridge", "HG ~ NV + PI + EH")])
def test_refused_separation_offers_new_models(remedy, formula):
    workspace = open_sample("endometrial")
    workspace = workspace.edit_model(workspace.active.id, replace(workspace.active.spec, cluster="PI"))
    page = ModelPage(workspace).click(remedy)
    assert (len(page.workspace.models), page.spec.formula) == (2, formula)
    assert "cannot be fitted" not in page.text


def test_the_reference_picker_shows_the_level_that_the_fit_used():
    data = table("birthweight")
    spec = specify(data, "low ~ race", subset="race!=black")[0]
    workspace = Workspace(data, outcome="low", event=spec.event).add_model(spec)
    page = ModelPage(workspace, "Categories and reference levels")
    picker = page.widget("selectbox", "Reference level")
    assert (picker.value, picker.options) == ("other", ["other", "white"])
    assert "race: white vs other" in page.text


def test_the_method_picker_shows_an_automatic_firth_fit():
    page = ModelPage(first_model(table("endometrial"), "HG", "1", "NV", "PI"), "Errors and intervals")
    picker = page.widget("selectbox", "Method")
    assert picker.options[picker.index] == "Firth logistic (automatic)"
    assert "Intervals" not in [box.label for box in page.app.selectbox]
    page.set("multiselect", "Predictors", ["PI"])
    assert page.widget("selectbox", "Method").value == page.spec.method == "logit"


def test_more_columns_than_rows_lead_to_the_lasso_and_to_a_short_page():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 32))).add_prefix("g")
    data = Table(frame.assign(y=(frame.g0 > 0).astype(float)))
    page = ModelPage(first_model(data, "y", "1", *frame), "Transforms and curves")
    assert "33 coefficients for only 30 rows" in page.text
    assert not [box for box in page.app.selectbox if box.label.startswith("Shape of")]
    assert page.set("selectbox", "Choose the shape of", "g7").widget("selectbox", "Shape of g7")
    with patch("ui.results.validated", lambda _, assessment: assessment):  # a penalty in each fold is slow
        page.click("Let the lasso choose")
    assert page.spec.method == "lasso"
    assert "more coefficients to 0" in page.text
