"""What kind of file this is, going by its first bytes: an extension is often wrong."""

import re
import zipfile
from typing import BinaryIO

from ...errors import InputError
from .limits import check_size
from .record import Format

_READABLE: dict[Format, bytes] = {
    "parquet": rb"PAR1[\x00-\x1f]",
    "xls": rb"\xd0\xcf\x11\xe0",
    "sav": rb"\$FL[23]",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sas7bdat": rb"\x00{12}\xc2\xea\x81\x60",
    "xpt": rb"HEADER RECORD\*{7}LIB",
}
_WORKBOOK_PARTS: dict[Format, str] = {
    "xlsx": "xl/workbook.xml",
    "xlsb": "xl/workbook.bin",
    "ods": "content.xml",
}
_UNREADABLE = {
    "a PDF document": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a compressed file or one of R's own": rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|RD[XA]\d\n",
    "a database": rb"SQLite format 3",
    "a Word document": rb"\{\\rtf",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)",
    "JSON": rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:',
}


def format_of(file: BinaryIO) -> Format:
    start = file.read(512)
    file.seek(0)
    if start.startswith(b"PK\x03\x04"):
        return _zipped_format(file)
    for what, signature in _UNREADABLE.items():
        if re.match(signature, start):
            raise wrong_kind(what)
    return next((name for name, signature in _READABLE.items() if re.match(signature, start)), "text")


def _zipped_format(file: BinaryIO) -> Format:
    try:
        with zipfile.ZipFile(file) as archive:
            parts = {part.filename: part.file_size for part in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise damaged("workbook") from error
    file.seek(0)
    for name, part in _WORKBOOK_PARTS.items():
        if part in parts:
            check_size(sum(parts.values()), " once unpacked")
            return name
    raise wrong_kind("a Word document" if "word/document.xml" in parts else "a zip archive")


def wrong_kind(what: str) -> InputError:
    return InputError(
        f"This is {what}, not a table that can be read. "
        "Open the data as CSV or other text, Excel, SPSS, Stata, SAS or Parquet."
    )


def damaged(what: str) -> InputError:
    return InputError(f"This {what} is cut short or damaged. Save or download it again.")
