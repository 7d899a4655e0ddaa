"""Starts the app, perhaps with a file, a project or saved work for the person who started it."""

import os
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from core.errors import InputError
from core.samples import folder_notices, offer_folder
from core.table.database.connections import offer_databases
from core.table.profile import profile_columns
from core.table.reading import ReadOptions, read_table
from core.workspace.allowances import CACHE_VARIABLE, QUOTA_VARIABLE, allowance, in_bytes
from core.workspace.storage.project import is_project_file, read_project
from core.workspace.storage.store import FOLDER_VARIABLE, SAVING_VARIABLE, version_named
from core.workspace.workspace import Workspace

from .server import serve


def add_launch_arguments(parser: ArgumentParser) -> None:
    flag = parser.add_argument_group(
        "opening the app: logitlab [FILE or PROJECT.logitlab] [flags]"
    ).add_argument
    flag("--reopen", metavar="ID", help="open saved work that `logitlab recent` lists")
    flag("--samples", metavar="DIR", help="offer the tables in this folder as samples, to every visitor")
    flag(
        "--database",
        metavar="NAME=URL",
        action="append",
        default=[],
        help="let every visitor read this database; repeatable",
    )
    flag("--work-folder", metavar="DIR", help="save work here, in place of your data folder")
    flag("--no-saving", action="store_true", help="write nobody's work to disk")
    flag("--quota", metavar="MB", help="the most saved work that each browser may have")
    flag("--cache", metavar="MB", help="the most results that each tab keeps in memory, to show them again")


def launch(options: Namespace, reading: ReadOptions, flags: list[str]) -> None:
    """`flags` are Streamlit's."""
    offer_databases({name: url for name, _, url in (one.partition("=") for one in options.database)})
    if options.samples:
        offer_folder(options.samples)
    for notice in folder_notices():
        print(f"Note: {notice.message}", file=sys.stderr)
    if options.work_folder:
        os.environ[FOLDER_VARIABLE] = options.work_folder
    if options.no_saving:
        os.environ[SAVING_VARIABLE] = "off"
    _allow(options.quota, "--quota", QUOTA_VARIABLE)
    _allow(options.cache, "--cache", CACHE_VARIABLE)
    if options.file and options.reopen:
        raise InputError("Give either a file or --reopen.")
    if options.file:
        serve(flags, partial(_opened, Path(options.file).absolute(), reading))
    else:
        serve(flags, version_named(options.reopen).load if options.reopen else None)


def _allow(megabytes: str | None, flag: str, variable: str) -> None:
    """Checks the flag, or else the variable, before any visitor can meet a slip in it."""
    if megabytes is None:
        allowance(variable)
    else:
        in_bytes(megabytes, flag)
        os.environ[variable] = megabytes


def _opened(file: Path, reading: ReadOptions) -> Workspace:
    if is_project_file(file):
        return read_project(file)
    table = read_table(file, reading)
    return Workspace.guessed(table, profile_columns(table))
