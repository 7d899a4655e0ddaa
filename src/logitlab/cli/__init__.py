"""The command line. Each module in `commands` is a command, and each in `sections` a `--show`."""

import argparse
import io
import os
import sys
from importlib.metadata import version
from typing import NoReturn

from core.errors import InputError

from ..launcher import launch
from . import commands
from .plugins import modules_in


def run(arguments: list[str]) -> int:
    known = modules_in(commands)
    try:
        if not arguments or arguments[0] not in (*known, "-h", "--help", "--version"):
            launch(arguments)
            return 0
        parser = _Parser(
            prog="logitlab",
            description="Logistic regression without code. With no command it opens the app, and takes "
            "Streamlit's flags.",
        )
        parser.add_argument("--version", action="version", version=f"%(prog)s {version('logitlab')}")
        subparsers = parser.add_subparsers(dest="command", required=True)
        for name, module in known.items():
            command = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print one JSON object, unrounded")
        options = parser.parse_args(arguments)
        output = known[options.command].run(options)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="replace")  # a legacy code page has no χ or Δ
        print(output.to_json() if options.json else output.to_text(), flush=True)
    except BrokenPipeError:  # as with `| head`; Python would complain again on its last flush
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except InputError as error:
        print(f"logitlab: {error}", file=sys.stderr)
        return 2
    return 0


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")
