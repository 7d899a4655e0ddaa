"""Visits the tabs of the pages."""

from core.errors import InputError
from tests.pages.session import Session
from tests.support import ROOT
from ui import show

PAGES = sorted({path.stem for path in (ROOT / "pages").glob("*.py")} - {"learn"})


def every_tab(key, views, *arguments):
    """In place of `lazy_tabs`, so that one run of a page says all that it can."""
    for view in views.values():
        try:
            view(*arguments)
        except InputError as refusal:
            show.error(str(refusal))


def on_tab(workspace, page, tab):
    session = Session(workspace, page)
    session.app.session_state[f"{page} tabs"] = tab
    return session.run()
