"""The command line on a table so small that starting up is all of the work."""

import os
import subprocess
import sys
from collections.abc import Iterator

from . import tables
from .measuring import Contestant, Row, in_turn, scratch, timed, within

_IMPORTS = "importing pandas and `Logit`"


def _python(*arguments: str) -> Contestant:
    # An installed copy has its bytecode, as the libraries have.
    compiling = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, *arguments]
    run = timed(lambda: subprocess.run(command, check=True, capture_output=True, env=compiling))
    run()
    return run


def a_small_fit() -> Iterator[Row]:
    with scratch() as folder:
        tables.numeric(30, 2).to_csv(path := folder / "thirty.csv", index=False)
        contestants = {
            "ours": _python("-m", "logitlab", "fit", str(path), "--formula", "y ~ ."),
            _IMPORTS: _python("-c", "import pandas; from statsmodels.discrete.discrete_model import Logit"),
        }
        yield within("`logitlab fit` on 30 rows", in_turn(contestants, 7), _IMPORTS, 1.2)
