"""The app in Chromium, against bare Streamlit and against itself on a small table."""

import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import count, pairwise
from pathlib import Path
from subprocess import DEVNULL

from playwright.sync_api import Browser, Locator, WebSocket, sync_playwright

from tests.browser.app import App, launch_chromium, running_app
from ui.shell import PAGES

from . import tables
from .measuring import Row, in_turn, scratch, within

# A server's greeting would land in the middle of the table.
_quiet_app = partial(running_app, stdout=DEVNULL)
TITLES = [title for group in PAGES.values() for _, title, _ in group]
PREDICTORS = [
    "glucose",
    "body mass",
    "age",
    "pregnancies",
    "insulin",
    "skinfold",
    "diastolic",
    "family",
]

_ONE_LINE = 'import streamlit; streamlit.title("Ready")'
_ONE_CHART = """
import plotly.graph_objects as go
import streamlit as st

st.title("Ready")
clicks = st.session_state["clicks"] = st.session_state.get("clicks", 0) + st.button("Add")
st.plotly_chart(go.Figure(go.Scatter(y=list(range(clicks + 1)))))
st.text(f"{clicks} clicks")
"""

# Timed in the page, from the click to the first frame in which the condition holds.
_STOPWATCH = """condition => {
  const holds = new Function(`return ${condition}`);
  window.lap = new Promise(resolve => addEventListener('pointerdown', ({timeStamp}) => {
    const look = () => holds() ? resolve(performance.now() - timeStamp) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, {once: true, capture: true}));
}"""
_IDLE = (
    "document.querySelector('[data-test-script-state=notRunning]')"
    " && !document.querySelector('[data-testid=stSkeleton], .ll-progress, [data-stale=true]')"
)
_RECORD_FRAMES = """() => {
  window.frames_ = [];
  const tick = time => { frames_.push(time); window.recording = requestAnimationFrame(tick); };
  requestAnimationFrame(tick);
}"""


@contextmanager
def _chromium() -> Iterator[tuple[Browser, Path]]:
    with sync_playwright() as playwright, scratch() as folder:
        yield launch_chromium(playwright), folder


def _bare(folder: Path, source: str) -> list[str]:
    (folder / "bare.py").write_text(source)
    quiet = [
        "--server.address=127.0.0.1",
        "--browser.gatherUsageStats=false",
        "--server.fileWatcherType=none",
    ]
    return [sys.executable, "-m", "streamlit", "run", str(folder / "bare.py"), *quiet]


def _seconds(app: App, target: Locator, condition: str) -> float:
    app.page.evaluate(_STOPWATCH, condition)
    target.click()
    seconds = float(app.page.evaluate("window.lap")) / 1000
    app.settle()
    return seconds


def launch() -> Iterator[Row]:
    with _chromium() as (browser, folder):

        def until_usable(command: list[str] | None, selector: str) -> float:
            user, start = App(browser, ""), time.perf_counter()
            with _quiet_app(command=command, cwd=folder) as server:
                user.page.goto(server.url)
                # Looks every frame, where `wait_for_selector` backs off to twice a second.
                user.page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
                seconds = time.perf_counter() - start
            user.context.close()
            return seconds

        contestants = {
            "ours": lambda: until_usable(None, "[data-testid=stFileUploader] button"),
            "a one-line app": lambda: until_usable(_bare(folder, _ONE_LINE), "h1"),
        }
        yield within("Launch to a usable Data page", in_turn(contestants, 7), "a one-line app", 1.5)


def adding_a_predictor() -> Iterator[Row]:
    with (
        _chromium() as (browser, folder),
        _quiet_app() as server,
        _quiet_app(command=_bare(folder, _ONE_CHART), cwd=folder) as plain,
    ):
        app, bare = App(browser, server.url), App(browser, plain.url)
        bare.open()
        clicks, later = count(1), PREDICTORS[1:] * 3

        def add(name: str) -> float:
            app.page.get_by_role("combobox", name="Predictors").click()
            listed = (
                f"document.querySelector('table[aria-label=Coefficients]')?.textContent.includes('{name}')"
            )
            seconds = _seconds(app, app.page.get_by_role("option", name=name), listed)
            app.page.keyboard.press("Escape")
            return seconds

        def rerun() -> float:
            return _seconds(
                bare,
                bare.page.get_by_role("button", name="Add"),
                f"document.body.textContent.includes('{next(clicks)} clicks')",
            )

        def add_next() -> float:
            if later[0] == PREDICTORS[1]:
                app.open("model?sample=diabetes&models=none")
                add(PREDICTORS[0])  # the first chart makes the browser load Plotly
            return add(later.pop(0))

        medians = in_turn({"ours": add_next, "a bare rerun": rerun}, len(later))
        yield within("Adding a predictor on diabetes", medians, "a bare rerun", 1.8)


