"""The `logitlab` command."""

import atexit
import gc
import sys
import time
from threading import Thread

from . import ROOT
from .server import only_streamlit_flags, serve

_LOADING_SECONDS = 3  # of the processor's time, so that a busy machine gains as much


def main() -> None:
    # `core` and `logitlab.core` would be two sets of classes. Streamlit gives the app the first
    # spelling, so the command uses it too.
    sys.path.insert(0, str(ROOT))
    arguments = sys.argv[1:]
    if only_streamlit_flags(arguments):
        serve(arguments)
    else:
        _collect_no_garbage_while_loading()
        from .cli import run

        sys.exit(run(arguments))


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
