"""The start of a script: from the original file to `data`, one row for each row of the table."""

import codecs
from collections.abc import Sequence
from dataclasses import dataclass

from ....errors import InputError, quoted
from ....table.reading.options import ONE_COLUMN, WHITESPACE
from ....table.reading.record import PASTED, WORKBOOKS, ColumnReading, Reading
from ....table.reading.values.tick_boxes import NO, YES
from ....table.table import Table
from ..programs import PythonScript, RScript, Script
from ..syntax import PYTHON, R, bracketed, call
from .cells import from_text, from_typed, is_bare_number, spelled
from .typed_files import read_typed
from .unpacking import file_in, unpack

_PANDAS_MISSING = {
    *("NA", "N/A", "n/a", "NaN", "nan", "-NaN", "-nan", "NULL", "null", "None", "<NA>"),
    *("#N/A", "#N/A N/A", "#NA", "1.#IND", "-1.#IND", "1.#QNAN", "-1.#QNAN"),
}
_NOT_ONLY_WORDS = {"t", "f", "true", "false", "inf", "-inf", "infinity", "nan", "na"}
_R_ENCODINGS = {"iso8859-1": "latin1", "mac-roman": "macintosh", "utf-8-sig": "UTF-8-BOM"}
_NO_SEPARATOR = "\x1f"
_R_MERGED = """
# A cell merged down a column is stored in its top row alone, but holds for the rows below.
fill_merged <- function(cells, column, tops, bottoms) {
  rows <- sequence(bottoms - tops + 1, tops)
  filled <- rows %in% which(rowSums(!is.na(cells)) > 0)
  cells[[column]][rows[filled]] <- cells[[column]][rep(tops, bottoms - tops + 1)[filled]]
  cells
}
"""
_PYTHON_MERGED = '''
def fill_merged(cells, column, tops, bottoms):
    """A cell merged down a column is stored in its top row alone, but holds for the rows below."""
    values, filled = cells[column].to_numpy(copy=True), (cells != "").any(axis=1).to_numpy()
    for top, bottom in zip(tops, bottoms):
        values[top:bottom][filled[top:bottom]] = values[top - 1]
    cells[column] = values
    return cells
'''


@dataclass(frozen=True)
class _Plan:
    """How to read a regular CSV file."""

    columns: list[ColumnReading]
    texts: list[ColumnReading]  # those to take as text and convert afterwards
    comma: bool  # as the decimal mark
    careful: bool  # only a blank is missing, since NA or None may be a level


def read_file(script: Script, table: Table, reading: Reading, wanted: Sequence[str]) -> None:
    if reading.file == PASTED:
        raise InputError(
            "A script needs a file to read, and these cells were pasted. Save them as a file, and load it on "
            "the Data page under “How it was read”, which keeps your models."
        )
    columns = [column for column in reading.columns if column.name in wanted]
    if whole := [column.name for column in columns if column.stored_as == "integer64"]:
        raise InputError(
            f"A script cannot read R's 64-bit integers, as in {quoted(whole[0])}. "
            "Save that column as numbers or text, and open the file again."
        )
    if isinstance(script, RScript):
        _refuse_unread(reading, columns)
    elif reading.needs_r:
        raise InputError(
            "Python's rdata package does not read all that this R file holds, such as a fitted model. "
            "Use the R script, or save the data frame as CSV and open that."
        )
    levels = {
        name: table.frame[name].cat.categories for name in table.columns if table.kind(name) == "categorical"
    }
    accents = any(not found.str.isascii().all() for found in levels.values())
    if isinstance(script, RScript):
        headings = "".join(column.heading for column in reading.columns)
        script.needs_unicode = accents or not headings.isascii() or _codec(reading) != "utf-8"
    quotes = bool(reading.quote) and (
        any(found.str.contains(str(reading.quote), regex=False).any() for found in levels.values())
        or any(str(reading.quote) in column.heading for column in reading.columns)
    )
    # R's own reader takes a quotation mark in the middle of a cell for the start of a quotation.
    by_readr = isinstance(script, RScript) and (quotes or reading.escape is not None)
    unpack(script, reading)
    if _is_regular(reading) and not by_readr:
        words = {
            c.name: list(levels[c.name]) for c in columns if _is_untouched(table, c) and c.name in levels
        }
        _read_regular(script, reading, columns, words, accents)
    elif reading.format == "text" or reading.format in WORKBOOKS:
        script.say("Read every cell as text, and take the table's rows and columns by their places.")
        script.let("cells", _grid(script, reading, by_readr))
        _take(script, reading, columns)
        for column in columns:
            as_stored = is_bare_number(column) and not column.missing and column.decimal != "comma"
            if isinstance(script, PythonScript) and reading.format in WORKBOOKS and not as_stored:
                name = script.name(column.name)
                script.assign(name, spelled(script, script.ref(name)))
            from_text(script, reading, column, accents)
    elif reading.format == "arff":
        script.let("cells", _arff(script, reading))
        _take_columns(script, columns)
        for column in columns:
            from_text(script, reading, column, accents)
    else:
        _take_columns(script, columns, read_typed(script, reading, reading.encoding and _iconv(reading)))
        for column in columns:
            from_typed(script, reading, column, accents)
    for name in (script.name(column.name) for column in columns if column.ticks):
        choose = "np.where" if isinstance(script, PythonScript) else "ifelse"
        script.assign(name, f'{choose}({script.known(name)}, "{YES}", "{NO}")', "categorical")


