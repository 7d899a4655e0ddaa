"""Make and check a link that gives a whole class the same start."""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from urllib.parse import quote, urlencode

from core.errors import InputError, quoted
from core.explain.sheet import Sheet
from core.learn.homework import LinkOptions, open_linked
from core.samples import folder_notices, offer_folder

from ..output import Output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("sample", metavar="NAME", help="a built-in sample, or a table in --samples")
    parser.add_argument("--samples", metavar="DIR", help="the folder that the app is given")
    parser.add_argument("--outcome", metavar="COL", help="the column to predict")
    parser.add_argument("--event", metavar="LEVEL", help="its value that counts as the event")
    parser.add_argument("--seed", metavar="N", help="give everyone the same random split")
    parser.add_argument("--models", choices=["none"], help="start without the sample's models")
    parser.add_argument("--address", default="http://localhost:8501", help="where the class finds the app")


def run(options: Namespace) -> Output:
    if options.samples:
        offer_folder(options.samples)
    chosen = LinkOptions(options.seed, options.models, options.outcome, options.event)
    notices = folder_notices()
    try:
        workspace = open_linked(options.sample, chosen)
    except InputError as error:  # the table that was meant may be a skipped or a shadowed one
        raise InputError("\n".join([str(error), *(f"Note: {one.message}" for one in notices)])) from error
    given = {name: value for name, value in asdict(chosen).items() if value is not None}
    query = urlencode({"sample": options.sample, **given}, quote_via=quote)
    link = f"{options.address.rstrip('/')}/?{query}"
    aim = workspace.outcome and workspace.outcome + (f" = {workspace.event}" if workspace.event else "")
    start = f"to predict {aim}" if aim else "and leaves the outcome to be chosen"
    data = {"link": link, "outcome": workspace.outcome, "event": workspace.event}
    whole = Sheet(link, [], [])  # a title is never wrapped, as a sentence is
    return Output(data, [f"This link opens {quoted(workspace.table.name)}, {start}:", whole], notices)
