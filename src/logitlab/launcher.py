"""Starts the app, perhaps with a file, a project or saved work for the person who started it."""

import os
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from html import escape
from pathlib import Path

from core.errors import InputError, quoted
from core.samples import folder_notices, offer_folder
from core.table.database.connections import offer_databases
from core.table.profile import profile_columns
from core.table.reading import ReadOptions, read_table
from core.workspace.allowances import CACHE_VARIABLE, QUOTA_VARIABLE, allowance, in_bytes
from core.workspace.storage.handover import offer
from core.workspace.storage.project import is_project_file, read_project
from core.workspace.storage.store import FOLDER_VARIABLE, SAVING_VARIABLE, version_named
from core.workspace.workspace import Workspace

from .server import once_listening, serve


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
    if options.file or options.reopen:
        code = offer(_opened(options.file, reading) if options.file else version_named(options.reopen).load())
        with tempfile.TemporaryDirectory() as private:
            _send_link(code, Path(private))
            serve([*flags, "--logger.hideWelcomeMessage", "true"])
    else:
        serve(flags)


def _allow(megabytes: str | None, flag: str, variable: str) -> None:
    """Checks the flag, or else the variable, before any visitor can meet a slip in it."""
    if megabytes is None:
        allowance(variable)
    else:
        in_bytes(megabytes, flag)
        os.environ[variable] = megabytes


def _opened(file: str, reading: ReadOptions) -> Workspace:
    if not Path(file).exists():
        raise InputError(f"{quoted(file)} is neither a command nor a file. See `logitlab --help`.")
    if is_project_file(file):
        return read_project(file)
    table = read_table(file, reading)
    return Workspace.guessed(table, profile_columns(table))


def _send_link(code: str, private: Path) -> None:
    """To the terminal and to the launcher's own browser. The terminal is enough, should Streamlit change."""
    import streamlit as st

    def announce() -> None:
        host = st.get_option("browser.serverAddress")
        if host == "localhost" and st.get_option("server.address") not in (None, "0.0.0.0", "::"):
            host = st.get_option("server.address")
        scheme = "https" if st.get_option("server.sslCertFile") else "http"
        place = f"{f'[{host}]' if ':' in host else host}:{st.get_option('browser.serverPort')}"
        path = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
        print("\n  Open your work with this link. It works once, and is for you alone:")
        print(f"\n  {scheme}://{place}{path}/?open={code}\n", flush=True)

    def open_privately(url: str) -> None:
        # Other users of this computer can see a browser's command line, but cannot read this file.
        page = private / "open.html"
        page.write_text(f'<meta http-equiv="refresh" content="0; url={escape(url)}/?open={code}">', "utf-8")
        open_browser(page.as_uri())

    with suppress(ImportError, AttributeError):
        from streamlit import cli_util

        open_browser, cli_util.open_browser = cli_util.open_browser, open_privately
    once_listening(announce)
