"""R's .rds and .RData files. rdata parses them; only data frames are taken, and nothing in a file is run."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, BinaryIO
from zoneinfo import available_timezones

import numpy as np
import pandas as pd
import pyarrow as pa
from rdata.parser import CharFlags, RObject, RObjectType

from ....errors import InputError
from ...columns import as_categorical
from ..limits import check_memory, check_shape
from ..record import Clock, ColumnLeftOut, Reading
from ..source import Source, SourceColumn
from ..values.cells import tidy
from .encodings import USUAL
from .labelled import with_labels
from .r_parser import parsed
from .signatures import unreadable
from .stored_values import DAY, with_dates
from .tables import chosen_table

_NUMBERS = (RObjectType.INT, RObjectType.REAL)


def r_source(file: BinaryIO, reading: Reading) -> Source:
    try:
        with warnings.catch_warnings(action="ignore"):
            saved, is_plain = parsed(file.read())
    except (NotImplementedError, KeyError, RecursionError) as error:
        raise InputError(
            "It holds an object of a kind that cannot be read here. In R, save the data frame alone: "
            'saveRDS(as.data.frame(x), "x.rds").'
        ) from error
    except (ValueError, IndexError, AssertionError) as error:
        raise unreadable("R file", "It may be cut short, or hold an unusual object") from error
    objects = _Objects(reading.options.encoding or saved.extra.encoding or "utf-8")
    frame, reading = saved.object, replace(reading, needs_r=not is_plain)
    if not objects.is_frame(frame):
        frames = {name: one for name, one in objects.parts(frame) if name and objects.is_frame(one)}
        if not frames:
            raise InputError('It holds no data frame. In R, save one: saveRDS(as.data.frame(x), "x.rds").')
        reading = chosen_table(list(frames), reading)
        frame = frames[str(reading.sheet)]
    elif reading.options.sheet is not None:
        raise InputError("It holds one data frame, so it has no tables to choose from.")
    return _frame_source(frame, objects, reading)


class _Objects:
    def __init__(self, native: str) -> None:
        self._native = native  # the encoding of the R that saved the file

    def text(self, cell: RObject) -> str | None:
        if cell.value is None:
            return None
        marked = (
            "utf-8" if cell.info.gp & CharFlags.UTF8 else USUAL if cell.info.gp & CharFlags.LATIN1 else None
        )
        for encoding in (marked or self._native, "utf-8"):
            with suppress(UnicodeError, LookupError):
                return str(cell.value.decode(encoding))
        raise InputError("The text in this R file cannot be decoded. Choose its encoding.")

    def parts(self, whole: RObject | None) -> Iterator[tuple[str, RObject]]:
        """Of a list, or of a pairlist such as a workspace or an object's attributes."""
        if whole is not None and whole.info.type is RObjectType.VEC:
            names = self.words(whole, "names") or [""] * len(whole.value)
            yield from zip(names, whole.value, strict=True)
        while whole is not None and whole.info.type is RObjectType.LIST and whole.tag:
            symbol = whole.tag.referenced_object or whole.tag
            yield self.text(symbol.value) or "", whole.value[0]
            whole = whole.value[1]

    def attribute(self, of: RObject, name: str) -> RObject | None:
        return dict(self.parts(of.attributes)).get(name)

    def words(self, of: RObject, name: str) -> list[str]:
        found = self.attribute(of, name)
        is_text = found is not None and found.info.type is RObjectType.STR
        return [self.text(cell) or "" for cell in found.value] if found and is_text else []

    def is_frame(self, one: RObject) -> bool:
        return one.info.type is RObjectType.VEC and "data.frame" in self.words(one, "class")

    def values(self, vector: RObject) -> pd.Series:
        if vector.info.type is RObjectType.STR:
            return pd.Series([self.text(cell) for cell in vector.value], dtype=object)
        return pd.Series(np.ma.filled(vector.value.astype(float), np.nan))


def _frame_source(frame: RObject, objects: _Objects, reading: Reading) -> Source:
    rows = _row_count(objects.attribute(frame, "row.names"))
    check_shape(rows, len(frame.value))
    check_memory(rows, len(frame.value))
    columns, left_out = [], []
    for at, (name, vector) in enumerate(objects.parts(frame), 1):
        is_plain = vector.info.type in (*_NUMBERS, RObjectType.LGL, RObjectType.STR)
        if is_plain and len(vector.value) == rows:
            label = tidy(" ".join(objects.words(vector, "label")))
            column = SourceColumn(name, at, objects.values(vector), label=label)
            columns.append(_typed(column, vector, objects, reading))
        else:
            left_out.append(ColumnLeftOut("nested", name, at))
    return Source(columns, range(1, rows + 1), replace(reading, columns_left_out=tuple(left_out)))


def _row_count(names: RObject | None) -> int:
    """R stores the names 1 to n as NA and -n."""
    if names is None:
        return 0
    is_compact = np.ma.is_masked(names.value) and len(names.value) == 2
    return abs(int(names.value[1])) if is_compact else len(names.value)


def _typed(column: SourceColumn, vector: RObject, objects: _Objects, reading: Reading) -> SourceColumn:
    classes, cells = objects.words(vector, "class"), column.cells
    if "factor" in classes:
        levels = [tidy(level) or None for level in objects.words(vector, "levels")]
        places, names = pd.factorize(pd.Index([None, *levels], dtype=str))
        codes = places[cells.fillna(0).to_numpy(int)]
        found = pd.Series(pd.Categorical.from_codes(codes, names)).cat.remove_unused_categories()
        untidy = levels != objects.words(vector, "levels")
        return replace(column, cells=found, untidy=untidy)
    if vector.info.type is RObjectType.LGL and cells.notna().any():
        return replace(column, cells=as_categorical(cells.map({0: False, 1: True})))
    if "integer64" in classes:
        whole = np.asarray(vector.value).view(np.int64)
        texts = pa.array(whole, mask=whole == np.iinfo(np.int64).min).cast(pa.string())
        return replace(column, cells=pa.chunked_array([texts]), stored_as="integer64")
    if vector.info.type in _NUMBERS and {"Date", "POSIXct"} & set(classes):
        zone = next(
            (one for one in objects.words(vector, "tzone")[:1] if one in available_timezones()), "UTC"
        )
        return with_dates(column, Clock("1970-01-01", DAY if "Date" in classes else 1, zone))
    return with_labels(column, _labels(vector, objects), _missing_ranges(vector, objects), reading.options)


def _labels(vector: RObject, objects: _Objects) -> dict[Any, str]:
    """As haven keeps those of SPSS and Stata."""
    codes = objects.attribute(vector, "labels")
    if codes is None or codes.info.type not in (*_NUMBERS, RObjectType.STR):
        return {}
    pairs = zip(objects.values(codes), objects.words(codes, "names"), strict=False)
    return {code: label for code, label in pairs if pd.notna(code)}


def _missing_ranges(vector: RObject, objects: _Objects) -> list[dict[str, Any]]:
    codes, span = (objects.attribute(vector, name) for name in ("na_values", "na_range"))
    ranges = [{"lo": code, "hi": code} for code in objects.values(codes)] if codes else []
    return ranges + ([dict(zip(("lo", "hi"), objects.values(span), strict=True))] if span else [])
