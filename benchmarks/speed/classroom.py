"""A class of sixty on one server, each in a browser of their own with their own upload."""

import asyncio
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from subprocess import DEVNULL

import psutil
from playwright.async_api import Browser, Page, async_playwright, expect
from playwright.async_api import Error as BrowserError
from statsmodels.api import Logit, add_constant

from tests.browser.app import launch_chromium, running_app

from . import tables
from .measuring import Row, scratch

STUDENTS = 60
LESSON_SECONDS = 300
THINKING_SECONDS = (20, 60)
# Streamlit holds a closed window's session for two minutes, in case it comes back.
LEAVING_SECONDS = 150
PATIENCE_MS = 180_000
PAGE_TEXTS = (("Cutoff", "rightly predicts"), ("ROC", "Area under"), ("Predict", "probability"))


@dataclass
class Lesson:
    url: str
    folder: Path
    ends: float = float("inf")  # set once everyone has arrived
    checks: int = 0
    faults: list[str] = field(default_factory=list)


async def _arrive(browser: Browser, lesson: Lesson, number: int) -> tuple[Page, str, str]:
    """Uploads and fits. Gives the window, its file's name, and the AIC that statsmodels gets."""
    frame, path = tables.numeric(200 + number, 4, seed=number), lesson.folder / f"student-{number:02}.csv"
    frame.to_csv(path, index=False)
    page = await browser.new_page(viewport={"width": 1280, "height": 800})
    page.set_default_timeout(PATIENCE_MS)
    page.on("pageerror", lambda error: lesson.faults.append(str(error)))
    await page.goto(lesson.url)
    await page.locator("input[type=file]").first.set_input_files(path)
    await page.get_by_role("button", name="Fit a model with all predictors").click()
    await page.get_by_role("table", name="Coefficients").wait_for()
    return page, path.name, f"{Logit(frame.y, add_constant(frame.iloc[:, :-1])).fit(disp=False).aic:.2f}"


async def _visit(page: Page, title: str, text: str) -> None:
    main = page.get_by_test_id("stMain")
    await page.get_by_test_id("stSidebarNavLink").get_by_text(title, exact=True).click()
    await expect(main.locator("h1")).to_have_text(title, timeout=PATIENCE_MS)
    await expect(main).to_contain_text(text, timeout=PATIENCE_MS)


async def _work(lesson: Lesson, page: Page, name: str, aic: str) -> None:
    dice, main = random.Random(name), page.get_by_test_id("stMain")
    await asyncio.sleep(dice.uniform(0, THINKING_SECONDS[0]))
    while time.monotonic() < lesson.ends:
        for title, text in (dice.choice([*PAGE_TEXTS, ("Data", name)]), ("Model", aic)):
            try:
                await _visit(page, title, text)
                assert name in await page.get_by_test_id("stSidebar").inner_text(), "another student's file"
                assert not await main.locator("[data-testid=stException], .ll-error").count(), "an error"
            except (AssertionError, BrowserError) as fault:
                lesson.faults.append(f"{name} on {title}: {str(fault).splitlines()[0]}")
            lesson.checks += 1
            await asyncio.sleep(min(dice.uniform(*THINKING_SECONDS), max(lesson.ends - time.monotonic(), 0)))


async def _teach(lesson: Lesson, server: psutil.Process) -> dict[str, float]:
    """The server's memory in MB at each stage."""
    async with async_playwright() as playwright:
        browser = await launch_chromium(playwright)
        memory = {}

        def note(stage: str) -> None:
            memory[stage] = server.memory_info().rss / 1e6

        teacher = await _arrive(browser, lesson, STUDENTS)
        for title, text in (*PAGE_TEXTS, ("Model", teacher[2])):  # what a page loads once is no student's
            await _visit(teacher[0], title, text)
        note("before")
        students = []
        for first in range(0, STUDENTS, 4):
            students += await asyncio.gather(*(_arrive(browser, lesson, first + at) for at in range(4)))
        lesson.ends = time.monotonic() + LESSON_SECONDS
        working = asyncio.gather(*(_work(lesson, *student) for student in students))
        await asyncio.sleep(LESSON_SECONDS / 2)
        note("halfway")
        await working
        note("at the end")
        for page, _, _ in students:
            await page.close()
        await asyncio.sleep(LEAVING_SECONDS)
        await teacher[0].reload()
        await teacher[0].get_by_role("table", name="Coefficients").wait_for()
        await asyncio.sleep(10)
        note("after leaving")
        return memory


def a_class_of_sixty() -> Iterator[Row]:
    with scratch() as folder, running_app(stdout=DEVNULL) as server:
        lesson = Lesson(server.url, folder)
        memory = asyncio.run(_teach(lesson, psutil.Process(server.pid)))
    faults = "; ".join([f"{len(lesson.faults)} errors or mix-ups", *lesson.faults[:3]])
    yield Row(
        "A class of 60 for five minutes",
        f"{lesson.checks} pages checked",
        "",
        faults,
        "none",
        not lesson.faults,
    )
    taken, kept = (memory[stage] - memory["before"] for stage in ("at the end", "after leaving"))
    stages = ", ".join(f"{megabytes:.0f} MB {stage}" for stage, megabytes in memory.items())
    yield Row(
        "The server's memory",
        stages,
        "",
        f"{1 - kept / taken:.0%} given back",
        "bounded, and given back",
        kept < taken / 2,
    )
