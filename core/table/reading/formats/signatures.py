"""What kind of file this is, going by its first bytes: an extension is often wrong."""

import re
import zipfile
from typing import BinaryIO

from ....errors import InputError
from ..limits import check_size
from ..record import Format, Packing

_READABLE: dict[Format, bytes] = {
    "parquet": rb"PAR1[\x00-\x1f]",
    "sqlite": rb"SQLite format 3\0",
    "xls": rb"\xd0\xcf\x11\xe0",
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xpt": rb"HEADER RECORD\*{7}LIB",
    "por": rb"(?s:.{0,200})ASCII SPSS PORT FILE",
    "rds": rb"[XB]\n(\0\0\0[\x02\x03]|[\x02\x03]\0\0\0)|A\r?\n[23](\r?\n\d{6}){2}",
    "rdata": rb"RD[XAB][23]\r?\n[XAB]",
    "json": rb'(\xef\xbb\xbf)?((```|//)[^\n]*)?\s*(\[\s*)?\{\s*"[^"]*"\s*:'
    rb'|\xff\xfe(\s\0)*(\[\0(\s\0)*)?\{\0(\s\0)*"\0',
    "arff": rb"(?i)(\xef\xbb\xbf)?(\s*+%[^\r\n]*+)*+\s*@relation\s",
}
_WORKBOOK_PARTS: dict[Format, str] = {
    "xlsx": "xl/workbook.xml",
    "xlsb": "xl/workbook.bin",
    "ods": "content.xml",
}
_STREAMS: dict[Packing, bytes] = {"gzip": rb"\x1f\x8b", "bzip2": rb"BZh\d1AY", "xz": rb"\xfd7zXZ"}
_ZIP = b"PK\x03\x04"
# Zip archives that are some program's own, by a file that they hold.
_OTHER_PROGRAMS = {
    "word/document.xml": "a Word document, not a table that can be read. Paste its table's cells instead",
    "ppt/presentation.xml": "a presentation, not a table that can be read. Paste its table's cells instead",
    "index/document.iwa": "a file of Numbers. Open it there, and choose File, Export To, then Excel or CSV",
    "internal.sqlite": "a JASP file. Open it in JASP, choose Export Data from the ☰ menu, and save as CSV",
    "analyses.json": "a JASP file. Open it in JASP, choose Export Data from the ☰ menu, and save as CSV",
    "xdata.json": "a jamovi file. Open it in jamovi, choose Export from the ☰ menu, and save as CSV or SPSS",
    "project.json": "a Logit Lab project. Open it on the Data page, in place of a table",
}
_READABLE_KINDS = (
    "Open the data as CSV or other text, Excel, SPSS, Stata, SAS, R, JSON, ARFF, SQLite or Parquet."
)
_UNREADABLE = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a 7z, RAR, tar or Zstandard archive": rb"7z\xbc\xaf|Rar!\x1a|(?s:.{257})ustar[ \0]|\x28\xb5\x2f\xfd",
    "a Word document": rb"\{\\rtf",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)",
}


def packing_of(file: BinaryIO) -> Packing | None:
    """A workbook is a zip archive too, but is read as it is."""
    start = _start(file)
    if start.startswith((_ZIP, b"PK\x05\x06")):
        return None if _workbook_format(file) else "zip"
    return next((name for name, signature in _STREAMS.items() if re.match(signature, start)), None)


def format_of(file: BinaryIO) -> Format:
    start = _start(file)
    if start.startswith(_ZIP) and (workbook := _workbook_format(file)):
        return workbook
    if packing_of(file):
        raise wrong_kind("an archive inside another")
    for what, signature in _UNREADABLE.items():
        if re.match(signature, start):
            raise wrong_kind(what)
    return next((name for name, signature in _READABLE.items() if re.match(signature, start)), "text")


def _start(file: BinaryIO) -> bytes:
    file.seek(0)
    start = file.read(1 << 16)  # an ARFF file may start with pages of comments
    file.seek(0)
    return start


def _workbook_format(file: BinaryIO) -> Format | None:
    try:
        with zipfile.ZipFile(file) as archive:
            parts = {part.filename.replace("\\", "/").lower(): part.file_size for part in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise unreadable("workbook or zip archive") from error
    file.seek(0)
    for name, part in _WORKBOOK_PARTS.items():
        if part in parts:
            check_size(sum(parts.values()), " once unpacked")
            return name
    for part, what in _OTHER_PROGRAMS.items():
        if part in parts:
            raise InputError(f"This is {what}.")
    return None


def wrong_kind(what: str) -> InputError:
    advice = "Unpack it, and open the table itself." if "archive" in what else _READABLE_KINDS
    return InputError(f"This is {what}, not a table that can be read. {advice}")


def unreadable(what: str, cause: str = "It may be cut short") -> InputError:
    """It never says that the file is at fault, since another program may well read it."""
    return InputError(
        f"This {what} could not be read to its end. {cause}: download it again, "
        "or open it where it was made and save it as CSV."
    )
