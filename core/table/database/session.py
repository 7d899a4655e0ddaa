"""One read-only visit to a database, which Cancel interrupts. Nothing is ever committed."""

import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import copy_context
from pathlib import Path
from threading import Event, Thread
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import ArgumentError, DBAPIError, NoSuchModuleError, SQLAlchemyError

from ...errors import InputError, quoted
from ...jobs import CancelledError, checkpoint
from ..reading.formats.sqlite import only_reads
from ..reading.origin import Extract
from .connections import url_of

MOST_SECONDS = 1800
# Only here has the app a tested way to keep a typed query from writing, and from reaching files or hosts.
TAKES_QUERIES = ("postgresql", "sqlite")

_CONNECTING_SECONDS = 10
_LOOK_EVERY = 0.1  # seconds
_CHANGES = ("insert", "update", "delete", "create", "alter", "drop", "truncate")
_EXTRAS = {"psycopg": "postgres", "pymysql": "mysql"}
# A read-only transaction does not stop these functions, so no role that the user can take may have them.
_REACHES_OUT = """
SELECT EXISTS (
  SELECT FROM pg_roles AS r, pg_proc AS p
  WHERE pg_has_role(session_user, r.oid, 'MEMBER') AND has_function_privilege(r.oid, p.oid, 'EXECUTE')
    AND p.proname IN ('pg_read_file', 'pg_read_binary_file', 'pg_ls_dir', 'pg_stat_file', 'pg_file_write',
      'lo_import', 'lo_export', 'dblink', 'dblink_connect', 'dblink_connect_u', 'dblink_exec', 'http')
)"""


class Session:
    def __init__(self, connection: sa.Connection) -> None:
        self._connection, self.dialect = connection, connection.dialect.name

    def tables(self) -> dict[str, tuple[str | None, str]]:
        """Schema and name of each table and view, by the name shown."""
        inspector, found = sa.inspect(self._connection), dict[str, tuple[str | None, str]]()
        schemas = inspector.get_schema_names() if self.dialect == "postgresql" else []
        others = (one for one in schemas if one not in (inspector.default_schema_name, "information_schema"))
        for schema in (None, *others):
            names = [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]
            with suppress(NotImplementedError):
                names += inspector.get_materialized_view_names(schema)
            found |= {f"{schema}.{name}" if schema else name: (schema, name) for name in sorted(names)}
        return found

    def why_no_queries(self) -> str:
        """Empty where a visitor may type one."""
        if self.dialect not in TAKES_QUERIES:
            return "Queries can be typed only for PostgreSQL and SQLite. Save yours as a view, and open that."
        if self.dialect == "postgresql" and self.run(_REACHES_OUT).scalar():
            return (
                "Queries are off, because this connection's user can also reach files or other servers. "
                "Whoever starts the app can connect as a user that may only read tables."
            )
        return ""

    def relation(self, selection: Extract) -> tuple[str, list[str]]:
        """What follows FROM, and the columns that give its rows an order. It trusts no selection."""
        if selection.table:
            if (found := self.tables().get(selection.table)) is None:
                raise InputError(f"The database has no table named {quoted(selection.table)}.")
            key = sa.inspect(self._connection).get_pk_constraint(found[1], found[0])["constrained_columns"]
            return ".".join(self.identifier(part) for part in found if part), list(map(self.identifier, key))
        if reason := self.why_no_queries():
            raise InputError(reason)
        query = selection.query.strip().rstrip("; \t\r\n")
        if ";" in query or "\0" in query:
            raise InputError("Give one query, with no semicolon inside it.")
        if query.lower().startswith(_CHANGES):  # for a clearer message; the database is what stops them
            raise InputError("Give one query that only reads, such as SELECT * FROM loans.")
        if self.dialect == "sqlite":
            self._driver.set_authorizer(only_reads)
        return f"(\n{query}\n)", []

    def identifier(self, name: str) -> str:
        return self._as_typed(self._connection.dialect.identifier_preparer.quote_identifier(name))

    def literal(self, value: object) -> str:
        spelled = sa.literal(value).compile(self._connection, compile_kwargs={"literal_binds": True})
        return self._as_typed(str(spelled))

    def _as_typed(self, sql: str) -> str:
        """SQLAlchemy doubles % for the parameters, of which there are none here."""
        return sql.replace("%%", "%") if "format" in self._connection.dialect.paramstyle else sql

    def run(self, sql: str) -> sa.CursorResult[Any]:
        """The rows stay on the server until they are fetched."""
        checkpoint()
        options = {"stream_results": True, "no_parameters": True}
        return self._connection.exec_driver_sql(sql, execution_options=options)

    def first(self, sql: str, rows: int) -> tuple[list[str], Sequence[Sequence[Any]]]:
        """The names of the columns, and at most so many rows."""
        with self.run(sql) as result:
            return list(result.keys()), result.fetchmany(rows)

    @property
    def _driver(self) -> Any:
        return self._connection.connection.dbapi_connection


