"""Long work that runs beside the page, reports its progress and can be cancelled."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from threading import Event, Thread
from typing import Generic, TypeVar

Result = TypeVar("Result")

# Long work calls this often with the share done, 0 to 1. It raises when the user has cancelled.
Progress = Callable[[float], None]


class CancelledError(Exception):
    """Unwinds a job whose result is no longer wanted."""


_running: ContextVar[Event | None] = ContextVar("running", default=None)


def checkpoint() -> None:
    """For inner loops, which know nothing of progress: raises if this thread's job is cancelled."""
    if (stop := _running.get()) and stop.is_set():
        raise CancelledError


def unwatched(share_done: float) -> None:
    """The progress callback of work that nobody is watching."""


def stage(progress: Progress, index: int, count: int) -> Progress:
    """The progress callback for part `index` of `count` equal parts."""
    return lambda share_done: progress((index + share_done) / count)


class Job(Generic[Result]):
    """Starts `work` at once, in a thread of its own."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.share_done = 0.0
        self._stop = Event()
        self._future: Future[Result] = Future()
        Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Result]) -> None:
        _running.set(self._stop)
        try:
            self._future.set_result(work(self._report))
        except Exception as error:  # raised again, in the page's thread, by result()
            self._future.set_exception(error)

    def _report(self, share_done: float) -> None:
        if self._stop.is_set():
            raise CancelledError
        self.share_done = share_done

    def cancel(self) -> None:
        self._stop.set()

    @property
    def cancelled(self) -> bool:
        return self._stop.is_set()

    def finished(self, within: float = 0) -> bool:
        return bool(wait([self._future], within).done)

    def result(self) -> Result:
        return self._future.result()

    @property
    def value(self) -> Result | None:
        """The result if there is one by now."""
        return self.result() if self._future.done() and not self._future.exception() else None
