"""One running app for each set of settings. A second start hands its request to the first.

A browser finds its saved work by the app's port, so a second app, on the next port, would show none of it.
"""

import hashlib
import json
import os
import secrets
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Listener
from threading import Thread
from typing import Generic, TypeVar

from filelock import FileLock, Timeout

from core.errors import InputError
from core.workspace.storage.atomic import write_whole
from core.workspace.storage.store import FOLDER_VARIABLE, make_work_folder, saving_is_on, work_folder

Request = TypeVar("Request")

_QUIET_TRIES, _MOST_TRIES = 10, 300  # five a second, at a first app that is still starting
_HUNG_UP = (OSError, EOFError, AuthenticationError)


class Instance(Generic[Request]):
    def __init__(self, flags: list[str]) -> None:
        names = [name for name in os.environ if name.startswith(("LOGITLAB_", "STREAMLIT_"))]
        variables = {name: os.environ[name] for name in names if name != FOLDER_VARIABLE}
        # Computers can share a home folder.
        settings = json.dumps([socket.gethostname(), flags, variables], sort_keys=True)
        self._card = work_folder() / f".app-{hashlib.sha256(settings.encode()).hexdigest()[:16]}"
        # The system frees it however the process ends.
        self._lock = FileLock(self._card.with_suffix(".lock"), blocking=False, thread_local=False)

    def hand_over(self, request: Request) -> str | None:
        """The running app's answer, or None if this process is to be the app."""
        for tried in range(_MOST_TRIES):
            if not self._is_running_elsewhere():
                break
            with suppress(*_HUNG_UP):  # not listening yet, or just stopped
                return self._ask(request)
            if tried == _QUIET_TRIES:
                print("Logit Lab is starting in another window. Waiting for it...", flush=True)
            time.sleep(0.2)
        return None

    def answer_with(self, respond: Callable[[Request], str]) -> None:
        """Listens on a Unix socket or a named pipe, for whoever can read the key in the work folder."""
        if not self._lock.is_locked:
            return
        key = secrets.token_hex(32)
        with suppress(OSError):  # the app is of use without it
            listener = Listener(authkey=key.encode())
            write_whole(self._card, lambda file: file.write(json.dumps([listener.address, key]).encode()))
            Thread(target=_listen, args=(listener, respond), daemon=True).start()

    def _is_running_elsewhere(self) -> bool:
        if not saving_is_on():
            return False
        try:
            make_work_folder()
            self._lock.acquire()
        except OSError as error:  # the page says so if the folder cannot be written
            return isinstance(error, Timeout)
        return False

    def _ask(self, request: Request) -> str:
        address, key = json.loads(self._card.read_bytes())
        with Client(address, authkey=key.encode()) as app:
            app.send(request)
            answer: str | Exception = app.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer


def _listen(listener: Listener, respond: Callable[[Request], str]) -> None:
    while True:
        with suppress(*_HUNG_UP), listener.accept() as caller:
            answer: str | Exception
            try:
                answer = respond(caller.recv())
            except InputError as error:
                answer = InputError(str(error))
            except Exception as error:  # the caller's fault to show, and no reason to stop listening
                answer = RuntimeError(f"The running Logit Lab failed: {error!r}")
            caller.send(answer)
        time.sleep(0.05)  # should accepting itself keep failing