@contextmanager
def session(name: str) -> Iterator[Session]:
    """Every failure is an `InputError` that holds no password, and has no cause that might."""
    engine = _engine(name)
    try:
        connection = engine.connect()
    except SQLAlchemyError as error:
        message = f"The database {quoted(name)} {_refusal(str(error))}. Your work is unchanged."
        raise InputError(message) from None
    started = time.monotonic()
    try:
        with connection, _interruptible(connection):
            if engine.dialect.name == "postgresql":
                connection.execution_options(postgresql_readonly=True)
            yield Session(connection)
    except (SQLAlchemyError, sqlite3.Error, UnicodeError) as error:
        checkpoint()
        if time.monotonic() - started > MOST_SECONDS:
            message = f"The database {quoted(name)} had not finished after {MOST_SECONDS / 60:g} minutes."
        elif isinstance(error, DBAPIError) and error.connection_invalidated:
            message = f"The connection to {quoted(name)} was lost. Your work is unchanged, so try again."
        else:
            message = f"The database {quoted(name)} answered: {_complaint(error, engine.url)}"
        raise InputError(message) from None


def _engine(name: str) -> sa.Engine:
    try:
        url = sa.make_url(url_of(name).replace("postgres://", "postgresql://", 1))
        if url.get_backend_name() == "sqlite":
            path = Path(url.database or "").expanduser().resolve().as_uri()
            url = url.set(database=path, query={"mode": "ro", "uri": "true"})
        elif url.get_backend_name() in ("postgresql", "mysql", "mariadb"):
            url = url.set(query={"connect_timeout": str(_CONNECTING_SECONDS), **url.query})
        return sa.create_engine(url, poolclass=sa.NullPool)
    except InputError:
        raise
    except ModuleNotFoundError as error:
        package = f"logitlab[{_EXTRAS[error.name]}]" if error.name in _EXTRAS else error.name
        cause = f"needs a driver. Whoever starts the app can install it: pip install '{package}'"
    except NoSuchModuleError:
        cause = "is of a kind that SQLAlchemy has no driver for"
    except (ArgumentError, ValueError):
        cause = "was named with a URL that cannot be read. Whoever starts the app must correct it"
    raise InputError(f"The database {quoted(name)} {cause}.")


def _refusal(said: str) -> str:
    """In words of our own, since the driver's name the host and the user."""
    if any(word in said.lower() for word in ("password", "authentication", "denied")):
        return "did not accept the user name or password that the app was started with"
    if "does not exist" in said or "unable to open" in said:
        return "does not exist where the app was told to look"
    return "cannot be reached: its server may be off, or may refuse connections"


def _complaint(error: Exception, url: sa.URL) -> str:
    said = str(getattr(error, "orig", error)).strip().partition("\n")[0][:300]
    for secret in (url.password, url.query.get("password")):
        said = said.replace(str(secret), "…") if secret else said
    return f"{said.rstrip('.')}."


@contextmanager
def _interruptible(connection: sa.Connection) -> Iterator[None]:
    """The job's own thread may be waiting for the server, so another tells the driver to stop."""
    driver, done, ends = connection.connection.dbapi_connection, Event(), time.monotonic() + MOST_SECONDS
    stop = getattr(driver, "interrupt", None) or getattr(driver, "cancel", lambda: None)

    def watch() -> None:
        while not done.wait(_LOOK_EVERY):
            with suppress(CancelledError):
                checkpoint()
                if time.monotonic() < ends:
                    continue
            with suppress(Exception):  # the connection has just closed, and each driver says so its own way
                stop()

    Thread(target=copy_context().run, args=(watch,), daemon=True).start()
    try:
        yield
    finally:
        done.set()
