"""The command line. Each module in `commands` is a command, and each in `sections` a `--show`."""

import argparse
import errno
import os
import re
import sys
from importlib.metadata import version
from pathlib import Path
from typing import NoReturn

from core.errors import InputError, quoted
from core.table.reading import ReadOptions

from ..launcher import add_launch_arguments, launch
from . import commands
from .files import add_file_arguments, read_options
from .output import with_hyphens
from .plugins import modules_in, names_in
from .progress import progress_line
from .projects import parsed


def run(arguments: list[str]) -> int:
    names, status = names_in(commands), 0
    try:
        if not arguments or arguments[0] not in (*names, "-h", "--help", "--version"):
            _launch(arguments)
            return 0
        known = modules_in(commands, arguments[0]) if arguments[0] in names else modules_in(commands)
        parser = _Parser(
            prog="logitlab",
            description="Logistic regression without code. With no command it opens the app, and takes "
            "Streamlit's flags.",
        )
        add_launch_arguments(parser)
        parser.add_argument("--version", action="version", version=f"%(prog)s {version('logitlab')}")
        subparsers = parser.add_subparsers(dest="command", required=True)
        for name, module in known.items():
            command = subparsers.add_parser(name, help=module.__doc__, description=module.__doc__)
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print one JSON object, unrounded")
        name = parser.parse_args(arguments).command
        with progress_line():
            options = parsed(subparsers.choices[name], name, arguments[1:])
            output = known[options.command].run(options)
        for failure in output.failures:
            status = 3
            print(with_hyphens(f"logitlab: {failure}"), file=sys.stderr)
        _print_result(output.to_json() if options.json else output.to_text())
    except InputError as error:
        message = re.sub(r"://\S+", "://…", str(error))  # a misplaced URL may hold a password
        print(with_hyphens(f"logitlab: {message}"), file=sys.stderr)
        return 2
    return status


def _print_result(text: str) -> None:
    """A reader that stops early, as `| head` does, is no failure. Windows reports it as EINVAL."""
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python's last flush complains


def _launch(arguments: list[str]) -> None:
    parser = _Parser(prog="logitlab", add_help=False, allow_abbrev=False)
    add_launch_arguments(parser)
    _, others = parser.parse_known_args(arguments)
    # Only a first word can be the file: a later one may be the value of one of Streamlit's flags.
    has_file = bool(others) and not others[0].startswith("-")
    parser.set_defaults(file=None)
    if has_file:
        if not Path(others[0]).exists():
            raise InputError(f"{quoted(others[0])} is neither a command nor a file. See `logitlab --help`.")
        add_file_arguments(parser)
    options, flags = parser.parse_known_args(arguments)
    if unknown := [word for word in flags if re.fullmatch(r"--[\w-]+(=.*)?", word)]:  # Streamlit's have a dot
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    launch(options, read_options(options) if has_file else ReadOptions(), flags)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if message.startswith("unrecognized arguments") and re.search(r"'( |$)", message):
            message += ". The Windows command prompt needs double quotes, not single ones"
        raise InputError(f"{message}. See `{self.prog} --help`.")