def _refuse_unread(reading: Reading, columns: list[ColumnReading]) -> None:
    # readODS gives a date as its cell shows it, which may be without the century or the time.
    dated = reading.format == "ods" and any(column.read_as == "date" for column in columns)
    if dated or reading.format == "xlsb":
        raise InputError(
            f"R's usual packages do not read {'the dates in ' * dated}.{reading.format} files. Save the "
            "sheet as .xlsx or CSV and open that, or use the Python script."
        )


def _is_untouched(table: Table, column: ColumnReading) -> bool:
    """Whether the table still shows the levels that the file has."""
    return not column.recoded and all(step.output != column.name for step in table.steps)


def _is_regular(reading: Reading) -> bool:
    """Names in the first row and data under them, as any program expects of a CSV file."""
    return (
        reading.format == "text"
        and reading.separator not in (WHITESPACE, ONE_COLUMN)
        and (reading.quote, reading.escape, reading.padded, reading.short_rows) == ('"', None, False, 0)
        and (reading.header_row, reading.first_row, reading.last_row) == (1, 2, reading.rows + 1)
        and all(column.name == column.heading for column in reading.columns)
        and all(column.reason == "empty" and column.name for column in reading.columns_left_out)
    )


def _read_regular(
    script: Script,
    reading: Reading,
    columns: list[ColumnReading],
    levels: dict[str, list[str]],
    accents: bool,
) -> None:
    comma = reading.separator != "," and any(column.decimal == "comma" for column in columns)
    marks = ("comma" if comma else "point", None)
    numbers = [c for c in columns if is_bare_number(c) and c.decimal in marks and set(c.missing) <= {"NA"}]
    words = [
        c
        for c in columns
        if c.name in levels and not (c.untidy or c.shortened) and _are_words(c, levels[c.name])
    ]
    texts = [column for column in columns if column not in numbers and column not in words]
    # Whether some other column's value could be taken for a missing one.
    usual = _PANDAS_MISSING if isinstance(script, PythonScript) else {"NA"}
    careful = any(
        c.read_as == "categorical" and (c.name not in levels or usual & set(levels[c.name])) for c in texts
    ) or any(usual & set(dict(c.recoded)) for c in texts)
    if careful:
        with_na = [column for column in columns if column.missing and column not in texts]
        numbers, texts = [c for c in numbers if c not in with_na], [*texts, *with_na]
    write = _pandas_csv if isinstance(script, PythonScript) else _r_csv
    script.let("data", write(script, reading, _Plan(columns, texts, comma, careful)))
    for column in columns:
        name, heading = script.name(column.name), script.syntax.text(column.name)
        script.holds[name] = "numeric" if column in numbers else "categorical"
        if name != column.name:
            script.let(
                script.ref(name), f"data[[{heading}]]" if isinstance(script, RScript) else f"data[{heading}]"
            )
    for column in texts:
        from_text(script, reading, column, accents)


def _are_words(column: ColumnReading, levels: list[str]) -> bool:
    """Whether R and pandas will leave these levels as text without being told."""
    return (
        set(column.missing) <= {"NA"}
        and not _PANDAS_MISSING.intersection(levels)
        and all(level[0].isalpha() and level.lower() not in _NOT_ONLY_WORDS for level in levels)
    )


