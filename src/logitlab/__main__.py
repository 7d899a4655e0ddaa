"""The `logitlab` command."""

import sys

from . import ROOT
from .server import only_streamlit_flags, serve


def main() -> None:
    # `core` and `logitlab.core` would be two sets of classes. Streamlit gives the app the first
    # spelling, so the command uses it too.
    sys.path.insert(0, str(ROOT))
    arguments = sys.argv[1:]
    if only_streamlit_flags(arguments):
        serve(arguments)
    else:
        from .cli import run

        sys.exit(run(arguments))


if __name__ == "__main__":
    main()
