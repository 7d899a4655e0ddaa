"""The files that a command reads and writes, and the flags that say how to read the data."""

import math
import os
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from stat import S_IMODE
from typing import TypeVar

from core.errors import InputError, quoted
from core.evaluate.external import outcome_in_file
from core.model.fitted import Model
from core.prepare.extending import with_computed, with_imputations, without_computed
from core.prepare.replay import source_columns
from core.prepare.stacked import USUAL_NAMES
from core.table.columns import is_number
from core.table.lookups import looked_up_rows
from core.table.reading import FileTable, NewRows, Question, Reading, ReadOptions, read_new_rows, read_table
from core.table.reading.formats.tables import WhichTable
from core.table.reading.options import CELL_MEANINGS, QUOTES, SEPARATORS
from core.table.table import Table
from core.workspace.storage.atomic import write_whole

from .additions import other_files, read_with_others
from .mapping import mapping

Read = TypeVar("Read")

_EVERY_COLUMN = re.compile(r"(?<![\w.`])\.(?![\w.`])")
_NAME_NO_COLUMN = ("file", "new", "out", "command", "external_tables")
_COLUMN_FLAGS: dict[str, tuple[dict[str, object], str]] = {
    "--as-number": ({"read_as": "numeric"}, "read COL as numbers, and any word in it as missing"),
    "--as-date": ({"read_as": "date"}, "read COL as dates, and anything else in it as missing"),
    "--as-text": ({"read_as": "categorical"}, "read COL as levels, spelled as in the file"),
    "--tick-box": ({"tick_box": True}, "read the one value of COL as Yes, and a blank as No"),
    "--keep-case": ({"merge_case": False}, "keep yes and Yes apart in COL"),
    "--merge-case": ({"merge_case": True}, "make a and A one level in COL"),
}


def add_file_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        help="the data: text, Excel, SPSS, Stata, SAS, R, JSON, Parquet, a zip of one, or a project",
    )
    flag = parser.add_argument_group(
        "reading FILE", "`logitlab inspect FILE` shows what was decided"
    ).add_argument
    flag("--sheet", "--table", metavar="NAME", help="which sheet or table, by name or number")
    flag("--encoding", metavar="NAME", help="such as utf-8, cp1250 or shift_jis")
    flag("--separator", metavar="MARK", help=f"{', '.join(SEPARATORS)}, or any one character")
    flag("--quote", choices=QUOTES, help="the quotation mark around cells")
    flag("--header-row", metavar="N", type=int, help="the row of names, or 0 for none")
    rows = {"metavar": "N,N", "type": _row_numbers, "action": "extend", "default": []}
    flag("--skip-rows", help="leave these rows out", **rows)  # type: ignore[arg-type]
    flag("--keep-rows", help="keep rows that look like units, totals or notes", **rows)  # type: ignore[arg-type]
    flag("--keep-row-names", action="store_true", help="keep a first column that only names the rows")
    flag("--decimal", choices=("point", "comma"), help="the decimal mark")
    flag("--date-order", choices=("dmy", "mdy"), help="whether 03/04 is day first or month first")
    flag("--missing", metavar="TEXT", action="append", default=[], help="read TEXT as missing")
    flag(
        "--not-missing", metavar="TEXT", action="append", default=[], help="keep TEXT, such as NA, as a level"
    )
    for name, (_, meaning) in _COLUMN_FLAGS.items():
        flag(name, metavar="COL", action="append", default=[], help=meaning)
    flag(
        "--correct",
        nargs=3,
        metavar=("COL", "OLD", "NEW"),
        action="append",
        default=[],
        help="read OLD as NEW",
    )
    flag(
        "--last-year",
        nargs=2,
        metavar=("COL", "YEAR"),
        action="append",
        default=[],
        help="the two-digit years of COL lie in the hundred that end with YEAR",
    )
    flag("--no-value-labels", action="store_true", help="read the codes of a labelled file")
    flag("--keep-user-missing", action="store_true", help="keep the codes that an SPSS file declares missing")
    flag(
        "--rescale",
        nargs=2,
        metavar=("COL", "FACTOR"),
        action="append",
        default=[],
        help="multiply COL of the --new or --external file, to put it on the scale of FILE",
    )
    flag(
        "--map",
        metavar="THEIRS=OURS",
        action="append",
        default=[],
        help="the --new or --external file's name for a column, or for a value of the outcome (repeatable)",
    )
    flag("--new-table", metavar="NAME", help="which sheet or table of the --new or --external file")
    for what in CELL_MEANINGS:
        meaning = f"COL of the --new or --external file holds the {what} of a labelled FILE"
        flag(f"--{what}", metavar="COL", action="append", default=[], help=meaning)


def table_of(options: Namespace) -> FileTable:
    table = with_imputations(_table_read(options), getattr(options, "imputations", None))
    return with_computed(table, getattr(options, "compute", ()))


def _table_read(options: Namespace) -> FileTable:
    if options.project:
        if not isinstance(table := options.project.table, FileTable):  # it was made from a DataFrame
            reading = Reading(table.name, "parquet", ReadOptions(), len(table))
            return FileTable(**vars(table), reading=reading)
        return table
    return read_with_others(options, read_options(options), partial(_may_use, options))


def new_rows_of(options: Namespace, training: Table, outcome: str) -> NewRows:
    needed, training = partial(_may_use, options), without_computed(training)
    read = partial(
        read_new_rows, options.new, like=training, needed=lambda name: name in training.frame and needed(name)
    )
    rows = _like_training(options, mapping(read, options, options.new, training, outcome))
    return looked_up_rows(rows, training)