def _r_csv(script: Script, reading: Reading, plan: _Plan) -> str:
    classes = (
        f'colClasses = setNames(rep("character", {len(plan.texts)}), {R.texts(c.name for c in plan.texts)})'
    )
    worded = any(column.read_as == "categorical" for column in plan.columns)
    return call(
        "read.csv",
        file_in(script, reading),
        "" if reading.separator == "," else f"sep = {R.text(str(reading.separator))}",
        'dec = ","' if plan.comma else "",
        _r_encoding(reading),
        f"nrows = {reading.rows}" if reading.rows_left_out else "",
        'na.strings = ""' if plan.careful else 'na.strings = c("", "NA")' if worded else "",
        classes if plan.texts else "",
        "check.names = FALSE" if any(script.name(c.name) != c.name for c in plan.columns) else "",
    )


def _pandas_csv(script: Script, reading: Reading, plan: _Plan) -> str:
    return call(
        "pd.read_csv",
        file_in(script, reading),
        "" if reading.separator == "," else f"sep={PYTHON.text(str(reading.separator))}",
        'decimal=","' if plan.comma else "",
        _python_encoding(reading),
        f"nrows={reading.rows}" if reading.rows_left_out else "",
        'keep_default_na=False, na_values=[""]' if plan.careful else "",
        bracketed("dtype={", (f"{PYTHON.text(c.name)}: str" for c in plan.texts), "}") if plan.texts else "",
    )


def _codec(reading: Reading) -> str:
    return codecs.lookup(reading.encoding or "utf-8").name


def _iconv(reading: Reading) -> str:
    return _R_ENCODINGS.get(_codec(reading), _codec(reading).upper().replace("-16-", "-16"))


def _r_encoding(reading: Reading) -> str:
    return "" if _codec(reading) == "utf-8" else f"fileEncoding = {R.text(_iconv(reading))}"


def _python_encoding(reading: Reading) -> str:
    return "" if _codec(reading) == "utf-8" else f"encoding={PYTHON.text(_codec(reading))}"


def _grid(script: Script, reading: Reading, by_readr: bool) -> str:
    """Row 1 and column 1 are the file's own, empty or not."""
    text, file = script.syntax.text, file_in(script, reading)
    width = max([c.position for c in reading.columns] + [c.position for c in reading.columns_left_out])
    separator, quote, spaces = (
        reading.separator or _NO_SEPARATOR,
        reading.quote or "",
        reading.separator == WHITESPACE,
    )
    if isinstance(script, PythonScript):
        if reading.format in WORKBOOKS:
            options = "header=None, dtype=object, keep_default_na=False"
            return call(
                "pd.read_excel", file, f"sheet_name={text(reading.inner_sheet)}", options, 'engine="calamine"'
            )
        return call(
            "pd.read_csv",
            file,
            r'sep=r"\s+"' if spaces else f"sep={text(separator)}",
            "" if quote == '"' else f"quotechar={text(quote)}" if quote else "quoting=3",
            f"escapechar={text(reading.escape)}" if reading.escape else "",
            _python_encoding(reading),
            f"names=range({width})",
            *("index_col=False", "dtype=str", "keep_default_na=False", "skip_blank_lines=False"),
            "skipinitialspace=True" if reading.padded else "",
        )
    if reading.format == "ods":
        return call(
            "readODS::read_ods",
            file,
            f"sheet = {text(reading.inner_sheet)}",
            f'range = "R1C1:R{reading.last_row}C{width}"',
            *("col_names = FALSE", "col_types = NA", '.name_repair = "minimal"'),
        )
    if reading.format in WORKBOOKS:
        return call(
            f"readxl::read_{reading.format}",
            file,
            f"sheet = {text(reading.inner_sheet)}",
            f"range = readxl::cell_limits(c(1, 1), c({reading.last_row}, {width}))",
            *("col_names = FALSE", 'col_types = "text"', '.name_repair = "minimal"'),
        )
    names = f'paste0("V", 1:{width})'
    if by_readr and not spaces:
        # The first edition is the one that takes rows of unequal length.
        found = call(
            "readr::read_delim",
            f"file({file})" if "\n" in reading.file else file,  # or readr takes the name for the data
            f"delim = {text(separator)}",
            f"quote = {text(quote)}",
            "escape_backslash = TRUE, escape_double = FALSE" if reading.escape else "",
            ""
            if _codec(reading) == "utf-8"
            else f"locale = readr::locale(encoding = {text(_iconv(reading))})",
            *(f"col_names = {names}", f'col_types = strrep("c", {width})', "na = character()"),
            *("skip_empty_rows = FALSE", "trim_ws = TRUE"),
        )
        return f"readr::with_edition(1, {found})"
    return call(
        "read.table",
        file,
        f"sep = {text('' if spaces else separator)}",
        f"quote = {text(quote)}",
        _r_encoding(reading),
        *(f"col.names = {names}", 'colClasses = "character"', "na.strings = character()", "fill = TRUE"),
        *("blank.lines.skip = FALSE", 'comment.char = ""'),
    )


