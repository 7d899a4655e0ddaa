"""Runs Streamlit on app.py. It imports nothing slow, so the server starts before the libraries load."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from threading import Thread
from typing import TYPE_CHECKING

from core.workspace.storage.handover import offer

from . import ROOT

if TYPE_CHECKING:
    from core.workspace.workspace import Workspace

# Reads the work to start with. It is pickled if the app is already running.
Opener = Callable[[], "Workspace"] | None


def serve(flags: list[str], opener: Opener = None) -> None:
    """Starts the app, or shows the one that is running. The safe defaults are in .streamlit/config.toml."""
    from .instance import Instance

    instance = Instance[Opener](flags)
    if (answer := instance.hand_over(opener)) is not None:
        print(answer, flush=True)
        return
    code = _code_for(opener)

    def greet() -> None:
        from . import welcome

        print(welcome.on_start(code, flags), flush=True)
        instance.answer_with(lambda opener: welcome.on_second_start(_code_for(opener)))
        _load_first_page()

    _once_listening(greet)
    _run_streamlit(flags)


def _code_for(opener: Opener) -> str | None:
    return offer(opener()) if opener else None


def _run_streamlit(flags: list[str]) -> None:
    from streamlit.web.cli import main

    from ui.runtime.privacy import stop_address_lookups

    stop_address_lookups()
    with suppress(ImportError):  # not a public module
        from streamlit import cli_util

        cli_util.open_browser = lambda url: None  # `welcome` opens it, perhaps on a file
    main(["run", str(ROOT / "app.py"), "--logger.hideWelcomeMessage", "true", *flags], prog_name="logitlab")


def _once_listening(action: Callable[[], None]) -> None:
    """Runs `action` in a thread, when Streamlit has settled on a port."""
    from streamlit import runtime

    def wait_and_act() -> None:
        try:
            while not runtime.exists() or runtime.get_instance().state == runtime.RuntimeState.INITIAL:
                time.sleep(0.05)
        except AttributeError:  # the runtime's state is not public
            time.sleep(3)
        action()

    Thread(target=wait_and_act, daemon=True).start()


def _load_first_page() -> None:
    """While the browser is still starting Streamlit's own script."""
    time.sleep(0.1)  # importing would hold up the sending of that script
    for name in ("ui.shell", "PIL.Image"):
        import_module(name)
