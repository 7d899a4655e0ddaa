"""The `logitlab` command."""

import sys

from . import ROOT


def main() -> None:
    # `core` and `logitlab.core` would be two sets of classes. Streamlit gives the app the first
    # spelling, so the command uses it too.
    sys.path.insert(0, str(ROOT))
    from .cli import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
