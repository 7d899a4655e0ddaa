"""Each walk-through's bold labels and figures are what the app shows at that step."""

import re
import time

import pytest

from tests.browser.app import PATIENCE_MS
from tests.manual.pages import tokens_of
from tests.manual.walkthroughs import FOLDER, WALKTHROUGHS, Reader

FIGURE = re.compile(r"−?\d+(?:[,.]\d+)*%?")
# A grid is a canvas, whose cells are in its text unrounded; the page rounds them to four digits.
ON_SCREEN = """() => [
  document.body.innerText,
  ...[...document.querySelectorAll("*")].flatMap((host) => [...(host.shadowRoot?.children ?? [])])
    .filter((part) => part.checkVisibility()).map((part) => part.innerText),
  ...[...document.querySelectorAll("input")].map((box) => box.value),
  ...[...document.querySelectorAll("canvas td")].map((cell) => Number(cell.textContent).toPrecision(4)),
].join("\\n")"""


class Witness(Reader):
    """Remembers all that the page has shown."""

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.screens = []

    def settle(self):
        super().settle()
        self.screens.append("\n".join(frame.evaluate(ON_SCREEN) for frame in self.page.frames))


def parts_of(page):
    """The inline tokens of each numbered step, and those of the rest of the page."""
    steps, rest, in_steps = [], [], False
    for token in tokens_of(page):
        in_steps = {"ordered_list_open": True, "ordered_list_close": False}.get(token.type, in_steps)
        if in_steps and token.type == "list_item_open":
            steps.append([])
        elif token.children:
            (steps[-1] if in_steps else rest).extend(token.children)
    return steps, rest


def not_shown(tokens, screens):
    shown = " ".join(" ".join(screens).split())
    labels = [tokens[place + 1].content for place, token in enumerate(tokens) if token.type == "strong_open"]
    figures = FIGURE.findall(" ".join(token.content for token in tokens))
    return [label for label in labels if label not in shown] + sorted({*figures} - {*FIGURE.findall(shown)})


def test_every_walkthrough_has_its_clicks():
    assert {page.stem for page in FOLDER.glob("*.md")} == set(WALKTHROUGHS)


@pytest.mark.parametrize("name", WALKTHROUGHS)
def test_the_app_shows_what_the_walkthrough_says(new_user, name):
    steps, rest = parts_of(FOLDER / f"{name}.md")
    app = new_user(Witness)
    app.open()
    start = 0
    for number, (step, pictures) in enumerate(zip(steps, WALKTHROUGHS[name](app), strict=True), 1):
        deadline = time.monotonic() + PATIENCE_MS / 2000
        while (missing := not_shown(step, app.screens[start:])) and time.monotonic() < deadline:
            app.settle()  # a preview or a grid may be drawn after the page is idle
        assert missing == [], f"step {number}"
        start = len(app.screens) - 1  # the next step starts on this screen
        sources = [token.attrs["src"] for token in step if token.type == "image"]
        assert sources == [f"../images/{picture}.png" for picture in pictures or {}]
        assert all(part.count() == 1 for parts in (pictures or {}).values() for part in parts), sources
    assert not_shown(rest, app.screens) == []
