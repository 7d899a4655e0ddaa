"""From a column's cells to its values, as the reader's record says."""

from ....table.columns import is_number
from ....table.reading.limits import LONGEST_CELL
from ....table.reading.record import WORKBOOKS, ColumnReading, Reading
from ....table.reading.values.cells import KEPT_OF_LONG_CELL, tidy
from ....table.reading.values.dates import SERIAL
from ..programs import PythonScript, Script
from ..syntax import R, call
from .typed_files import as_typed, counted_dates

_R_TIDY = r"""
# Without invisible characters or stray spaces.
tidy <- function(text) {{
  text <- gsub("[\u200b\ufeff\u00ad\u200e\u200f]", "", {})
  trimws(gsub("[\\h\\v]+", " ", text, perl = TRUE))
}}
"""
_PYTHON_TIDY = r'''
def tidy(text):
    """Without invisible characters or stray spaces, and with each accent composed one way."""
    text = text.str.normalize("NFC").str.replace("[\u200b\ufeff\u00ad\u200e\u200f]", "", regex=True)
    return text.str.split().str.join(" ")
'''
_R_SHORTENED = f"""
shortened <- function(text) {{
  short <- paste0(substr(text, 1, {KEPT_OF_LONG_CELL}), "... (", nchar(text), " characters)")
  ifelse(nchar(text) > {LONGEST_CELL}, short, text)
}}
"""
_PYTHON_SHORTENED = f"""
def shortened(text):
    short = text.str[:{KEPT_OF_LONG_CELL}] + text.str.len().map("... ({{:.0f}} characters)".format)
    return text.mask(text.str.len() > {LONGEST_CELL}, short)
"""
_R_AMOUNTS = r"""
# Numbers with thousands marks, a symbol, or brackets for a minus sign.
read_amounts <- function(text, symbol, decimal) {
  text <- gsub("[\u2212\u2013\u2014]", "-", text)
  if (nzchar(symbol)) text <- sub(symbol, "", text, fixed = TRUE)
  digits <- sub("^[^0-9.,]*([0-9.,' \u2019]*([eE][-+]?[0-9]+)?).*", "\\1", text)
  digits <- gsub(paste0("[^-+0-9eE", decimal, "]"), "", digits)
  ifelse(grepl("^[^0-9]*[-(]|-$|C[Rr]$", text), -1, 1) * as.numeric(chartr(",", ".", digits))
}
"""
_PYTHON_AMOUNTS = r'''
def read_amounts(text, symbol, decimal):
    """Numbers with thousands marks, a symbol, or brackets for a minus sign."""
    text = text.str.replace("[\u2212\u2013\u2014]", "-", regex=True).str.replace(symbol, "")
    digits = text.str.extract("([.,]?[0-9][0-9.,' \u2019]*(?:[eE][-+]?[0-9]+)?)")[0]
    digits = digits.str.replace(f"[^-+0-9eE{decimal}]", "", regex=True).str.replace(",", ".")
    return np.where(text.str.contains("^[^0-9]*[-(]|-$|C[Rr]$", na=False), -1, 1) * digits.astype(float)
'''


def changes_of(column: ColumnReading) -> dict[str, str]:
    """What each text is read as in the end: a correction may itself be merged with another spelling."""
    changes: dict[str, str] = {}
    for old, new in reversed(column.recoded):
        changes[tidy(old)] = changes.get(tidy(new), tidy(new))
    return dict(reversed(changes.items()))


def is_bare_number(column: ColumnReading) -> bool:
    """Whether every cell is a number as any program reads one, or a mark of a missing value."""
    return column.read_as == "numeric" and not (
        column.formatted or column.recoded or column.untidy or column.shortened
    )


def from_text(script: Script, reading: Reading, column: ColumnReading, accents: bool) -> None:
    """`accents` says that some text in the file is not ASCII."""
    name, python = script.name(column.name), isinstance(script, PythonScript)
    x, script.holds[name] = script.ref(name), "categorical"
    if column.untidy or (reading.padded and reading.format in ("text", "arff")):
        script.define(
            _PYTHON_TIDY if python else _R_TIDY.format("stringi::stri_trans_nfc(text)" if accents else "text")
        )
        script.assign(name, f"tidy({x})", "categorical")
    if column.shortened:
        script.define(_PYTHON_SHORTENED if python else _R_SHORTENED)
        script.assign(name, f"shortened({x})", "categorical")
    if changes := changes_of(column):
        script.assign(name, script.recoded(x, changes), "categorical")
    if python or column.missing or column.read_as == "categorical":  # R reads a blank as no number or date
        script.blank(name, script.among(name, ["", *column.missing]))
    if column.read_as == "numeric":
        script.assign(name, _numbers(script, reading, column, x))
    elif column.read_as == "date":
        stored = ["%Y-%m-%d %H:%M:%S" if python else SERIAL] if reading.format in WORKBOOKS else []
        script.parse_dates(name, name, list(dict.fromkeys([*column.date_formats, *stored])), column.calendar)


