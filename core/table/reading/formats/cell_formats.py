"""How an xlsx sheet shows its numbers, where that changes what they say: 0.12 as 12%, 2101 as 02101.

calamine gives values alone, and openpyxl would read the whole sheet again at a tenth of the speed.
"""

import posixpath
import re
import zipfile
from collections import Counter, defaultdict
from typing import BinaryIO
from xml.etree import ElementTree

from ...columns import level_name

PERCENT = "%"

_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')
_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})\d+"([^>/]*)>')
_STYLE = re.compile(rb' s="(\d+)"')
_NO_NUMBER = re.compile(rb' t="[^n]')
_DATE_1904_RECORD = b"\x22\0\2\0\1\0\x0e\0\2\0"  # with the start of the record that follows it
_SAMPLE_BYTES = 1 << 20
_MOST_PART_BYTES = 1 << 24


def column_formats(file: BinaryIO, sheet: str) -> dict[int, str]:
    """By column from 1: `PERCENT` or zeros such as "00000", where most of its first numbers have that."""
    try:
        with zipfile.ZipFile(file) as archive:
            if not any(styles := _styles(_part(archive, "xl/styles.xml"))):
                return {}
            with archive.open(sheet_part(archive, sheet)) as xml:
                cells = _CELL.findall(xml.read(_SAMPLE_BYTES))
    except (KeyError, ElementTree.ParseError):  # the values can be read without
        return {}
    tally: dict[bytes, Counter[str]] = defaultdict(Counter)
    for letters, attributes in cells:
        if not _NO_NUMBER.search(attributes):
            at = int(style[1]) if (style := _STYLE.search(attributes)) else 0
            tally[letters][styles[at] if at < len(styles) else ""] += 1
    commonest = {column_number(letters): counts.most_common(1)[0][0] for letters, counts in tally.items()}
    return {column: shown for column, shown in commonest.items() if shown}


def counts_from_1904(file: BinaryIO, kind: str) -> bool:
    """calamine allows for it in cells shown as dates, but not in bare day numbers."""
    if kind == "xls":
        file.seek(0)
        return _DATE_1904_RECORD in file.read()
    if kind != "xlsx":
        return False
    with zipfile.ZipFile(file) as archive:
        books = (archive.read(part) for part in archive.namelist() if part.lower().endswith("workbook.xml"))
        return any(re.search(rb"""date1904=["'](1|true)""", book) for book in books)


def column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def as_shown(stored: str, shown: str) -> str:
    """A number cell's text under its column's format, with all its digits."""
    if shown == PERCENT:
        return level_name(float(f"{float(stored) * 100:.15g}")) + PERCENT
    return stored.zfill(len(shown)) if stored.isdecimal() else stored


def _part(archive: zipfile.ZipFile, name: str) -> ElementTree.Element:
    with archive.open(name) as xml:
        return ElementTree.fromstring(xml.read(_MOST_PART_BYTES))


def _styles(styles: ElementTree.Element) -> list[str]:
    own = {
        one.get("numFmtId", ""): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    codes = (
        {**_BUILT_IN, **own}.get(one.get("numFmtId", ""), "") for one in styles.iterfind("{*}cellXfs/{*}xf")
    )
    return [
        PERCENT if PERCENT in _LITERAL.sub("", code) else code if re.fullmatch("00+", code) else ""
        for code in codes
    ]


def sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    links = {
        one.get("name"): link
        for one in _part(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
        for key, link in one.items()
        if key.endswith("}id")
    }
    targets = {one.get("Id"): one.get("Target", "") for one in _part(archive, "xl/_rels/workbook.xml.rels")}
    return posixpath.join("xl", targets[links[sheet]]).lstrip("/")
