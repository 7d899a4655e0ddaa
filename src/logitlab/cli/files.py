"""The data file and the flags that say how to read it."""

from argparse import ArgumentParser, Namespace

from core.table.reading import read_table
from core.table.table import Table


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="the data")


def table_of(options: Namespace) -> Table:
    return read_table(options.file)
