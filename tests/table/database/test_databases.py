"""Named databases: reading, sampling and scoring, and all that a visitor must not be able to do."""

import io
import subprocess
import traceback
import zipfile
from functools import cache
from threading import Event

import numpy as np
import pytest

from core.errors import InputError
from core.export.code import script
from core.export.code.sql.in_database import scored_in_database
from core.jobs import CancelledError, Job
from core.model.specifying import specify
from core.table.database import session
from core.table.database.connections import database_names, offer_databases, variable_for
from core.table.database.fetching import TooLargeError, contents_of, fetched
from core.table.profile import profile_columns
from core.table.reading import limits, read_bytes
from core.table.reading.origin import Extract
from core.table.table import Table
from core.workspace.sampled import with_sampled_prevalence
from core.workspace.storage.project import open_project, project_bytes
from core.workspace.workspace import Workspace
from logitlab.cli import run
from tests.export.code.databases import POSTGRES
from tests.export.code.running import assert_same, run_python, run_r
from tests.pages.session import Session
from tests.support import needs_r
from tests.table.database import servers
from tests.table.database.servers import EVENT, FORMULA, LOANS
from tests.workspace.support import assessed

WHOLE, SAMPLE = Extract("bank", "loans"), Extract("bank", "loans", outcome="state", others=1000)
each_server = pytest.mark.parametrize("server", ["sqlite", "postgres"], indirect=True)
on_postgres = pytest.mark.parametrize("server", ["postgres"], indirect=True)


@pytest.fixture(scope="module")
def server_of(tmp_path_factory):
    return cache(lambda kind: getattr(servers, f"{kind}_server")(tmp_path_factory.mktemp(kind)))


@pytest.fixture
def point_at(monkeypatch):
    return lambda url: monkeypatch.setenv(variable_for("bank"), url)


@pytest.fixture
def server(request, server_of, point_at):
    point_at((found := server_of(request.param)).url)
    return found


def table_of(selection):
    return read_bytes(fetched(selection), selection.name)


def work_on(selection):
    table = table_of(selection)
    workspace = with_sampled_prevalence(Workspace.guessed(table, profile_columns(table)), is_new=True)
    return workspace.add_model(specify(table, FORMULA, event=EVENT)[0])


@each_server
def test_a_table_comes_in_the_order_of_its_key_and_a_query_as_typed(server):
    assert "loans" in contents_of("bank").tables
    shares = []
    found = read_bytes(fetched(WHOLE, shares.append), "loans").frame
    assert found.to_dict("list") == LOANS.to_dict("list")
    assert (len(shares) > 3, shares[-1]) == (True, 1)
    query = """SELECT id, "rate %" FROM loans WHERE state LIKE '100%' AND home <> ':x' ORDER BY id -- all;"""
    assert table_of(Extract("bank", query=query)).frame.id.tolist() == LOANS.id[LOANS.state == EVENT].tolist()


@on_postgres
def test_the_types_of_postgresql_are_read(server):
    query = """SELECT n > 1 AS flag, 12345678901234567890::numeric + n AS long, n / 2.0 AS half,
      5.7::real AS single, gen_random_uuid() AS key,
      '{"a": 1}'::jsonb AS record, timestamptz '2020-01-31 10:00' AS at, NULL::text AS none
      FROM generate_series(1, 12) AS n"""
    found = table_of(Extract("bank", query=query)).frame
    assert list(found) == ["flag", "long", "half", "single", "key", "at"]
    assert found.iloc[0, :4].tolist() == ["FALSE", "12345678901234567891", 0.5, 5.7]
    assert (found.key.nunique(), str(found["at"][0])) == (12, "2020-01-31 10:00:00")


