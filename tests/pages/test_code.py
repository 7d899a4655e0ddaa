from core.samples import open_sample
from tests.pages.session import Session
from tests.support import DATA


def test_the_code_tab_shows_each_language():
    session = Session(open_sample("birthweight"), "model")
    for language, expected in (
        ("r", "family = binomial"),
        ("python", "smf.logit("),
        ("sql", 'AS "probability"'),
    ):
        session.app.session_state["model tabs"] = "Code"
        session.app.session_state["code language"] = language
        assert expected in session.run().app.code[0].value


def test_pasted_cells_get_a_query_and_the_way_to_a_script():
    session = Session()
    session.widget("text_area", "Cells").set_value((DATA / "mortgage.csv").read_text("utf-8"))
    for label in ("Read these cells", "Fit a model with all predictors"):
        session.widget("button", label).click()
        session.run()
    session.app.session_state["model tabs"] = "Code"
    assert "these cells were pasted" in session.go("model").text and not session.app.code
    session.app.session_state["model tabs"], session.app.session_state["code language"] = "Code", "sql"
    assert 'AS "probability"' in session.run().app.code[0].value