def _numbers(script: Script, reading: Reading, column: ColumnReading, x: str) -> str:
    python, comma = isinstance(script, PythonScript), column.decimal == "comma"
    if column.formatted:
        script.define(_PYTHON_AMOUNTS if python else _R_AMOUNTS)
        amounts = call("read_amounts", x, script.syntax.text(column.symbol), '","' if comma else '"."')
        if not comma or reading.format not in WORKBOOKS:
            return amounts
        # A sheet's own numbers come as text with a decimal point, beside the text with commas.
        stored = '"^-?[0-9]+[.](?:[0-9]{1,2}|[0-9]{4,})$|^-?0[.]"'
        if python:
            return f'{amounts}.mask({x}.str.contains({stored}), pd.to_numeric({x}, "coerce"))'
        return f"ifelse(grepl({stored}, {x}, perl = TRUE), suppressWarnings(as.numeric({x})), {amounts})"
    if python:
        return f'{x}.str.replace(",", ".").astype(float)' if comma else f"{x}.astype(float)"
    return f'as.numeric(chartr(",", ".", {x}))' if comma else f"as.numeric({x})"


def from_typed(script: Script, reading: Reading, column: ColumnReading, accents: bool) -> None:
    """A column of a file that gives each its own type, though a number may still be held as text."""
    name, python = script.name(column.name), isinstance(script, PythonScript)
    x = script.ref(name)
    numbers = f'pd.to_numeric({x}, errors="coerce")' if python else f"as.numeric({x})"
    if column.stored_as == "single":
        script.assign(name, as_typed(script, numbers))
    if column.clock and column.read_as == "date":
        if codes := [code for code in column.missing if code not in column.invalid_values]:
            script.holds[name] = "numeric"
            script.blank(name, script.among(name, codes))
        script.assign(name, counted_dates(script, x, column.clock), "date")
    elif column.value_labels:
        script.assign(name, _labels(script, column, x, numbers), "categorical")
        if column.recoded:
            script.assign(name, script.recoded(x, changes_of(column)), "categorical")
        if named := set(column.missing) & {level for _, level in column.value_labels}:
            script.blank(name, script.among(name, sorted(named)))
    elif is_bare_number(column) and column.decimal != "comma":
        script.assign(name, numbers)
        if script.literals(name, column.missing):
            script.blank(name, script.among(name, column.missing))
    elif column.read_as == "date" and not column.date_formats:
        dates = f"pd.to_datetime({x}).dt.tz_localize(None)"
        script.assign(name, dates if python else f'as.POSIXct(format({x}, "%F %T"), "UTC", "%F %T")', "date")
    else:
        script.assign(name, spelled(script, x), "categorical")
        from_text(script, reading, column, accents)


def spelled(script: Script, x: str) -> str:
    """Cells of any type as the text that Logit Lab gives them."""
    if isinstance(script, PythonScript):
        script.define(
            "def as_text(cell):\n"
            "    if isinstance(cell, bool):\n"
            "        return str(cell).upper()\n"
            '    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)'
        )
        return f'{x}.astype(object).map(as_text, na_action="ignore")'
    script.define("options(scipen = 99)  # 100000 as text is not 1e+05")
    return f"as.character({x})"


def _labels(script: Script, column: ColumnReading, x: str, numbers: str) -> str:
    codes, levels = zip(*column.value_labels, strict=True)
    numeric = all(map(is_number, codes))
    keys = [f"{float(code):.17g}" if numeric else script.syntax.text(code) for code in codes]
    source = numbers if numeric else x
    if isinstance(script, PythonScript):
        return f"{source}.map({script.mapping(zip(keys, levels, strict=True))})"
    return f"{R.texts(levels)}[match({source}, {R.vector(keys)})]"
