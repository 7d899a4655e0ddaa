"""Keeps the server from contacting other hosts or spilling uploads, and tells its user from visitors."""

from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

import streamlit as st
from starlette.formparsers import MultiPartParser

from core.samples import hosted_tables
from core.workspace.storage.store import saving_is_on

_LOOPBACK = {"localhost", "127.0.0.1", "::1", "[::1]"}
_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip")


def stop_address_lookups() -> None:
    """Streamlit asks a public service for this machine's address when a foreign page knocks.

    No setting turns that off. Hosts that should be let in are named in the configuration instead.
    """
    with suppress(ImportError):  # not a public module
        from streamlit import net_util

        for lookup in ("get_external_ip", "get_internal_ip"):
            setattr(net_util, lookup, lambda: None)


def keep_uploads_in_memory() -> None:
    """Where saving is off. Starlette would spool an upload of over 1 MB to a temporary file."""
    if not saving_is_on():
        MultiPartParser.spool_max_size = 0  # no limit


def visit_is_local() -> bool:
    """Whether this session's browser runs on this computer, and the app is not set up for anyone else."""
    context = st.context
    direct = is_direct(context.url, context.headers.to_dict(), st.get_option("server.port"))
    return direct and context.ip_address is None and not _is_served()


def is_direct(url: str | None, headers: Mapping[str, str], port: int) -> bool:
    """A proxy connects from loopback too, so the browser itself must have asked for the app's own port."""
    said = {name.lower(): value for name, value in headers.items()}
    if any(name.startswith(_PROXY_HEADERS) for name in said):
        return False
    own = {f"{host}:{port}" for host in _LOOPBACK}
    try:
        return {said.get("host"), urlsplit(said.get("origin", "")).netloc, urlsplit(url or "").netloc} <= own
    except ValueError:
        return False


def _is_served() -> bool:
    """A visitor can write any header, and cannot change what the host set up to let them in."""
    allowed = st.get_option("server.allowedHosts")
    names = {st.get_option("server.address"), st.get_option("browser.serverAddress"), *allowed}
    return bool(
        not allowed
        or not names <= _LOOPBACK
        or not st.get_option("server.enableCORS")
        or st.get_option("server.corsAllowedOrigins")
        or st.get_option("server.baseUrlPath")
        or hosted_tables()
    )
