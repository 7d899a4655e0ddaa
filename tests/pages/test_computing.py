import pytest

from core.prepare.computed import parse_computed
from core.workspace.formulas import with_formula
from tests.pages.preparing import FRAME, START, filled_in, run_in_tab
from tests.pages.session import Session

FORM = "Compute a column"


def way(name):
    return "selectbox", "Compute", name


@pytest.mark.parametrize(
    ("answers", "text"),
    [
        ([("text_input", "Expression", "a*2"), ("text_input", "New column", "twice")], "twice = a * 2"),
        ([way("Ratio"), ("selectbox", "Divide", "a"), ("selectbox", "By", "b")], "a_per_b = a / b"),
        ([way("Mean of items"), ("multiselect", "Items", ["a", "gappy"])], "score = mean(a, gappy)"),
        (
            [way("Reversed item"), ("selectbox", "Item", "patient_id")],
            "patient_id_reversed = 39 - patient_id",
        ),
        ([way("z-score"), ("selectbox", "Column", "a")], "a_z = scale(a)"),
        ([way("If, then, otherwise"), ("selectbox", "If", "b")], 'b_group = ifelse(b > 3, "yes", "no")'),
        ([way("Combined key"), ("multiselect", "Columns", ["g", "b"])], "g_b = paste(g, b)"),
    ],
)
def test_each_way_adds_its_step(answers, text):
    session = filled_in(START, FORM, answers)
    session.widget("button", "Add step").click()
    assert run_in_tab(session, "data", "Prepare").workspace.steps == (
        parse_computed(text, START.table.frame),
    )


def test_a_fault_is_marked_and_undefined_rows_are_counted():
    marked = filled_in(START, FORM, [("text_input", "Expression", "a + <b>(1)")])
    assert any("a + <mark>&lt;</mark>b&gt;(1)" in one.proto.body for one in marked.app.get("html"))
    counted = filled_in(START, FORM, [("text_input", "Expression", "a / (b - 3)")])
    assert f"Missing in {(FRAME.b == 3).sum()} rows where the result is undefined" in counted.text


@pytest.mark.parametrize("page", ["model", "diagnose", "explore", "predict", "report"])
def test_pages_take_a_formula_with_columns_of_its_own(page):
    start = START.add_fresh_model()
    typed = with_formula(start, start.active_id, "y ~ a + I(a > 0) + I(gappy / b) + paste(g, b > 3)")
    assert not Session(typed, page).app.exception
