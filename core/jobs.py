"""Long work that runs beside the page, reports its progress and can be cancelled."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from contextvars import ContextVar
from threading import Event, Semaphore, Thread
from time import monotonic
from traceback import clear_frames
from typing import Any, Generic, TypeVar

Result = TypeVar("Result")

# Long work calls this often with the share done, 0 to 1. It raises when the user has cancelled.
Progress = Callable[[float], None]

_GLANCE_SECONDS = 0.1
_LONG_SECONDS = 0.5  # from which a job gives way
_WAY_SECONDS = 0.3
_WORK_SECONDS, _REST_SECONDS = 0.01, 0.03  # by turns meanwhile, so that it never stands still


class CancelledError(Exception):
    """Unwinds a job whose result is no longer wanted."""


_running: ContextVar["Job[Any] | None"] = ContextVar("running", default=None)
_give_way_until = 0.0


def ask_for_way() -> None:
    """Long jobs rest for most of the next moment, so that a click is answered quickly."""
    global _give_way_until
    _give_way_until = monotonic() + _WAY_SECONDS


def checkpoint() -> None:
    """For inner loops, which know nothing of progress: raises if this thread's job is cancelled."""
    if job := _running.get():
        job.checkpoint()


def unwatched(share_done: float) -> None:
    """The progress callback of work that nobody is watching."""


def stage(progress: Progress, index: int, count: int) -> Progress:
    """The progress callback for part `index` of `count` equal parts."""
    return lambda share_done: progress((index + share_done) / count)


class Job(Generic[Result]):
    """Runs `work` in a thread of its own: at once, or when one of the `places` that it shares is free."""

    def __init__(self, work: Callable[[Progress], Result], places: Semaphore | None = None) -> None:
        self.share_done = 0.0
        self.queued = False
        self.abandoned = False
        self._places = places or Semaphore()
        self._stop = Event()
        self._may_rest_at = monotonic() + _LONG_SECONDS
        self._future: Future[Result] = Future()
        Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Callable[[Progress], Result]) -> None:
        _running.set(self)
        try:
            self._future.set_result(self._in_turn(work))
        except Exception as error:  # raised again, in the page's thread, by result()
            clear_frames(error.__traceback__)  # or the error would keep the work's arrays alive
            self._future.set_exception(error)

    def _in_turn(self, work: Callable[[Progress], Result]) -> Result:
        """A cancelled job keeps its place until it has really stopped."""
        while not self._places.acquire(timeout=_GLANCE_SECONDS):
            self.queued = True
            checkpoint()
        self.queued = False
        try:
            checkpoint()
            return work(self._report)
        finally:
            self._places.release()

    def checkpoint(self) -> None:
        """From the work's own threads: rests if a page is being drawn, and raises if it is cancelled."""
        if self._may_rest_at < monotonic() < _give_way_until:
            self._stop.wait(_REST_SECONDS)
            self._may_rest_at = monotonic() + _WORK_SECONDS
        if self._stop.is_set():
            raise CancelledError

    def _report(self, share_done: float) -> None:
        self.checkpoint()
        self.share_done = share_done

    def cancel(self) -> None:
        self._stop.set()

    def abandon(self) -> None:
        """Cancels it for want of anyone waiting, so whoever comes back should start it again."""
        if not (self.cancelled or self.finished()):
            self.abandoned = True
            self.cancel()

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
