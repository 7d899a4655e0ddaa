"""One visitor's jobs and cached results stay within bounds. Jobs here block on events, never on the clock."""

import gc
import weakref
from threading import Event, Semaphore

import numpy as np
import pandas as pd
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from core.jobs import CancelledError, Job
from core.workspace.allowances import CACHE_VARIABLE
from ui.runtime import visits
from ui.runtime.background import when_ready
from ui.runtime.cache import Topic, cached
from ui.runtime.sizes import blocks_of, total

EVENTUALLY = 30  # seconds


class Blocked:
    """Work that takes until `go` is set. If it `heeds`, cancelling ends it too."""

    def __init__(self, heeds=True):
        self.heeds, self.began, self.go = heeds, Event(), Event()

    def __call__(self, progress):
        self.began.set()
        while not self.go.wait(0.01):
            if self.heeds:
                progress(0)
        return "done"


def _script():
    import streamlit as st

    from ui.runtime import bounds, visits

    st.session_state["jobs shown"] = []
    with bounds.page_run():
        visits.register()
        st.session_state["draw"]()


@pytest.fixture
def draw(monkeypatch):
    """Runs a function as the page, and gives the session's cache."""
    monkeypatch.setattr("ui.runtime.background.PATIENCE", 0)
    monkeypatch.setattr("ui.runtime.libraries.load", lambda: None)
    app = AppTest.from_function(_script, default_timeout=EVENTUALLY)

    def run(page=lambda: None):
        app.session_state["draw"] = page
        assert not app.run().exception
        return app.session_state["memory"]

    yield run
    visits._cancel_jobs(app.session_state["memory"])


def showing(works):
    return lambda: [when_ready(key, work, "Working") for key, work in works.items()]


def test_a_job_waits_until_a_cancelled_one_has_really_stopped():
    places, first, second, third = Semaphore(1), Blocked(heeds=False), Blocked(), Blocked()
    running = Job(first, places)
    assert first.began.wait(EVENTUALLY)
    dropped, waiting = Job(second, places), Job(third, places)
    running.cancel()
    dropped.cancel()
    with pytest.raises(CancelledError):
        dropped.result()
    assert not third.began.is_set()
    first.go.set()
    third.go.set()
    assert (waiting.result(), second.began.is_set()) == ("done", False)


def test_a_failed_job_lets_go_of_its_arrays():
    held = []

    def work(_):
        matrix = np.ones(10)
        held.append(weakref.ref(matrix))
        raise CancelledError

    job = Job(work)
    assert job.finished(EVENTUALLY)
    assert held[0]() is None


def test_three_analyses_run_at_once_and_a_file_does_not_wait_for_them(draw):
    topic, works = Topic(), {}
    for number in range(3):
        works[topic.key(number)] = work = Blocked()
        draw(showing(works))
        assert work.began.wait(EVENTUALLY)
    works[topic.key(3)], works[Topic(lasts="tab").key()] = fourth, file = Blocked(), Blocked()
    memory = draw(showing(works))
    assert file.began.wait(EVENTUALLY)
    while not (memory[topic.key(3)].queued or fourth.began.wait(0.01)):
        pass
    assert not fourth.began.is_set()
    works[topic.key(0)].go.set()
    assert fourth.began.wait(EVENTUALLY)


@pytest.mark.parametrize("stops", [False, True])
def test_leaving_a_page_stops_only_its_own_work(draw, stops):
    works = {Topic(lasts).key(): Blocked() for lasts in ("page", "tab", "session")}
    jobs = list(draw(showing(works)).values())
    draw(showing(works))
    assert not any(job.cancelled for job in jobs)
    draw(st.stop if stops else lambda: None)
    assert [job.cancelled for job in jobs] == [True, False, False]


def test_a_run_that_is_cut_short_stops_nothing(draw):
    works = {Topic().key(): Blocked()}
    (job,) = draw(showing(works)).values()
    runs = [showing(works), st.rerun]
    draw(lambda: runs.pop()())
    assert not runs
    assert not job.cancelled


def test_a_closed_tab_stops_all_but_a_change_and_its_return_starts_them_again(draw, monkeypatch):
    connected = Event()
    monkeypatch.setattr(visits, "watcher", lambda: connected.is_set)
    monkeypatch.setattr(visits, "_VISITS", weakref.WeakSet())
    works = {Topic(lasts).key(): Blocked() for lasts in ("page", "tab", "session")}
    jobs = list(draw(showing(works)).values())
    for moment in (connected.clear, connected.set, connected.clear):
        moment()
        visits.stop_unwatched_jobs()
    assert not any(job.cancelled for job in jobs)
    visits.stop_unwatched_jobs()
    assert [job.cancelled for job in jobs] == [True, True, False]

    again = list(draw(showing(works)).values())
    for work in works.values():
        work.go.set()
    assert [job.result() for job in again] == ["done"] * 3


def test_the_least_recently_used_results_make_room_and_their_memory_is_freed(draw, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, "3.5")
    topic, made = Topic(), {}

    def megabyte(number):
        made[number] = weakref.ref(array := np.ones(125_000))
        return array

    def show(*numbers):
        draw(lambda: [cached(topic.key(one), lambda one=one: megabyte(one)) for one in numbers])
        gc.collect(0)
        return sorted(number for number, array in made.items() if array() is not None)

    assert [show(number) for number in (1, 2, 3, 1, 4)][-1] == [1, 3, 4]
    assert show(5, 6, 7, 8, 9) == [5, 6, 7, 8, 9]
    assert show() == [7, 8, 9]


def test_making_room_spares_what_a_running_job_works_from(draw, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, "0.001")
    source, file = Topic().key(), Topic(lasts="tab")
    memory = draw(lambda: when_ready(file.key(cached(source, lambda: Blocked)), Blocked(), "Writing"))
    cached_before = list(memory)
    memory[Topic().key()] = np.ones(1000)
    assert list(draw()) == cached_before


def test_shared_arrays_count_once_and_a_view_counts_as_its_whole():
    matrix, words = np.ones((1000, 1000)), pd.Series(["abcdefghij"] * 100_000, dtype="str")
    frame = pd.DataFrame(matrix, copy=False)
    results = [{"row": matrix[:1]}, lambda: frame, (frame[[0]], words), words.to_frame()]
    held = [blocks_of(result) for result in results]
    text = 100_000 * (10 + 8)  # letters and offsets
    assert [total([one], {}) for one in held] == pytest.approx([8e6, 8e6, 8e6 + text, text], rel=0.02)
    assert total(held, {}) == pytest.approx(8e6 + text, rel=0.02)
    assert total(held, without=blocks_of(frame)) == pytest.approx(text, rel=0.03)
