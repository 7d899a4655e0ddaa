"""Compressed files and zip archives, unpacked in memory and never past the limit on size."""

import bz2
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, BinaryIO

from ....errors import InputError, quoted
from ....jobs import checkpoint
from ..limits import check_unpacked
from ..options import ReadOptions
from ..questions import Question
from ..record import Packing, Reading
from .signatures import packing_of, unreadable
from .tables import WhichTable, table_named

_STREAMS: dict[Packing, Callable[[BinaryIO], Any]] = {"gzip": gzip.open, "bzip2": bz2.open, "xz": lzma.open}
_BLOCK = 1 << 22
_HIDDEN = re.compile(r"(^|/)(__MACOSX/|\.[^./]|~\$|Thumbs\.db$|desktop\.ini$)|/$")
_NO_TABLE = re.compile(
    r"(?i)(^|/)(readme|licen[cs]e|index$)[^/]*$"
    r"|\.(pdf|docx?|rtf|pptx?|html?|xml|md|names|png|jpe?g|gif|svg|r|rmd|py|ipynb|do|sps|sas|log)$"
)


@dataclass(frozen=True)
class Unpacked:
    """The file that holds the cells. In an archive, the sheet 2023 of visits.xlsx is visits.xlsx/2023."""

    file: BinaryIO
    options: ReadOptions  # for that file
    packing: Packing | None = None
    member: str | None = None
    members: tuple[str, ...] = ()

    def path(self, sheet: str) -> str:
        return f"{self.member}/{sheet}" if len(self.members) > 1 else sheet

    def tables(self, sheets: Sequence[str]) -> tuple[str, ...]:
        """All that can be chosen, given the sheets of this file."""
        if len(self.members) < 2:
            return tuple(sheets)
        own = [*map(self.path, sheets)] or [str(self.member)]
        return tuple(name for other in self.members for name in (own if other == self.member else [other]))

    def _outer(self, options: ReadOptions) -> ReadOptions:
        if len(self.members) < 2:
            return options
        return replace(options, sheet=self.member if options.sheet is None else self.path(options.sheet))

    def recorded(self, reading: Reading) -> Reading:
        """The reading of this file, as that of the one that it came in."""
        whole = self.member if len(self.members) > 1 else None
        return replace(
            reading,
            # R compresses its own files, and whatever reads them knows.
            packing=None if reading.format in ("rds", "rdata") and self.packing != "zip" else self.packing,
            member=self.member,
            options=self._outer(reading.options),
            sheet=whole if reading.sheet is None else self.path(reading.sheet),
            sheets=self.tables(reading.sheets),
        )

    @contextmanager
    def asking(self) -> Iterator[None]:
        """So that an answer about this file still names it."""
        try:
            yield
        except WhichTable as which:
            raise WhichTable([*map(self.path, which.names)], self.options) from None
        except Question as question:
            choices = (replace(one, options=self._outer(one.options)) for one in question.choices)
            raise type(question)(question.asks, *choices) from None


def unpacked(file: BinaryIO, options: ReadOptions, most: int | None = None) -> Unpacked:
    """Any other file is given back as it is. `most` is for a look at the first bytes."""
    packing = packing_of(file)
    if packing is None:
        return Unpacked(file, options)
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    try:
        if packing != "zip":
            return Unpacked(_contents(_STREAMS[packing](file), size, most), options, packing)
        with zipfile.ZipFile(file) as archive:
            members = _members(archive)
            member, sheet = _chosen(members, options)
            inner = _contents(_entry(archive, member), size, most)
        if most is None and (within := packing_of(inner)) and within != "zip":  # as an .rds file is
            inner = _contents(_STREAMS[within](inner), size, most)
        return Unpacked(inner, replace(options, sheet=sheet), packing, member, members)
    except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, UnicodeError) as error:
        raise unreadable("compressed file") from error


def members_of(file: BinaryIO) -> tuple[str, ...]:
    """The tables in an archive, and none for any other file."""
    if packing_of(file) != "zip":
        return ()
    with zipfile.ZipFile(file) as archive:
        return _members(archive)


def _members(archive: zipfile.ZipFile) -> tuple[str, ...]:
    filled = (entry.filename for entry in archive.infolist() if entry.file_size)
    names = tuple(dict.fromkeys(name for name in filled if not _HIDDEN.search(name)))
    if not names:
        raise InputError("This zip archive is empty.")
    return tuple(name for name in names if not _NO_TABLE.search(name)) or names


def _chosen(members: tuple[str, ...], options: ReadOptions) -> tuple[str, str | None]:
    """The file, and the sheet of it."""
    wanted = options.sheet
    for member in members:
        if wanted and f"{wanted}/".startswith(f"{member}/"):
            return member, wanted[len(member) + 1 :] or None
    if len(members) == 1:
        return members[0], wanted
    if wanted is None:
        raise WhichTable(members, options)
    return table_named(wanted, members), None


def _entry(archive: zipfile.ZipFile, name: str) -> Any:
    entry = archive.getinfo(name)
    if entry.flag_bits & 1:
        raise InputError("This zip archive is protected by a password. Unpack it, and open the table itself.")
    # Python unpacks the other kinds without a limit.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError(f"{quoted(name)} is compressed in an unusual way. Unpack it, and open it itself.")
    check_unpacked(entry.file_size, entry.compress_size)
    return archive.open(entry)


def _contents(stream: BinaryIO, packed: int, most: int | None) -> BinaryIO:
    contents = io.BytesIO()
    with stream:
        while (most is None or contents.tell() < most) and (block := stream.read(most or _BLOCK)):
            checkpoint()
            contents.write(block)
            check_unpacked(contents.tell(), packed)
    contents.seek(0)
    return contents
