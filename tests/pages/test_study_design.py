"""The Data page's question about how the rows were collected."""

from dataclasses import replace

from core.table.cases import Weighting
from core.workspace.study_design import StudyDesign
from tests.pages.model_page import ModelPage, first_model
from tests.pages.session import Session
from tests.support import table


def answer(page, label, value):
    page.widget("selectbox", label).set_value(value)
    return page.run()


def test_independent_rows_see_one_box_and_no_columns_to_choose():
    page = Session(first_model(table("birthweight"), "low", "Yes", "age"), "data")
    assert [box.label for box in page.app.main.selectbox] == [
        *("Outcome", "Event", "How were the rows collected?", "Split into training and test rows")
    ]


def test_counts_are_not_used_until_their_kind_is_chosen():
    data = table("admissions_counts")
    data = replace(data, frame=data.frame.rename(columns={"Freq": "applicants"}))
    page = Session(first_model(data, "Admit", "Admitted", "Gender", "Dept", "applicants"), "data")
    answer(answer(page, "How were the rows", "counts"), "Column of counts", "applicants")
    assert page.workspace.active.spec.weighting is None
    spec = answer(page, "What does it count", "frequency").workspace.active.spec
    assert (spec.weighting, spec.predictors) == (Weighting("frequency", "applicants"), ("Gender", "Dept"))
    assert "4,526 individuals" in page.text


def test_a_count_becomes_a_model_once_it_has_its_trials():
    workspace = first_model(table("menarche"), "Menarche", None, "Age", "Total")
    assert "column of trials" in ModelPage(workspace).text
    page = answer(Session(workspace, "data"), "How were the rows", "counts")
    assert "114.76" in ModelPage(page.workspace).text  # R's AIC


def test_a_survey_is_recognised_and_one_click_applies_it():
    workspace = first_model(table("cholesterol"), "high_cholesterol", "1", "sex", "psu", "weight")
    page = Session(workspace, "data")
    page.widget("button", "Treat as a survey").click()
    design = StudyDesign("survey", "psu", Weighting("sampling", "weight"), "stratum")
    assert (page.run().workspace.design, page.workspace.active.spec.predictors) == (design, ("sex",))
    assert "8,591 respondents in 31 clusters in 15 strata" in page.text
    assert answer(page, "How were the rows", "independent").workspace == workspace


def test_a_suggestion_can_be_turned_down():
    page = Session(first_model(table("cholesterol"), "high_cholesterol", "1", "sex"), "data")
    assert "looks like a survey" in page.text
    page.widget("button", "No, the rows are independent").click()
    assert "looks like a survey" not in page.run().text
    assert page.workspace.active.spec.weighting is None
