"""SPSS, Stata and SAS files, with their labels and their own codes for a missing value."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyreadstat

from ...errors import InputError
from ...jobs import checkpoint
from ..columns import as_categorical, level_name, standard_column
from .cells import tidy
from .formats import unreadable
from .limits import check_memory, check_shape
from .record import Reading
from .source import Source, SourceColumn

_READERS: dict[str, tuple[str, Any]] = {
    "sav": ("SPSS file", pyreadstat.read_sav),
    "dta": ("Stata file", pyreadstat.read_dta),
    "sas7bdat": ("SAS file", pyreadstat.read_sas7bdat),
    "xpt": ("SAS transport file", pyreadstat.read_xport),
}
_XPORT_RECORD = 80


def labelled_source(file: BinaryIO, reading: Reading) -> Source:
    frame, meta = _load(file, reading)
    columns = []
    for at, name in enumerate(frame.columns):
        checkpoint()
        labels = meta.variable_value_labels.get(name, {})
        column = SourceColumn(
            name, at + 1, frame[name], label=tidy(meta.column_names_to_labels.get(name) or "")
        )
        if reading.options.user_missing and (ranges := meta.missing_ranges.get(name)):
            column = _without_user_missing(column, ranges, labels)
        as_codes = not reading.options.value_labels or reading.options.column(name).read_as == "numeric"
        column = _finished(column, {} if as_codes else labels)
        columns.append(
            replace(column, written=partial(_written, column, frame[name])) if column.missing else column
        )
    return Source(columns, range(1, len(frame) + 1), replace(reading, encoding=reading.options.encoding))


class _Cancellable:
    """A file that stops giving bytes when the job is cancelled, since pyreadstat has no other way to stop."""

    def __init__(self, file: BinaryIO) -> None:
        self._file, self.seek, self.tell = file, file.seek, file.tell

    def read(self, size: int = -1) -> bytes:
        checkpoint()
        return self._file.read(size)


def _load(file: BinaryIO, reading: Reading) -> tuple[pd.DataFrame, Any]:
    what, read = _READERS[reading.format]
    if reading.format == "xpt" and file.seek(0, 2) % _XPORT_RECORD:
        raise unreadable(what)
    codec = reading.options.encoding
    # iconv's names for Python's utf_8, latin_1 and mac_roman
    encoding = codec and codec.replace("latin_", "latin").replace("mac_roman", "macintosh").replace("_", "-")
    try:
        file.seek(0)
        _, meta = read(file, metadataonly=True, encoding=encoding)
        check_shape(meta.number_rows or 0, meta.number_columns)
        check_memory(meta.number_rows or 0, meta.number_columns)
        file.seek(0)
        extra = {"user_missing": True} if reading.format == "sav" else {}
        frame, meta = read(_Cancellable(file), encoding=encoding, **extra)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError, OverflowError) as error:
        checkpoint()  # the library reports a cancelled read as a failed one
        if isinstance(error, UnicodeError) or "encoding" in str(error) or "character set" in str(error):
            raise InputError(f"The text in this {what} cannot be decoded. Choose its encoding.") from error
        raise unreadable(what) from error
    return frame, meta


def _without_user_missing(
    column: SourceColumn, ranges: Sequence[Mapping[str, Any]], labels: Mapping[Any, str]
) -> SourceColumn:
    words = [codes["lo"] for codes in ranges if isinstance(codes["lo"], str)]
    spans = tuple((codes["lo"], codes["hi"]) for codes in ranges if isinstance(codes["lo"], float | int))

    def declared(cells: pd.Series) -> pd.Series:
        found = cells.isin(words)
        for low, high in spans if pd.api.types.is_numeric_dtype(cells) else ():
            found |= cells.between(low, high)
        return found

    cells, codes = column.cells, pd.Series(list(labels))
    blanked = declared(cells)
    return replace(
        column,
        cells=cells.mask(blanked) if blanked.any() else cells,
        missing=tuple(map(level_name, sorted(cells[blanked].unique()))),
        missing_ranges=spans,
        missing_words=tuple(map(tidy, [*words, *(labels[code] for code in codes[declared(codes)])])),
    )


def _written(column: SourceColumn, stored: pd.Series) -> pd.Series:
    """The labels of a labelled column, and the codes that were read as missing."""
    codes = as_categorical(stored).astype(str)
    return column.cells.astype(str).fillna(codes) if column.value_labels else codes


def _finished(column: SourceColumn, labels: Mapping[Any, str]) -> SourceColumn:
    cells = column.cells
    codes = sorted(code for code in cells.dropna().unique() if code != "") if labels else []
    labelled = sum(code in labels for code in codes)
    if labelled > len(codes) / 2:
        names = [tidy(labels.get(code, "")) or level_name(code) for code in codes]
        uses = Counter(names)
        names = [
            f"{name} ({level_name(code)})" if uses[name] > 1 else name
            for code, name in zip(codes, names, strict=True)
        ]
        levels = pd.Categorical.from_codes(pd.Index(codes).get_indexer(cells), pd.Index(names, dtype=str))
        pairs = tuple(zip(map(level_name, codes), names, strict=True))
        return replace(column, cells=pd.Series(levels), value_labels=pairs)
    column = replace(column, caveats=("partly_labelled",) if labelled else ())
    if pd.api.types.infer_dtype(cells) == "string":
        return replace(
            column, cells=pa.chunked_array([pa.array(cells.astype(object), pa.string(), from_pandas=True)])
        )
    return replace(column, cells=standard_column(cells))
