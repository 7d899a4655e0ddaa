"""SPSS, Stata and SAS files, with their labels and their own codes for a missing value."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, BinaryIO

import pandas as pd
import pyarrow as pa
import pyreadstat

from ....errors import InputError
from ...columns import as_categorical, is_number, level_name, standard_column
from ..limits import check_memory, check_shape
from ..options import ReadOptions
from ..record import Clock, Reading
from ..source import Source, SourceColumn
from ..values.cells import tidy
from .encodings import USUAL, telling_words
from .signatures import unreadable
from .stored_values import as_typed, clock_of, with_dates

_READERS: dict[str, tuple[str, Any]] = {
    "sav": ("SPSS file", pyreadstat.read_sav),
    "dta": ("Stata file", pyreadstat.read_dta),
    "sas7bdat": ("SAS file", pyreadstat.read_sas7bdat),
    "xpt": ("SAS transport file", pyreadstat.read_xport),
    "por": ("SPSS portable file", pyreadstat.read_por),
}
_XPORT_RECORD = 80


def labelled_source(file: BinaryIO, reading: Reading) -> Source:
    frame, meta = _load(file, reading)
    columns = []
    for at, name in enumerate(frame.columns):
        column = SourceColumn(
            name, at + 1, frame[name], label=tidy(meta.column_names_to_labels.get(name) or "")
        )
        if meta.readstat_variable_types[name] == "float":
            column = replace(
                column, cells=pd.Series(as_typed(frame[name].to_numpy(float))), stored_as="single"
            )
        labels, ranges = meta.variable_value_labels.get(name, {}), meta.missing_ranges.get(name, ())
        is_text = meta.readstat_variable_types[name] == "string"
        clock = None if is_text else clock_of(reading.format, meta.original_variable_types[name])
        columns.append(with_labels(column, labels, ranges, reading.options, clock))
    doubtful = _doubtful_words(file, frame, meta) if not reading.options.encoding else ""
    reading = replace(reading, encoding=reading.options.encoding, doubtful_words=doubtful)
    return Source(columns, range(1, len(frame) + 1), reading)


def with_labels(
    column: SourceColumn,
    labels: Mapping[Any, str],
    missing_ranges: Sequence[Mapping[str, Any]],
    options: ReadOptions,
    clock: Clock | None = None,
) -> SourceColumn:
    """A column of codes as its levels, numbers or dates, without the codes that mean missing."""
    stored = column.cells
    ranges = [*(missing_ranges if options.user_missing else ())]
    said = {float(code) if is_number(code) else code for code in options.missing} | {*options.missing}
    ranges += ({"lo": code, "hi": code} for code in labels if code in said)
    if ranges:
        column = _without_user_missing(column, ranges, labels)
    read_as = options.column(column.heading).read_as
    if clock and read_as != "numeric":
        return with_dates(column, clock)
    column = _finished(column, {} if not options.value_labels or read_as == "numeric" else labels)
    return replace(column, written=partial(_written, column, stored)) if column.missing else column


def _doubtful_words(file: BinaryIO, frame: pd.DataFrame, meta: Any) -> str:
    """Until version 14, Stata saved text in the computer's own encoding and did not say which."""
    file.seek(0)
    if not re.match(rb"[\x68-\x73][\x01\x02]\x01|<stata_dta><header><release>117", file.read(32)):
        return ""
    texts = [*frame.columns, *filter(None, meta.column_labels)]
    texts += (label for labels in meta.variable_value_labels.values() for label in labels.values())
    for name, kind in meta.readstat_variable_types.items():
        texts += frame[name].dropna().unique().tolist() if kind == "string" else ()
    words = telling_words("\n".join(texts).encode(USUAL, "replace"))
    return ", ".join(word.decode(USUAL)[:20] for word in words)


def _load(file: BinaryIO, reading: Reading) -> tuple[pd.DataFrame, Any]:
    what, read = _READERS[reading.format]
    if reading.format == "xpt" and file.seek(0, 2) % _XPORT_RECORD:
        raise unreadable(what)
    codec = reading.options.encoding
    # iconv's names for Python's utf_8, latin_1 and mac_roman
    encoding = codec and codec.replace("latin_", "latin").replace("mac_roman", "macintosh").replace("_", "-")
    chosen = {} if reading.format == "por" else {"encoding": encoding}
    try:
        file.seek(0)
        _, meta = read(file, metadataonly=True, **chosen)
        check_shape(meta.number_rows or 0, meta.number_columns)
        check_memory(meta.number_rows or 0, meta.number_columns)
        file.seek(0)
        extra = {"user_missing": True} if reading.format == "sav" else {}
        frame, meta = read(file, disable_datetime_conversion=True, **chosen, **extra)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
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
