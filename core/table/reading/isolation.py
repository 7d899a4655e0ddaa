"""Runs a format's reader in a child process, which may crash or swell without harm to the app.

calamine aborts when it cannot allocate, and no library says beforehand what a file will unpack to. So the
child's memory is watched, and may grow only as far as the file's size and its stated shape account for.
multiprocessing is no use here: it runs the main script again in the child.
"""

import io
import os
import pickle
import subprocess
import sys
import traceback
from contextlib import suppress
from importlib import import_module
from importlib.util import resolve_name
from queue import Empty, SimpleQueue
from threading import Lock, Thread, Timer
from typing import IO, Any, BinaryIO

import psutil

from ...errors import InputError
from ...jobs import checkpoint
from . import limits
from .formats.signatures import unreadable

_LEAST_ALLOWED = 500_000_000  # bytes, of which the libraries take about 150 MB
_LOOK_EVERY = 0.02  # seconds
_KEPT_FOR = 120  # seconds, since the page reads a file again for each change of an option
_START = (
    f"import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer);from {__name__} import serve; serve()"
)


def isolated(module: str, function: str, file: BinaryIO, *arguments: Any) -> Any:
    """Calls a function of a file, in a module named as from here. Cancelling the job ends the child."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    request = (resolve_name(module, __package__), function, file.read(size), arguments)
    child = _Child.take()
    try:
        result = child.call(request, size * limits.BYTES_A_BYTE)
    except BaseException:
        child.end()
        raise
    child.put_back()
    if isinstance(result, InputError):
        raise result
    return result


class _Child:
    _idle: "tuple[_Child, Timer] | None" = None
    _lock = Lock()

    def __init__(self) -> None:
        pipe, command = subprocess.PIPE, [sys.executable, "-P", "-c", _START]
        one_thread = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
        self._process = psutil.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=one_thread
        )
        self._messages: SimpleQueue[tuple[str, Any]] = SimpleQueue()
        self._owner = os.getpid()
        _send(self._process.stdin, sys.path)

    @classmethod
    def take(cls) -> "_Child":
        with cls._lock:
            idle, cls._idle = cls._idle, None
        if idle:
            child, timer = idle
            timer.cancel()
            if child._owner == os.getpid() and child._process.poll() is None:
                return child
        return cls()

    def put_back(self) -> None:
        """One child is kept, unless it has grown large."""
        with self._lock:
            if _Child._idle is None and self._memory() < _LEAST_ALLOWED / 2:
                timer = Timer(_KEPT_FOR, self._retire)
                timer.daemon, _Child._idle = True, (self, timer)
                timer.start()
                return
        self.end()

    def _retire(self) -> None:
        with self._lock:
            if not _Child._idle or _Child._idle[0] is not self:
                return
            _Child._idle = None
        self.end()

    def end(self) -> None:
        for process in self._family():
            with suppress(psutil.Error):
                process.kill()
        self._process.wait()
        for pipe in (self._process.stdin, self._process.stdout):
            with suppress(OSError):
                pipe.close()

    def _family(self) -> list[Any]:
        """On Windows, a virtual environment's python only starts the real one."""
        with suppress(psutil.Error):
            return [self._process, *(self._process.children() if sys.platform == "win32" else ())]
        return []

    def _memory(self) -> int:
        with suppress(psutil.Error):
            return sum(process.memory_info().rss for process in self._family())
        return 0

    def call(self, request: object, expected: int) -> Any:
        Thread(target=self._exchange, args=(request,), daemon=True).start()
        allowed, least = 0, _LEAST_ALLOWED + expected
        while True:
            checkpoint()
            with suppress(Empty):
                kind, value = self._messages.get(timeout=_LOOK_EVERY)
                if kind == "result":
                    return value
                if kind == "ended":
                    raise unreadable("file", "It may be cut short or too large for the memory") from value
                allowed = max(allowed, least + value)
            # Until it first speaks, a new child may still be a copy of this process.
            used = self._memory() if allowed else 0
            if used > allowed:
                raise InputError(
                    f"Reading it takes more than {allowed / 1024**3:,.1f} GB of memory, far more than a file "
                    "of its size should. A cell or a long text may be repeated a great many times, or a "
                    "stray cell may lie far from the table. Save only the table, as CSV."
                )
            if used > _LEAST_ALLOWED and used > 2 * limits.free_memory():
                raise limits.out_of_memory()

    def _exchange(self, request: object) -> None:
        """In a thread, since a pipe cannot be read with a time limit on Windows."""
        try:
            _send(self._process.stdin, request)
            kind = None
            while kind != "result":
                kind, value = pickle.load(self._process.stdout)
                self._messages.put((kind, value))
        except Exception as error:
            self._messages.put(("ended", error))


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve() -> None:
    """The child's whole life. It ends when the app closes the pipe."""
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints
    limits.on_expecting = lambda size: _send(answers, ("expect", size))
    with suppress(EOFError):
        while True:
            request = pickle.load(sys.stdin.buffer)
            _send(answers, ("expect", 0))
            _send(answers, ("result", _answer(*request)))
            del request  # the file, while this waits for the next


def _answer(module: str, function: str, data: bytes, arguments: tuple[Any, ...]) -> object:
    try:
        return getattr(import_module(module), function)(io.BytesIO(data), *arguments)
    except InputError as refusal:
        return refusal
    except MemoryError:
        return limits.out_of_memory()
    except BaseException:  # a file can make a library raise anything, and Rust's panics are no Exception
        failure = unreadable("file")
        failure.add_note(traceback.format_exc())
        return failure
