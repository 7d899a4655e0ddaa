"""The user says once which column groups the rows."""

from dataclasses import replace

import pytest

from core.table.split import GroupSplit, RandomSplit
from tests.pages.model_page import ModelPage, first_model
from tests.pages.session import Session
from tests.support import table


def workspace(**changes):
    return replace(first_model(table("bacteria"), "y", "y", "trt", "week"), **changes)


def test_one_box_clusters_every_model_and_one_click_undoes_it():
    start = workspace(split=RandomSplit())
    page = Session(start.add_model(start.active.spec), "data")
    page.widget("selectbox", "How were the rows").set_value("grouped")
    page.run()
    assert [model.spec.sample_design.group_column for model in page.workspace.models] == ["ID", "ID"]
    assert "35 clusters" in ModelPage(page.workspace).text  # 70% of the 50 children
    page.widget("selectbox", "How were the rows").set_value("independent")
    page.run()
    assert page.workspace.split == RandomSplit()
    assert [model.spec for model in page.workspace.models] == [start.active.spec] * 2


def test_a_split_by_an_id_is_remembered_when_the_split_goes():
    page = Session(workspace(split=GroupSplit("ID")), "data")
    page.widget("selectbox", "Split into training and test rows").set_value("none")
    assert (page.run().workspace.split, page.workspace.group_column) == (None, "ID")


@pytest.mark.parametrize(
    "name", ["explore", "model", "diagnose", "compare", "cutoff", "roc", "predict", "report"]
)
def test_pages_show_a_model_whose_errors_are_withheld(name):
    start = workspace(split=GroupSplit("ID"))
    page = Session(start.add_model(replace(start.active.spec, method="firth")), name)
    assert not page.app.exception
    assert "nan" not in page.text.split()
