import tomllib

from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from tests.support import ROOT
from ui.runtime.privacy import stop_address_lookups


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
