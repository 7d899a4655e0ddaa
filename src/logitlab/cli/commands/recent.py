"""List the work saved on this computer, from every port and browser."""

import os
from argparse import ArgumentParser, Namespace
from datetime import datetime

from core.errors import quoted
from core.explain.sheet import Cell, Heading, Sheet
from core.workspace.storage.store import (
    FOLDER_VARIABLE,
    all_versions,
    remove_version,
    version_named,
    work_folder,
)

from ..output import Output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--delete", metavar="ID", help="delete one piece of work for good")
    parser.add_argument("--work-folder", metavar="DIR", help="the folder that the app was given, if any")


def run(options: Namespace) -> Output:
    if options.work_folder:
        os.environ[FOLDER_VARIABLE] = options.work_folder
    if options.delete:
        version = version_named(options.delete)
        remove_version(version)
        return Output({"deleted": version.id}, [f"Deleted the work on {quoted(version.summary.name)}."])
    work = [
        {
            "id": version.id,
            "saved": f"{datetime.fromtimestamp(version.summary.saved):%Y-%m-%d %H:%M}",
            "data": version.summary.name,
            "holds": version.describe(),
            "damaged": version.damaged,
        }
        for version in all_versions()
        if version.is_listed
    ]
    data = {"folder": str(work_folder()), "work": work}
    if not work:
        return Output(data, [f"No work is saved in {work_folder()}."])
    labels = ("ID", "Saved", "Data", "Holds")
    headings = [Heading(label, is_text=True) for label in labels]
    # A visitor names their own file, and must not get to steer the host's terminal.
    rows = [[Cell("".join(filter(str.isprintable, str(one[key.lower()])))) for key in labels] for one in work]
    hint = f"Kept in {work_folder()}.\nOpen one with `logitlab --reopen ID`."
    return Output(data, [Sheet("", headings, rows), hint])
