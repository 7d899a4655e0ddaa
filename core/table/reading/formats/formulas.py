"""Formulas in an xlsx sheet whose values were never worked out, as when a program wrote the file."""

import re
import zipfile
from collections import Counter
from typing import BinaryIO
from xml.etree import ElementTree

from .cell_formats import column_number, sheet_part

# A formula of text (t="str") may rightly give an empty value.
_FORMULA = re.compile(
    rb'<(?:\w+:)?c r="([A-Z]{1,3})\d+"([^>/]*)><(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*</(?:\w+:)?f>)'
    rb"(?:<(?:\w+:)?v>([^<]*))?"
)
_FORMULA_END = re.compile(rb"f>|<f ")
_BLOCK = 1 << 22


def uncomputed_formulas(file: BinaryIO, sheet: str) -> tuple[tuple[int, int], ...]:
    """(column from 1, count). XlsxWriter gives every formula the value 0, and asks Excel to work them out."""
    blank: Counter[bytes] = Counter()
    zero: Counter[bytes] = Counter()
    has_values = False
    try:
        with zipfile.ZipFile(file) as archive, archive.open(sheet_part(archive, sheet)) as xml:
            to_compute = b"fullCalcOnLoad" in archive.read("xl/workbook.xml")
            rest = b""
            while block := xml.read(_BLOCK):
                whole, _, rest = (rest + block).rpartition(b"row>")
                for letters, attributes, value in (
                    _FORMULA.findall(whole) if _FORMULA_END.search(whole) else ()
                ):
                    blank[letters] += not value and b't="str"' not in attributes
                    zero[letters] += value == b"0"
                    has_values = has_values or value not in (b"", b"0")
    except (KeyError, ElementTree.ParseError):  # the values can be read without
        return ()
    counts = blank + zero if to_compute and not has_values else +blank
    return tuple(sorted((column_number(letters), count) for letters, count in counts.items()))
