import tomllib
from types import SimpleNamespace

import pytest
import streamlit
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from tests.pages.session import Session
from tests.support import ROOT
from ui.runtime.privacy import is_direct, stop_address_lookups


def test_the_server_listens_on_loopback_and_reports_to_nobody():
    settings = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert settings["server"]["address"] == "127.0.0.1"
    assert set(settings["server"]["allowedHosts"]) == {"localhost", "127.0.0.1"}
    assert settings["browser"]["gatherUsageStats"] is False


def test_a_foreign_page_is_refused_without_looking_up_any_address(monkeypatch):
    lookups = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: lookups.append("asked"))
    stop_address_lookups()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert lookups == []


LOCAL = {"Host": "localhost:8501", "Origin": "http://localhost:8501"}


@pytest.mark.parametrize(
    ("url", "headers", "direct"),
    [
        ("http://localhost:8501/model", {}, True),
        ("https://stats.example.edu/", {}, False),  # the proxy rewrites both headers
        ("http://localhost:9000/", {}, False),
        (None, {}, False),
        ("http://[", {}, False),
        ("http://localhost:8501/", {"Host": "stats.example.edu"}, False),
        ("http://localhost:8501/", {"Origin": ""}, False),
        ("http://localhost:8501/", {"X-Forwarded-For": "127.0.0.1"}, False),
        ("http://localhost:8501/", {"Via": "1.1 proxy"}, False),
    ],
)
def test_only_a_browser_at_the_apps_own_port_is_direct(url, headers, direct):
    assert is_direct(url, LOCAL | headers, 8501) == direct


def test_streamlit_is_held_to_the_minor_version_that_is_tested():
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    major, minor = map(int, streamlit.__version__.split(".")[:2])
    assert f"streamlit>={major}.{minor},<{major}.{minor + 1}" in needs


def test_the_app_goes_on_without_streamlits_private_parts(monkeypatch, caplog):
    class Changed:
        pass

    changed = SimpleNamespace(exists=lambda: True, get_instance=Changed, Runtime=Changed)
    monkeypatch.setattr("ui.runtime.visits.runtime", changed)
    session = Session()
    session.app.query_params["sample"] = "mortgage"
    assert len(session.run().workspace.source) == 30
    assert "Closed tabs keep their memory" in caplog.text
