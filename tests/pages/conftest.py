import pkgutil
from threading import Event

import pytest
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.jobs import CancelledError, Job, checkpoint


class Slow:
    """Stands in for a function, and takes until it is cancelled or `go` is set."""

    def __init__(self, real):
        self.real, self.calls = real, 0
        self.waiting, self.go, self.stopped = Event(), Event(), Event()

    def __call__(self, *arguments, **options):
        assert get_script_run_ctx(suppress_warning=True) is None, "this is the page's own thread"
        self.calls += 1
        try:
            while not self.go.wait(0.01):
                self.waiting.set()
                checkpoint()
        except CancelledError:
            self.stopped.set()
            raise
        return self.real(*arguments, **options)


@pytest.fixture
def slowed(monkeypatch):
    """Makes a function slow. The page then waits for each job until it ends or that function is at work."""
    made, finished = [], Job.finished

    def until_held_up(job, within=0):
        while not finished(job, 0.01):
            if any(slow.waiting.is_set() and not slow.go.is_set() for slow in made):
                return within > 0 and finished(job, 1)
        return True

    def make(target):
        made.append(Slow(pkgutil.resolve_name(target)))
        monkeypatch.setattr(target, made[-1])
        return made[-1]

    monkeypatch.setattr(Job, "finished", until_held_up)
    monkeypatch.setattr("ui.runtime.background.finished", until_held_up)
    yield make
    for slow in made:
        slow.go.set()