def external_table_of(options: Namespace, model: Model) -> FileTable:
    """Read once for all the models that need the same columns of it."""
    if options.project:  # its steps may have renamed the columns, or changed their kinds
        like, needed = options.project.source, frozenset(options.project.source.columns)
    else:
        used = (model.spec.outcome, *model.inputs, *model.spec.roles)
        like, needed = without_computed(model.table), frozenset(source_columns(model.table.steps, used))
    outcome, tables = outcome_in_file(model), vars(options).setdefault("external_tables", {})
    if (outcome, needed) not in tables:
        read = partial(read_table, options.external, like=like, needed=needed.__contains__)
        tables[outcome, needed] = _like_training(
            options, mapping(read, options, options.external, like, outcome)
        )
    table: FileTable = tables[outcome, needed]
    return table


def has_other_file(options: Namespace) -> bool:
    """Whether the command reads a file to score or to validate on."""
    return any(getattr(options, flag, None) for flag in ("new", "external"))


def _like_training(options: Namespace, read: Callable[[ReadOptions], Read]) -> Read:
    given = read_options(options)
    own = ReadOptions(
        sheet=options.new_table,
        rescale=tuple((name, _factor(text)) for name, text in options.rescale),
        holds=tuple((name, what) for what in CELL_MEANINGS for name in getattr(options, what)),
    )
    if options.project:  # its own table is already read, so the flags describe this file
        return read(replace(given, sheet=own.sheet or given.sheet, rescale=own.rescale, holds=own.holds))
    try:
        return read(own)
    except WhichTable as which:
        choices = (replace(choice, flag=("--new-table", choice.label)) for choice in which.choices)
        raise Question(which.asks, *choices) from None
    except Question:  # the flags describe FILE, so they only settle what this file leaves open
        return read(replace(own, quote=given.quote, decimal=given.decimal, date_order=given.date_order))


def _factor(text: str) -> float:
    if not is_number(text) or not 0 < float(text) < math.inf:
        raise InputError(f"--rescale needs a factor above 0, such as 0.01, not {quoted(text)}.")
    return float(text)


def refuse_overwriting(options: Namespace) -> None:
    """No file that a command writes may be one that it reads."""
    given = vars(options)
    read = [*map(given.get, ("file", "new", "external")), *(one.path for one in other_files(options))]
    for flag, source in product(filter(given.get, ("out", "residuals")), filter(None, read)):
        with suppress(OSError):  # one of them is not there, and whoever opens it says so
            if Path(given[flag]).samefile(source):
                raise InputError(f"--{flag} would overwrite {quoted(given[flag])}, which is being read.")


def check_csv_out(out: str, flag: str = "--out") -> None:
    path = Path(out)
    if path.suffix.lower() not in ("", ".csv", ".txt"):
        raise InputError(f"{flag} writes CSV, so name the file {quoted(path.with_suffix('.csv').name)}.")


def write_out(out: str, content: bytes) -> None:
    """A job that reads the file never finds half of it, and a failure leaves the earlier one."""
    path = Path(out)
    try:
        if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
            path.write_bytes(content)
        elif path.exists():
            path.open("ab").close()  # a file that is read-only stays so
            mode = S_IMODE(path.stat().st_mode)
            write_whole(path.resolve(), lambda file: file.write(content), mode)
            path.chmod(mode)
        else:
            write_whole(path.resolve(), lambda file: file.write(content), 0o666)
    except OSError as error:
        in_use = isinstance(error, PermissionError) and os.path.isfile(out)  # noqa: PTH113 - never raises
        advice = " If another program has it open, close it there." * in_use
        raise InputError(f"Cannot write {quoted(out)}: {error.strerror}.{advice}") from error


def read_options(options: Namespace) -> ReadOptions:
    chosen = ReadOptions(
        sheet=options.sheet,
        encoding=options.encoding,
        separator={**SEPARATORS, "\\t": "\t"}.get(options.separator, options.separator),
        quote=QUOTES.get(options.quote),
        header_row=options.header_row,
        keep_rows=tuple(options.keep_rows),
        skip_rows=tuple(options.skip_rows),
        keep_row_names=options.keep_row_names,
        decimal=options.decimal,
        date_order=options.date_order,
        missing=tuple(options.missing),
        not_missing=tuple(options.not_missing),
        value_labels=not options.no_value_labels,
        user_missing=not options.keep_user_missing,
    )
    for flag, (changes, _) in _COLUMN_FLAGS.items():
        for name in getattr(options, flag[2:].replace("-", "_")):
            chosen = chosen.with_column(name, **changes)
    for name, year in options.last_year:
        if not re.fullmatch(r"1999|20\d\d", year):
            raise InputError(f"--last-year needs a year from 1999 to 2099, not {quoted(year)}.")
        chosen = chosen.with_column(name, last_year=int(year))
    for name, old, new in options.correct:
        chosen = chosen.with_column(name, corrections=(*chosen.column(name).corrections, (old, new)))
    return chosen


def _may_use(options: Namespace, column: str) -> bool:
    """Errs towards yes: any mention of the name in a formula or flag counts."""
    formulas = getattr(options, "formula", None)
    if options.project or not formulas or any(_EVERY_COLUMN.search(formula) for formula in formulas):
        return True
    if column.casefold() in USUAL_NAMES:  # so that stacked imputations are noticed
        return True
    values = (value for key, value in vars(options).items() if key not in _NAME_NO_COLUMN)
    words = (word for value in values for word in (value if isinstance(value, list) else [value]))
    return any(column in str(word) for word in words if word and word is not True)


def _row_numbers(text: str) -> list[int]:
    if not re.fullmatch(r"\d+(,\d+)*", text):
        raise ArgumentTypeError("give row numbers with commas between them, such as 2,15")
    return [int(number) for number in text.split(",")]
