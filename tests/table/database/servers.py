"""A table of loans in SQLite, or in the PostgreSQL that `scripts/with-postgres` starts."""

import secrets
import socket
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Thread

import numpy as np
import pandas as pd
import pytest
import sqlalchemy as sa
from scipy.special import expit

from tests.export.code.databases import POSTGRES

_random, _ROWS = np.random.default_rng(4), 6000
LOANS = pd.DataFrame(
    {
        "id": range(_ROWS),
        "rate %": _random.normal(size=_ROWS).round(3),
        "home": _random.choice(["own", "rent", "o'ther"], _ROWS),
        "opened": pd.Timestamp("2020-01-01") + pd.to_timedelta(_random.integers(900, size=_ROWS), "D"),
    }
)
LOANS["state"] = np.where(_random.random(_ROWS) < expit(LOANS["rate %"] - 3.3), "100% 'lost'", "paid")
EVENT, FORMULA = "100% 'lost'", "state ~ `rate %` + home + opened"


@dataclass(frozen=True)
class Server:
    url: str  # of a user who may write, so that only the app stands in the way
    owner: sa.Engine
    password: str = "no password"

    def execute(self, sql):
        with self.owner.begin() as connection:
            result = connection.exec_driver_sql(sql, execution_options={"no_parameters": True})
            return result.scalar() if result.returns_rows else None


def _filled(url, password="no password"):
    server = Server(url, sa.create_engine(url, poolclass=sa.NullPool), password)
    server.execute(
        'CREATE TABLE loans (id integer PRIMARY KEY, "rate %" numeric, home text, opened date, state text)'
    )
    LOANS[::-1].assign(opened=LOANS.opened.dt.date).to_sql(
        "loans", server.owner, if_exists="append", index=False
    )
    return server


def sqlite_server(folder):
    return _filled(f"sqlite:///{folder}/bank.db")


def postgres_server(folder=None):
    """A database and a user of its own."""
    if not POSTGRES:
        pytest.skip("Needs scripts/with-postgres")
    name, password = f"bank_{secrets.token_hex(4)}", secrets.token_hex(8)
    with sa.create_engine(POSTGRES, isolation_level="AUTOCOMMIT", poolclass=sa.NullPool).connect() as root:
        root.exec_driver_sql(f"CREATE ROLE {name} LOGIN PASSWORD '{password}'")
        root.exec_driver_sql(f"CREATE DATABASE {name} OWNER {name}")
    url = sa.make_url(POSTGRES).set(username=name, password=password, database=name)
    return _filled(url.render_as_string(hide_password=False), password)


def at_port(url, port):
    return sa.make_url(url).set(port=port).render_as_string(hide_password=False)


@contextmanager
def refusing_port():
    """Ours while it lasts, and never listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@contextmanager
def dropping_port(url, after_bytes):
    """Passes one connection on to the test server, and cuts it once so much has come back."""

    def relay(source, target, most):
        with suppress(OSError):
            while most > 0 and (data := source.recv(4096)):
                target.sendall(data)
                most -= len(data)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def serve():
        with (
            listener.accept()[0] as near,
            socket.create_connection(("127.0.0.1", sa.make_url(url).port)) as far,
        ):
            Thread(target=relay, args=(near, far, float("inf")), daemon=True).start()
            relay(far, near, after_bytes)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        Thread(target=serve, daemon=True).start()
        yield listener.getsockname()[1]


def r_environment(url):
    url = sa.make_url(url)
    parts = {"PGHOST": url.host, "PGPORT": url.port, "PGUSER": url.username, "PGDATABASE": url.database}
    return {name: str(value) for name, value in (parts | {"PGPASSWORD": url.password}).items()}
