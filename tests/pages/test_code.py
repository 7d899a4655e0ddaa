from core.samples import open_sample
from tests.pages.session import Session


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
