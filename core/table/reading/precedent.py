"""What a column of new rows takes from the training file: missing codes, value labels and customs."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import pandas as pd

from ...arrays import Flags, Floats
from ..columns import as_numbers, is_number, kind_of, level_name
from .options import DateOrder, Decimal
from .record import ColumnReading, Reading
from .source import SourceColumn
from .values import levels
from .values.cells import Cells

T = TypeVar("T")

_WHOLE_NUMBER = re.compile(r"(-?\d{1,15})(?:[.,]0+)?")


@dataclass(frozen=True)
class FileConventions:
    """What the rest of a file says about cells that could be read either way."""

    decimal: Decimal | None = None
    date_order: DateOrder | None = None

    @classmethod
    def of(cls, reading: Reading) -> "FileConventions":
        # A workbook stores its numbers with a point, whatever its author's country writes.
        written = reading.columns if reading.format == "text" else ()
        return cls(
            reading.options.decimal or only(column.decimal for column in written),
            reading.options.date_order or only(column.date_order for column in reading.columns),
        )


def only(findings: Iterable[T | None]) -> T | None:
    """The one value that all the findings agree on, apart from None; or else None."""
    found = {finding for finding in findings if finding is not None}
    return found.pop() if len(found) == 1 else None


@dataclass(frozen=True)
class Precedent:
    """The same column in the file that a model was fitted to. In a project without data it has no rows."""

    column: pd.Series
    reading: ColumnReading
    conventions: FileConventions

    @classmethod
    def of(cls, name: str, column: pd.Series, earlier: Reading | None, new: Reading) -> "Precedent":
        record = (earlier.column(name) if earlier else None) or ColumnReading(name, 0, name, kind_of(column))
        if earlier is None:
            return cls(column, record, FileConventions())
        usual = FileConventions.of(earlier)
        decimal = (record.decimal if earlier.format == "text" else None) or usual.decimal
        if {earlier.separator, new.separator} == {",", ";"}:  # saved in another country
            decimal = None
        return cls(column, record, FileConventions(decimal, record.date_order or usual.date_order))

    @property
    def _missing_codes(self) -> list[str]:
        record = self.reading
        return [*set(record.missing).difference(record.invalid_values), *record.missing_words]

    def missing_numbers(self, values: Floats) -> Flags:
        found = np.isin(values, [float(code) for code in self._missing_codes if is_number(code)])
        for low, high in self.reading.missing_ranges:
            found |= (low <= values) & (values <= high)
        return found

    def missing_texts(self, cells: Cells) -> Flags:
        found = cells.among(self._missing_codes)
        if self.reading.missing_ranges:
            codes = pd.Series([_code(text) for text in cells.texts.to_pylist()], dtype="category")
            found |= self.missing_numbers(as_numbers(codes))
        return found

    def spellings(self, cells: Cells, present: Flags, are_codes: bool) -> dict[str, str]:
        """The training file's level for each text that is its code, or another spelling of it."""
        known, labels = self.column.cat.categories, self.reading.value_labels
        texts = cells.where(present) if labels else []
        coded = self._labels_of(texts)
        # A label may look like another value's code, as where 1 is "0" and 2 is "1".
        all_codes = len(coded) == len(texts) and not cells.among(known)[present].all()
        if labels and (are_codes or all_codes):
            found = coded
        else:
            found = {text: level for text, level in coded.items() if text not in known}
            found |= levels.as_known(cells, present, known)
        return {text: level for text, level in found.items() if text != level}

    def _labels_of(self, texts: list[str]) -> dict[str, str]:
        """Of those texts that are codes."""
        labels = dict(self.reading.value_labels)
        return {
            text: labels[code]
            for text in texts
            if (code := text if text in labels else _code(text)) in labels
        }

    def two_meanings(self, texts: list[str]) -> dict[str, str]:
        """Where every text is both a level and a code: the labels of those that differ as a code."""
        coded = self._labels_of(texts)
        if len(coded) < len(texts) or not pd.Index(texts).isin(self.column.cat.categories).all():
            return {}
        return {text: label for text, label in coded.items() if text != label}

    def relabelled(self, column: SourceColumn) -> SourceColumn:
        """A new column that has value labels of its own, by its codes if the training file had only those."""
        if not column.value_labels:
            return column
        known = self.column.cat.categories if kind_of(self.column) == "categorical" else pd.Index([])
        codes, labels = zip(*column.value_labels, strict=True)
        if self.reading.value_labels:  # a label that two codes share there carries its code
            names = [
                f"{label} ({code})" if f"{label} ({code})" in known else label
                for code, label in column.value_labels
            ]
        elif len(known) and (known.isin(labels).any() or not known.isin(codes).any()):
            return column
        else:
            names = list(codes)
        cells = column.cells.cat.rename_categories(dict(zip(labels, names, strict=True)))
        return replace(column, cells=cells, value_labels=tuple(zip(codes, names, strict=True)))


def _code(text: str) -> str:
    """1, 01 and 1.0 are one code."""
    whole = _WHOLE_NUMBER.fullmatch(text)
    return level_name(float(whole[1])) if whole else text