def a_million_rows() -> Iterator[Row]:
    with _chromium() as (browser, folder), _quiet_app() as server:
        tables.numeric(1_000_000).to_parquet(folder / "million.parquet")
        tables.numeric(30, 4).to_csv(folder / "thirty.csv", index=False)
        yield _dragging(_with_four_models(App(browser, server.url), folder / "thirty.csv"), "30 rows")

        large, small, received = App(browser, server.url), App(browser, server.url), [0]

        def tally(socket: WebSocket) -> None:
            socket.on("framereceived", lambda frame: received.append(len(frame)))

        large.page.on("websocket", tally)
        _with_four_models(large, folder / "million.parquet")
        small.open("model?sample=diabetes")
        sent = {}
        for title in TITLES:
            received.clear()
            large.go(title)
            small.go(title)
            sent[title] = sum(received)
        heaviest = max(sent, key=sent.__getitem__)
        yield Row(
            f"Sent for the heaviest page ({heaviest}), 1,000,000 rows",
            f"{sent[heaviest] / 1e6:.2f} MB",
            "",
            "",
            "under 1 MB",
            sent[heaviest] < 1e6,
        )

        laps = [{title: (_visit(large, title), _visit(small, title)) for title in TITLES} for _ in range(3)]
        medians = {
            title: [statistics.median(lap[title][side] for lap in laps) for side in (0, 1)]
            for title in TITLES
        }
        worst = max(medians, key=lambda title: medians[title][0] / medians[title][1])
        times = dict(zip(("ours", "diabetes"), medians[worst], strict=True))
        yield within(f"Returning to a page, 1,000,000 rows (the worst: {worst})", times, "diabetes", 2)
        yield _dragging(large, "1,000,000 rows")


def beside_a_busy_visitor(rows: int = 1_000_000, rounds: int = 7) -> Iterator[Row]:
    """One visitor switches a bootstrap of a large table on and off, and another clicks in each spell."""
    with _chromium() as (browser, folder), _quiet_app() as server:
        tables.numeric(rows).to_parquet(folder / "large.parquet")
        large, small = App(browser, server.url), App(browser, server.url)
        large.open()
        large.upload(folder / "large.parquet")
        large.click("Fit a model with all predictors")
        large.go("ROC")
        large.tab("Cross-validation")
        switch, working = large.main.get_by_text("Correct for optimism"), large.main.locator(".ll-progress")
        small.open("model?sample=diabetes")

        def click() -> float:
            return statistics.mean(_visit(small, title) for title in ("Cutoff", "Model"))

        def click_meanwhile() -> float:
            switch.click()
            working.first.wait_for()
            seconds = click()
            assert working.count(), "the bootstrap ended before the clicks did"
            switch.click()
            large.settle()
            return seconds

        click()  # what a page loads once
        medians = in_turn({"ours": click_meanwhile, "an idle server": click}, rounds)
        yield within(f"A click beside a bootstrap of {rows:,} rows", medians, "an idle server", 2)


def _with_four_models(app: App, path: Path) -> App:
    app.open()
    app.upload(path)
    app.click("Fit a model with all predictors")
    for term in ("x2", "x3", "x4"):
        app.click("Drop a term")
        app.click(term, "menuitem")
    return app


def _visit(app: App, title: str) -> float:
    link = app.page.get_by_test_id("stSidebarNavLink").filter(has=app.page.get_by_text(title, exact=True))
    return _seconds(app, link, f"document.title.startsWith('{title}') && {_IDLE}")


def _dragging(app: App, size: str) -> Row:
    app.go("Cutoff")
    if app.page.get_by_role("button", name="Show the 3 other models").count():
        app.click("Show the 3 other models")
    box = app.page.get_by_role("slider", name="Cutoff", exact=True).bounding_box()
    assert box
    height, mouse = box["y"] + box["height"] / 2, app.page.mouse
    mouse.move(box["x"] + box["width"] / 2, height)
    mouse.down()
    app.page.evaluate(_RECORD_FRAMES)
    for share in (0.05, 0.95, 0.05, 0.5):
        mouse.move(box["x"] + share * box["width"], height, steps=100)
    times = app.page.evaluate("cancelAnimationFrame(recording) ?? frames_")
    mouse.up()
    smooth = statistics.mean(later - earlier <= 17 for earlier, later in pairwise(times))
    return Row(
        f"Dragging the cutoff, four models, {size}",
        f"{len(times)} frames",
        "",
        f"{smooth:.1%} within 17 ms",
        "95%",
        smooth >= 0.95,
    )
