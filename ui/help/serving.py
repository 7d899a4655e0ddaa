"""Answers /help/ from memory, with no session behind it.

`streamlit run` has no public way to add a route, so this finds the server through a visitor's connection.
"""

import logging
from threading import Lock

import streamlit as st
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route
from streamlit import runtime

from . import manual

PATH = "help"

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; img-src 'self'; style-src 'unsafe-inline'; "
    "script-src 'unsafe-inline'",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
_ADDING = Lock()
_added = False


def routes(base: str = "") -> list[Route]:
    root = "/" + f"{base.strip('/')}/{PATH}".lstrip("/")
    return [Route(root, lambda _: RedirectResponse(f"{PATH}/")), Route(root + "/{name:path}", _answer)]


def add_routes() -> None:
    global _added
    with _ADDING:
        if _added or not runtime.exists() or type(server := runtime.get_instance()) is not runtime.Runtime:
            return
        try:
            from streamlit.runtime.scriptrunner import get_script_run_ctx

            context = get_script_run_ctx()
            if not (client := context and server.get_client(context.session_id)):
                return  # the tab has just closed
            router = client._websocket.app.router  # type: ignore[attr-defined]
            # First, because Streamlit's last route answers every path.
            router.routes = [*routes(st.get_option("server.baseUrlPath")), *router.routes]
        except (ImportError, AttributeError) as error:
            logging.getLogger(__name__).warning("Help cannot be served with this Streamlit: %s", error)
        _added = True


def _answer(request: Request) -> Response:
    """A name is only ever looked up among the manual's own, never joined to a folder."""
    name = request.path_params["name"]
    if file := manual.files().get(name):
        return FileResponse(file, headers=_HEADERS, filename=file.name if file.suffix == ".csv" else None)
    if name in manual.pages():
        return HTMLResponse(manual.page_html(name), headers=_HEADERS)
    return HTMLResponse(manual.missing_html(name), 404, _HEADERS)
