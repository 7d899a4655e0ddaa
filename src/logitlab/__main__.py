"""The `logitlab` command."""

import atexit
import gc
import io
import sys
import time
from threading import Thread

from . import ROOT

_LOADING_SECONDS = 3  # of the processor's time, so that a busy machine gains as much


def main() -> None:
    # `core` and `logitlab.core` would be two sets of classes. Streamlit gives the app the first
    # spelling, so the command uses it too.
    sys.path.insert(0, str(ROOT))
    arguments = sys.argv[1:]
    _write_any_text()
    if _only_streamlit_flags(arguments):
        from .server import serve

        serve(arguments)
    else:
        _collect_no_garbage_while_loading()
        from .cli import run

        sys.exit(run(arguments))


def _write_any_text() -> None:
    """A file or a pipe gets UTF-8. Windows would give it a legacy code page, which has no χ or Δ."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")


def _only_streamlit_flags(arguments: list[str]) -> bool:
    """Streamlit's flags all have a dot in their names, and none of ours has."""
    names = [word.partition("=")[0] for word in arguments if word.startswith("-")]
    return all("." in name for name in names) and all(word.startswith("-") for word in arguments[:1])


def _collect_no_garbage_while_loading() -> None:
    """Searching the libraries' objects, as they load and again at exit, is a fifth of a small fit's time."""

    def resume() -> None:
        while time.process_time() < _LOADING_SECONDS:
            time.sleep(0.25)
        gc.enable()

    gc.disable()
    Thread(target=resume, daemon=True).start()
    atexit.register(gc.freeze)


if __name__ == "__main__":
    main()
