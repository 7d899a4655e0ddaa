"""The question about words in a column of numbers or dates, and the ways to mend them."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....arrays import Ints
from ...columns import Kind
from ..layout.footer import FOOT_ROWS
from ..options import Decimal
from ..questions import MOST_OFFERED, Choice, skipping
from ..record import Reading
from ..vocabulary import CURRENCY, TIME_UNIT

NOUNS = {"numeric": "number", "date": "date"}


def kind_choices(reading: Reading, name: str, kind: Kind, count: int) -> tuple[Choice, Choice]:
    """Blank the stray cells, or give up on numbers."""
    return (
        Choice(
            "Treat that cell as missing" if count == 1 else f"Treat those {count:,} cells as missing",
            (f"--as-{NOUNS[kind]}", name),
            reading.options.with_column(name, read_as=kind),
        ),
        Choice(
            "Keep the column as categories",
            ("--as-text", name),
            reading.options.with_column(name, read_as="categorical"),
        ),
    )


def corrections(reading: Reading, name: str, texts: list[str], mark: Decimal | None) -> Iterator[Choice]:
    """Take the number out of the first text, and out of others with the same words around it."""
    alike = [text for text in texts if _shape(text) == _shape(texts[0])][:MOST_OFFERED]
    pairs = [(text, meant) for text in alike if (meant := _number_within(text, mark))]
    if pairs and pairs[0][0] == texts[0]:
        earlier = reading.options.column(name).corrections
        yield Choice(
            f"Read it as {pairs[0][1]}" + (", and others like it the same way" if len(pairs) > 1 else ""),
            tuple(word for pair in pairs for word in ("--correct", name, *pair)),
            reading.options.with_column(name, corrections=(*earlier, *pairs)),
        )


def _shape(text: str) -> str:
    return re.sub(r"\d+([.,]\d+)?| ", "", text)


def _number_within(text: str, mark: Decimal | None) -> str | None:
    if re.fullmatch(rf"({CURRENCY}) ?-|- ?({CURRENCY})", text):  # a spreadsheet's accounting format
        return "0"
    found = re.findall(r"-?\d+(?:[.,]\d+)?", text)
    if len(found) != 1 or re.search(r"[.,]\d{3}$" if mark == "comma" else r",\d{3}$", found[0]):
        return None
    meant = found[0].replace(*((".", ",") if mark == "comma" else (",", ".")))
    on_another_scale = re.search(rf"\d ?(%|{TIME_UNIT})$", text)  # 6 months among ages in years is not 6
    return None if meant == text or on_another_scale else str(meant)


def row_choices(reading: Reading, row_numbers: Ints | range, places: Ints) -> Iterator[Choice]:
    """For stray cells in rows that are no cases: names, a second header, a balance, a key below the table."""
    if reading.header_row is None:
        return
    numbers, first = np.asarray(row_numbers), int(places[0])
    if reading.header_row == 0 and first == 0:
        headed = replace(reading.options, header_row=int(numbers[0]))
        yield Choice("Take that row as the names", ("--header-row", str(numbers[0])), headed)
    elif first and len(numbers) - first <= FOOT_ROWS and numbers[first] - numbers[first - 1] > 1:
        below = skipping(numbers[first:], reading.options)
        is_last = first == len(numbers) - 1
        yield below if is_last else replace(below, label="Leave out that row and all below it")
    elif len(places) == 1 and first in (0, len(numbers) - 1):
        yield skipping(numbers[places], reading.options)
