"""Starts the app."""

from . import ROOT


def launch(arguments: list[str]) -> None:
    """`arguments` are Streamlit's flags. Its safe defaults are in .streamlit/config.toml."""
    from streamlit.web.cli import main

    from ui.privacy import stop_address_lookups

    stop_address_lookups()
    main(["run", str(ROOT / "app.py"), *arguments], prog_name="logitlab")