def _arff(script: Script, reading: Reading) -> str:
    """The rows below @data, as text."""
    text, file, above = script.syntax.text, file_in(script, reading), int(reading.first_row or 1) - 1
    if isinstance(script, PythonScript):
        script.imports.add("import io")
        opened = file if reading.packing else f'open({file}, "rb")'
        script.let("lines", f"io.TextIOWrapper({opened}, {text(_codec(reading))}).readlines()[{above}:]")
        rows = 'io.StringIO("".join(line for line in lines if not line.lstrip().startswith("%")))'
        marks = (
            f"quotechar={text(str(reading.quote))}",
            f"escapechar={text(reading.escape)}" if reading.escape else "",
        )
        return call(
            "pd.read_csv",
            rows,
            "header=None, dtype=str, keep_default_na=False, skipinitialspace=True",
            *marks,
        )
    source = f"file({file}, encoding = {text(_iconv(reading))})"
    script.let(
        "lines",
        f'grep("^\\\\s*%", readLines({source}, warn = FALSE)[-(1:{above})], value = TRUE, invert = TRUE)',
    )
    quote = str(reading.quote)
    if reading.escape:
        script.let("lines", f"gsub({text(reading.escape + quote)}, {text(quote * 2)}, lines, fixed = TRUE)")
    options = "header = FALSE", 'colClasses = "character"', "na.strings = character()", "strip.white = TRUE"
    return call("read.csv", "text = lines", f"quote = {text(quote)}", *options)


def _take(script: Script, reading: Reading, columns: list[ColumnReading]) -> None:
    first, last = int(reading.first_row or 1), int(reading.last_row or 1)
    skipped = sorted(row for rows in reading.rows_left_out for row in rows.rows if first < row < last)
    more_blanks = last - first + 1 - len(skipped) > reading.rows
    if isinstance(script, PythonScript):
        script.add("cells.index += 1")
        _fill_merged(script, reading, columns)
        dropped = f".drop({PYTHON.vector(map(str, skipped))})" if skipped else ""
        script.let("cells", f"cells.loc[{first}:{last}]{dropped}")
        if more_blanks:
            script.keep('cells.fillna("").map(lambda cell: str(cell).strip() != "").any(axis=1)', "cells")
    else:
        _fill_merged(script, reading, columns)
        rows = f"setdiff({first}:{last}, {R.vector(map(str, skipped))})" if skipped else f"{first}:{last}"
        script.let("cells", f"cells[{rows}, , drop = FALSE]")
        if more_blanks:
            script.keep('Reduce("|", lapply(cells, grepl, pattern = "[^[:space:]]"))', "cells")
    _take_columns(script, columns)


def _fill_merged(script: Script, reading: Reading, columns: list[ColumnReading]) -> None:
    for place in (column.position for column in columns):
        merges = [(top, end) for at, top, end in reading.merged_cells if at == place]
        if merges := [(top, end) for top, end in merges if top < int(reading.last_row or 0)]:
            python = isinstance(script, PythonScript)
            script.define(_PYTHON_MERGED if python else _R_MERGED)
            tops, bottoms = (script.syntax.vector(map(str, rows)) for rows in zip(*merges, strict=True))
            script.let("cells", call("fill_merged", "cells", str(place - python), tops, bottoms))


def _take_columns(script: Script, columns: list[ColumnReading], by_name: bool = False) -> None:
    renamed = [f"{script.name(c.name)} is {quoted(c.name)}" for c in columns if script.name(c.name) != c.name]
    script.add(*script.syntax.comment("; ".join(renamed)))
    if isinstance(script, PythonScript):
        cells = (
            f"cells[{PYTHON.text(c.heading)}]" if by_name else f"cells.iloc[:, {c.position - 1}]"
            for c in columns
        )
        pairs = (f'"{script.name(c.name)}": {one}' for c, one in zip(columns, cells, strict=True))
        script.let("data", bracketed("pd.DataFrame({", pairs, "}).reset_index(drop=True)"))
    else:
        pairs = (
            f"{script.name(c.name)} = cells[[{R.text(c.heading) if by_name else c.position}]]"
            for c in columns
        )
        script.let("data", bracketed("as.data.frame(list(", pairs, "))"))
