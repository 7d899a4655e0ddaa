from core.model.specifying import specify
from core.samples import open_sample
from core.table.table import Table
from core.workspace.workspace import Workspace
from tests.diagnose.support import planted
from tests.pages.session import Session


def opened(frame, **options):
    table = Table.from_frame(frame)
    spec, _ = specify(table, "y ~ a + b + g", **options)
    return Session(Workspace(table, outcome="y", event="1").add_model(spec, "First"), "diagnose")


def test_a_sound_model_gets_a_quiet_page():
    session = Session(open_sample("birthweight"), "diagnose")
    assert "No warning from 8 checks." in session.text
    assert not session.app.main.get("plotly_chart")


def test_a_remedy_makes_a_new_model_and_says_so():
    session = opened(planted(lambda frame: 0.5 * frame.b**2))
    first = session.workspace.active
    session.widget("button", "Let “b” curve").click()
    session.run()
    assert session.workspace.models[0] == first
    assert session.workspace.active.spec.formula == "y ~ a + ns(b, 3) + g"
    assert "“First, b curved” is a new model. “First” is as it was." in session.text


def test_separation_that_stops_the_fit_still_offers_pooling():
    frame = planted().assign(w=2.5)
    frame.loc[:3, ["g", "y"]] = "rare", 0
    session = opened(frame, sampling_weights="w")
    assert "cannot be fitted" in session.text
    session.widget("button", "Pool “rare”").click()
    assert "No warning" in session.run().text
