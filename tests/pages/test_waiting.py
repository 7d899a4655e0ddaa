"""What a corrected file does not suit is named wherever its models would be."""

from core.model.specifying import specify
from core.prepare.conditions import KeepRows
from core.table.split import ColumnSplit
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.edits import add_step, with_corrected_file
from core.workspace.storage.project import project_bytes
from core.workspace.workspace import Workspace
from tests.pages.session import Session
from tests.support import simulated

FRAME = simulated(1).assign(side=["train", "train", "train", "test"] * 50)
START = Workspace(Table.from_frame(FRAME), outcome="y", event="1", split=ColumnSplit("side"))
FIRST = add_step(START, KeepRows(Condition("b", ">", ("1",)))).add_model(
    specify(START.table, "y ~ a")[0], "M"
)
SECOND = with_corrected_file(FIRST, Table.from_frame(FRAME.drop(columns=["b", "side"])))[0]
SAYS = "The step “Keep the rows where b is above 1” is set aside, with “M”,"


def test_the_pages_say_what_waits_and_make_no_empty_model():
    session = Session(SECOND)
    for page in ("data", "model", "roc"):
        assert SAYS in session.go(page).text
        assert "The split is set aside" in session.text
    assert session.workspace == SECOND


def test_the_model_returns_once_both_are_given_up():
    session = Session(SECOND, "model")
    for models in ((), FIRST.models):
        session.widget("button", "Go on without it").click()
        assert session.run().workspace.models == models


def test_the_command_line_says_so_too(logitlab, tmp_path):
    (path := tmp_path / "work.logitlab").write_bytes(project_bytes(SECOND))
    assert SAYS in logitlab("fit", path)
    assert SAYS in logitlab("fit", path, "--model", "M")
    assert SAYS in str(logitlab("fit", path, "--formula", "y ~ a"))


def test_one_click_mends_a_respelled_heading():
    session = Session(
        with_corrected_file(FIRST, Table.from_frame(FRAME.rename(columns={"b": "B"})))[0], "model"
    )
    session.widget("button", "Rename").click()
    assert (session.run().workspace.models, len(session.workspace.table)) == (FIRST.models, len(FIRST.table))


def test_new_gives_a_model_of_all_rows():
    spec = specify(START.table, "y ~ a", exclude_rows=[3], method="probit")[0]
    session = Session(START.add_model(spec), "model")
    session.widget("button", "New").click()
    assert session.run().workspace.active.spec == specify(START.table, "y ~ 1")[0]