@each_server
def test_a_query_cannot_write(server, tmp_path):
    queries = [
        "DELETE FROM loans",
        "DROP TABLE loans",
        "SELECT 1; DELETE FROM loans",
        "SELECT 1) AS a; COMMIT; DELETE FROM loans; SELECT * FROM (SELECT 1",
        "WITH gone AS (DELETE FROM loans RETURNING id) SELECT * FROM gone",
        "SELECT * INTO copied FROM loans",
        f"ATTACH '{tmp_path}/other.db' AS other",
        f"VACUUM INTO '{tmp_path}/other.db'",
        "SELECT * FROM pragma_database_list",
    ]
    if server.owner.name == "postgresql":
        server.execute("CREATE FUNCTION wipe() RETURNS int LANGUAGE sql AS 'DELETE FROM loans RETURNING id'")
        queries += ["SELECT wipe()", "SELECT set_config('transaction_read_only', 'off', true), wipe()"]
        queries += ["SELECT pg_read_file('PG_VERSION')"]
    for query in queries:
        with pytest.raises(InputError, match=r"answered|one query"):
            fetched(Extract("bank", query=query))
    with pytest.raises(InputError, match="no table named"):
        fetched(Extract("bank", 'loans"; DELETE FROM "loans'))
    assert server.execute("SELECT COUNT(*) FROM loans") == len(LOANS)
    assert not list(tmp_path.iterdir())


@on_postgres
def test_a_user_who_could_reach_files_gets_tables_but_no_queries(server, point_at):
    point_at(POSTGRES)
    assert "Queries are off" in contents_of("bank").why_no_queries
    with pytest.raises(InputError, match="Queries are off"):
        fetched(Extract("bank", query="SELECT 1"))


def test_a_visitor_can_only_pick_a_name(tmp_path, point_at):
    with pytest.raises(InputError, match="started without a database named"):
        fetched(Extract(f"sqlite:///{tmp_path}/any.db", "loans"))
    point_at(f"sqlite:///{tmp_path}/absent.db")
    with pytest.raises(InputError, match="does not exist"):
        fetched(WHOLE)
    assert not list(tmp_path.iterdir())


def refusal(selection, secret):
    with pytest.raises(InputError) as refused:
        fetched(selection)
    assert secret not in "".join(traceback.format_exception(refused.value))
    return str(refused.value)


@on_postgres
def test_a_refused_or_dropped_connection_gives_a_message_without_the_password(server, point_at, caplog):
    with servers.refusing_port() as port:
        point_at(servers.at_port(server.url, port))
        assert "cannot be reached" in refusal(WHOLE, server.password)
    with servers.dropping_port(server.url, 100_000) as port:
        point_at(servers.at_port(server.url, port))
        assert "was lost" in refusal(WHOLE, server.password)
    point_at(server.url.replace(server.password, f"{server.password}x"))
    assert "did not accept" in refusal(WHOLE, server.password)
    assert server.password not in caplog.text


def test_a_mistyped_url_is_never_quoted(point_at, capsys):
    secret = "".join(["hun", "ter2"])
    for url in (f"postgresql://me:{secret}@127.0.0.1:port/x", f"nothing://me:{secret}@/x", f"://{secret}"):
        point_at(url)
        refusal(WHOLE, secret)
        assert run(["--database", url]) == run(["fit", "a.csv", "--database", f"bank={url}"]) == 2
    assert secret not in "".join(capsys.readouterr())


@each_server
def test_cancel_and_the_time_limit_stop_the_database(server, monkeypatch):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n WHERE i < 0"
    running, run_sql = Event(), session.Session.run

    def watched(self, sql):
        if "COUNT" in sql:
            running.set()
        return run_sql(self, sql)

    monkeypatch.setattr(session.Session, "run", watched)
    job = Job(lambda progress: fetched(Extract("bank", query=endless), progress))
    assert running.wait(30)
    assert not job.finished(0.1)
    job.cancel()
    assert job.finished(30)
    with pytest.raises(CancelledError):
        job.result()
    monkeypatch.setattr(session, "MOST_SECONDS", 0.1)
    with pytest.raises(InputError, match="had not finished"):
        fetched(Extract("bank", query=endless))


