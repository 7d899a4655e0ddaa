"""Runs pages without a browser. It is quick, and runs no JavaScript."""

import html
import re
from unittest.mock import patch

from streamlit.testing.v1 import AppTest

from tests.support import ROOT

# It reads every installed package's metadata, once a session. The app's components are all inline.
_SEARCH_FOR_COMPONENTS = "streamlit.testing.v1.app_test.BidiComponentManager.discover_and_register_components"


class Session:
    def __init__(self, workspace=None, page="data"):
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
        if workspace is not None:
            self.app.session_state["workspace"] = workspace
        self.go(page)

    def go(self, page):
        self.app.switch_page(f"pages/{page}.py")
        return self.run()

    def run(self):
        """Call after setting a widget. Jobs finish within the run, where a browser would poll."""
        with patch("ui.runtime.background.PATIENCE", 100), patch(_SEARCH_FOR_COMPONENTS):
            self.app.run()
        assert not self.app.exception, self.app.exception
        return self

    def widget(self, kind, label):
        return next(found for found in getattr(self.app, kind) if label in found.label)

    @property
    def workspace(self):
        return self.app.session_state["workspace"]

    @property
    def text(self):
        """What the page says, without its markup."""
        bodies = (element.proto.body for element in self.app.main.get("html"))
        return html.unescape(
            re.sub(r"<(style|script)>.*?</\1>|<[^>]+>", " ", " ".join(bodies), flags=re.DOTALL)
        )
