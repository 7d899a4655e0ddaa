"""Runs Streamlit on app.py. It imports nothing slow, so the server starts before the libraries load."""

import time
from collections.abc import Callable
from importlib import import_module
from threading import Thread

from . import ROOT


def only_streamlit_flags(arguments: list[str]) -> bool:
    """Streamlit's flags all have a dot in their names, and none of ours has."""
    names = [word.partition("=")[0] for word in arguments if word.startswith("-")]
    return all("." in name for name in names) and all(word.startswith("-") for word in arguments[:1])


def serve(flags: list[str]) -> None:
    """The safe defaults are in .streamlit/config.toml."""
    from streamlit.web.cli import main

    from ui.runtime.privacy import stop_address_lookups

    stop_address_lookups()
    once_listening(_load_first_page)
    main(["run", str(ROOT / "app.py"), *flags], prog_name="logitlab")


def once_listening(action: Callable[[], None]) -> None:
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
