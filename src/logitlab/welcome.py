"""Brings the user to the running app: opens their browser, and words what the terminal says."""

import os
import tempfile
import webbrowser
from functools import cache
from html import escape
from pathlib import Path
from threading import Thread

import streamlit as st

from core.workspace.storage.store import saving_is_on, work_folder

_USUAL_PORT = 8501


def on_start(code: str | None, flags: list[str]) -> str:
    """`code` claims the work that the app was started with."""
    saving = f"Work is saved in {work_folder()}" if saving_is_on() else "No work is saved on this computer."
    lines = [*_invite("running", code), saving, "To stop it, close this window or press Ctrl+C."]
    chose_port = "STREAMLIT_SERVER_PORT" in os.environ or any(
        flag.startswith("--server.port") for flag in flags
    )
    if saving_is_on() and not chose_port and st.get_option("server.port") != _USUAL_PORT:
        lines += [
            "",
            f"Work saved at the usual port, {_USUAL_PORT}, does not show at this one. To see it, close",
            "the program that has that port and start Logit Lab again.",
        ]
    return _indented(lines)


def on_second_start(code: str | None) -> str:
    return _indented([*_invite("already running", code), "To stop it, close its first window."])


def _invite(state: str, code: str | None) -> list[str]:
    address = _address()
    link = f"{address}/?open={code}"
    if not st.get_option("server.headless"):
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[_privately(link) if code else address], daemon=True).start()
    if code:
        return [f"Logit Lab is {state}. This link opens your work, once, and is for you alone:", "", link, ""]
    return [f"Logit Lab is {state} at {address}", ""]


def _address() -> str:
    host = st.get_option("browser.serverAddress")
    if host == "localhost" and st.get_option("server.address") not in (None, "0.0.0.0", "::"):
        host = st.get_option("server.address")
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    place = f"{f'[{host}]' if ':' in host else host}:{st.get_option('browser.serverPort')}"
    return f"{scheme}://{place}/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def _privately(link: str) -> str:
    """Other users of this computer can see a browser's command line, but cannot read this file."""
    page = Path(tempfile.mkdtemp(dir=_private_folder().name)) / "open.html"
    page.write_text(f'<meta http-equiv="refresh" content="0; url={escape(link)}">', "utf-8")
    return page.as_uri()


@cache
def _private_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


def _indented(lines: list[str]) -> str:
    return "\n".join(f"  {line}".rstrip() for line in ["", *lines, ""])
