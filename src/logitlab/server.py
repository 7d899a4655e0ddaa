"""Runs Streamlit on app.py. It imports nothing slow, so the server starts before the libraries load."""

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

    from ui.privacy import stop_address_lookups

    stop_address_lookups()
    Thread(target=_load_basics, daemon=True).start()
    main(["run", str(ROOT / "app.py"), *flags], prog_name="logitlab")


def _load_basics() -> None:
    """Every page needs these, and they can load while the browser is still fetching Streamlit."""
    for name in ("pandas", "scipy.special"):
        import_module(name)
