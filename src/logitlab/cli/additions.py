"""The flags that join and append other files to FILE."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, cast

from core.errors import InputError, quoted
from core.table.additions import AddedTable
from core.table.combining import KEY_RULES, KeyRule, asked_join, with_addition
from core.table.reading import Choice, FileTable, Question, ReadOptions, read_table
from core.table.reading.formats.encodings import WhichEncoding
from core.table.reading.formats.tables import WhichTable
from core.table.table import Table
from core.workspace.additions import add_table, names_taken
from core.workspace.workspace import Workspace


@dataclass
class OtherFile:
    """One --join or --append, with the flags that follow it."""

    is_join: bool = True
    path: str = ""
    on: list[str] = field(default_factory=list)
    keys: KeyRule | None = None
    table: str | None = None


class _Describe(Action):
    def __call__(
        self, parser: ArgumentParser, options: Namespace, value: Any, flag: str | None = None
    ) -> None:
        files = options.other_files = options.other_files or []
        flag = self.option_strings[0]
        if flag in ("--join", "--append"):
            if flag == "--append" or not files or files[-1].path:
                files.append(OtherFile(flag == "--join"))
            files[-1].path = value
            return
        described = [one for one in files if one.is_join or flag == "--its-table"]
        if not described:  # --on may come before its --join
            files += (described := [OtherFile()])
        if flag == "--on":
            described[-1].on.append(value)
        else:
            setattr(described[-1], "keys" if flag == "--keys" else "table", value)


def add_addition_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "other files", "each flag is repeatable, and describes the file before it"
    )
    for flag, metavar, meaning in (
        ("--append", "OTHER", "add that file's rows, matching columns by name"),
        ("--join", "OTHER", "add that file's columns; never adds or drops a row"),
        ("--on", "KEY", "the column to join by, or OURS=THEIRS where the names differ"),
        ("--keys", "|".join(KEY_RULES), "whether 007 and 7, or A1 and a1, are two keys or one"),
        ("--its-table", "NAME", "which sheet or table of that file"),
    ):
        group.add_argument(flag, metavar=metavar, action=_Describe, dest="other_files", help=meaning)


def other_files(options: Namespace) -> list[OtherFile]:
    """Those to append come first, so that a join counts their rows."""
    files: list[OtherFile] = getattr(options, "other_files", None) or []
    if not all(one.path for one in files):
        raise InputError("--on, --keys and --its-table describe a file, so give it with --join or --append.")
    return sorted(files, key=lambda one: one.is_join)


def read_with_others(options: Namespace, given: ReadOptions, needed: Callable[[str], bool]) -> FileTable:
    """FILE, and all that adds to it. A flag that names a column applies in each file that has it."""
    if not (files := other_files(options)):
        return read_table(options.file, given, needed=needed)
    table: Table = _read(options.file, given, given, needed)
    for one in files:
        table = with_addition(table, _addition(table, one, given, needed))
    known = {name for one in table.additions for name in one.table.columns}.union(table.columns)
    for column in given.columns:
        if column.name not in known:
            table.column(column.name)  # refuses it, with the nearest name
    return cast(FileTable, table)


def project_with_others(project: Workspace, options: Namespace, given: ReadOptions) -> Workspace:
    for one in other_files(options):
        project = add_table(
            project, _addition(project.source, one, given, lambda _: True, names_taken(project))
        )
    return project


def _addition(
    table: Table,
    file: OtherFile,
    given: ReadOptions,
    needed: Callable[[str], bool],
    taken: set[str] | None = None,
) -> AddedTable:
    own, like = ReadOptions(sheet=file.table, missing=given.missing), None if file.is_join else table
    try:
        other = _settled(lambda options: _read(file.path, options, given, needed, like), own, given)
    except Question as question:
        raise Question(f"In {quoted(file.path)}: {question.asks}", *_answers(question)) from None
    return asked_join(table, other, file.on, file.keys, taken or ()) if file.is_join else AddedTable(other)


def _settled(read: Callable[[ReadOptions], FileTable], own: ReadOptions, given: ReadOptions) -> FileTable:
    """The flags describe FILE, so they only settle what another file leaves open."""
    # Only a file that is not Unicode leaves its encoding open.
    encoded = own if "utf" in (given.encoding or "utf").lower() else replace(own, encoding=given.encoding)
    try:
        other = read(own)
    except Question as question:
        marks = {name: getattr(given, name) for name in ("quote", "decimal", "date_order")}
        settled = encoded if isinstance(question, WhichEncoding) else replace(own, **marks)
        if settled == own:
            raise
        return _settled(read, settled, given)
    return _settled(read, encoded, given) if other.reading.doubtful_words and encoded != own else other


def _answers(question: Question) -> Iterator[Choice]:
    """Those that a flag can give for this file."""
    for choice in question.choices:
        if isinstance(question, WhichTable):
            yield replace(choice, flag=("--its-table", choice.label))
        elif choice.flag[0] not in ("--skip-rows", "--keep-rows", "--header-row", "--rescale"):
            yield choice


def _read(
    path: str, own: ReadOptions, given: ReadOptions, needed: Callable[[str], bool], like: Table | None = None
) -> FileTable:
    return read_table(
        path, replace(own, columns=given.columns), like=like, needed=needed, shared_options=True
    )
