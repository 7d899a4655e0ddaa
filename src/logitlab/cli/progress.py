"""One line on a terminal that says what a slow command is doing. A file or a pipe gets none of it."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Event, Thread
from time import monotonic

from core.jobs import Progress

_QUIET_SECONDS = 2.0
_REDRAW_SECONDS = 0.25


@dataclass
class _Task:
    doing: str
    share_done: float = 0

    def report(self, share_done: float) -> None:
        self.share_done = share_done


_tasks = [_Task("Working")]  # the innermost last


@contextmanager
def doing(what: str) -> Iterator[Progress]:
    """Names the work inside it, as in "Fitting the model"."""
    _tasks.append(task := _Task(what))
    try:
        yield task.report
    finally:
        _tasks.pop()


@contextmanager
def progress_line() -> Iterator[None]:
    """The line is wiped before the result, an error or an interruption is printed."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield
        return
    ended = Event()
    drawing = Thread(target=_draw_until, args=(ended,), daemon=True)
    drawing.start()
    try:
        yield
    finally:
        ended.set()
        drawing.join()


def _draw_until(ended: Event) -> None:
    began, width = monotonic(), 0
    if ended.wait(_QUIET_SECONDS):
        return
    while not ended.is_set():
        task = _tasks[-1]
        share = f" {task.share_done:.0%}" if task.share_done else ""
        line = f"{task.doing}...{share} ({monotonic() - began:.0f} s)"
        line = line.ljust(width)[: shutil.get_terminal_size().columns - 1]  # a wrapped line cannot be redrawn
        width = len(line)
        print(f"\r{line}", end="", file=sys.stderr, flush=True)
        ended.wait(_REDRAW_SECONDS)
    print(f"\r{' ' * width}\r", end="", file=sys.stderr, flush=True)