@each_server
def test_a_table_beyond_the_limit_is_sampled_and_then_scored_whole(server, monkeypatch):
    monkeypatch.setattr(limits, "MOST_ROWS", 2000)
    with pytest.raises(TooLargeError, match="6,000 rows"):
        fetched(WHOLE)
    workspace, events = work_on(SAMPLE), LOANS.id[LOANS.state == EVENT]
    frame = workspace.table.frame
    assert frame.id[frame.state == EVENT].tolist() == events.tolist()
    assert len(frame) - len(events) == pytest.approx(1000, abs=30)
    assert (workspace.outcome, workspace.prevalence) == ("state", len(events) / len(LOANS))
    model = assessed(workspace).model
    wanted = model.predict(Table.from_frame(LOANS)).probability
    assert wanted.mean() == pytest.approx(len(events) / len(LOANS), rel=0.05)
    found = scored_in_database(model.scoring, model.table, 0.2)
    assert (found.rows, found.scored, found.flagged) == (6000, 6000, (wanted >= 0.2).sum())
    assert found.mean == pytest.approx(wanted.mean())
    np.testing.assert_allclose(found.top.probability, wanted[found.top.id.astype(int)])
    np.testing.assert_allclose(found.top.probability, wanted.nlargest(1000))


@each_server
def test_projects_and_scripts_name_the_connection_and_hold_nothing_of_its_url(server, tmp_path):
    saved = project_bytes(work_on(SAMPLE))
    assessment = assessed(open_project(io.BytesIO(saved), "work.logitlab"))
    code = {language: script(language, assessment) for language in ("python", "r", "sql")}
    assert_same(run_python(code["python"], tmp_path), assessment)
    assert server.execute(f"SELECT COUNT(probability) FROM ({code['sql'].rstrip().rstrip(';')}) AS s") == len(
        LOANS
    )
    for text in (*code.values(), zipfile.ZipFile(io.BytesIO(saved)).read("project.json").decode()):
        assert not [
            part for part in (server.password, "127.0.0.1", server.owner.url.database) if part in text
        ]


@each_server
@needs_r
def test_the_r_script_reads_the_same_sample(server, tmp_path, monkeypatch):
    package = "RSQLite" if server.owner.name == "sqlite" else "RPostgreSQL"
    if subprocess.run(["Rscript", "-e", f"library({package})"], capture_output=True).returncode:
        pytest.skip(f"{package} is not installed")
    for name, value in servers.r_environment(server.url).items():
        monkeypatch.setenv(name, value)
    assessment = assessed(work_on(SAMPLE))
    (tmp_path / "analysis.R").write_text(script("r", assessment), "utf-8")
    assert_same(run_r([tmp_path])[0], assessment)


def test_nothing_shows_until_a_database_is_named(point_at):
    assert not database_names()
    assert not [box for box in Session().app.expander if "database" in box.label]
    point_at("")  # so that it is taken away again
    offer_databases({"Bank": "sqlite:///bank.db"})
    assert [box for box in Session().app.expander if "database" in box.label]


def test_streamlits_secrets_can_name_one(point_at):
    point_at("")
    page = Session()
    page.app.secrets["databases"] = {"bank": "sqlite:///bank.db"}
    assert [box for box in page.run().app.expander if "database" in box.label]
    page.app.secrets["databases"] = {"bank": "hunter2"}
    assert "cannot be read" in page.run().text
    assert "hunter2" not in page.text


@on_postgres
def test_a_refresh_that_fails_loses_nothing_and_the_next_keeps_the_models(server, point_at):
    page = Session(before := work_on(SAMPLE))
    with servers.dropping_port(server.url, 40_000) as port:
        point_at(servers.at_port(server.url, port))
        page.widget("button", "Refresh").click()
        assert "The connection to “bank” was lost" in page.run().text
    assert page.workspace is before
    point_at(server.url)
    server.execute(
        "INSERT INTO loans SELECT id + 6000, \"rate %\", home, opened, state FROM loans WHERE state = 'paid'"
    )
    try:
        page.widget("button", "Try again").click()
        page.run().run()
    finally:
        server.execute("DELETE FROM loans WHERE id >= 6000")
    events = (LOANS.state == EVENT).sum()
    assert page.workspace.active.spec.prevalence == pytest.approx(events / (2 * len(LOANS) - events))
    assert page.workspace.active.formula == before.active.formula
