"""Reading a file whose columns come with names and types."""

from ....table.reading.record import Clock, Reading
from ..programs import PythonScript, Script
from ..syntax import call, number
from .databases import read_database
from .unpacking import file_in

_HAVEN = {"sav": "read_sav", "dta": "read_dta", "sas7bdat": "read_sas", "xpt": "read_xpt", "por": "read_por"}
_PYREADSTAT = _HAVEN | {"sas7bdat": "read_sas7bdat", "xpt": "read_xport"}
_R_UNLABELLED = 'lapply({}, function(x) if (inherits(x, "haven_labelled")) as.vector(unclass(x)) else x)'
_R_TYPED = """
# 5.7 in single precision is 5.69999981: take the shortest decimal that is stored the same.
as_typed <- function(x) {
  single <- function(x) readBin(writeBin(x, raw(), size = 4), "double", length(x), size = 4)
  parts <- which(x != round(x))
  stored <- x[parts]
  for (digits in 9:6) {
    typed <- as.numeric(sprintf("%.*g", digits, stored))
    x[parts] <- ifelse(single(typed) == stored, typed, x[parts])
  }
  x
}
"""
_PYTHON_TYPED = '''
def as_typed(x):
    """5.7 in single precision is 5.69999981: take the shortest decimal that is stored the same."""
    x = x.to_numpy(float)
    return np.where(x == x.round(), x, x.astype("float32").astype(str).astype(float))
'''
_R_COUNTED = """
# Times by the wall clock, whether they come as dates or as the file's own counts.
counted_dates <- function(x, origin, seconds, zone) {
  if (!inherits(x, c("Date", "POSIXt"))) x <- as.POSIXct(origin, "UTC") + as.numeric(x) * seconds
  as.POSIXct(format(as.POSIXct(x), "%F %T", tz = zone), "UTC", "%F %T")
}
"""
_PYTHON_COUNTED = '''
def counted_dates(x, origin, seconds, zone):
    """Times by the wall clock, from the file's own counts. One past the year 9999 is missing."""
    since = pd.to_numeric(x) * seconds + pd.Timestamp(origin).timestamp()
    since = (since.where(since.between(-62135510400, 253402300799)) * 1000).round()
    dates = pd.Series(since.fillna(0).to_numpy("int64").astype("datetime64[ms]"), x.index)
    return dates.where(since.notna()).dt.tz_localize("UTC").dt.tz_convert(zone).dt.tz_localize(None)
'''
_PYTHON_R_DATA = '''
def read_r(file, name=None):
    """A data frame's columns, with factors as text and dates as R's counts."""
    def as_text(codes, about):
        return np.append(None, about["levels"])[np.ma.filled(codes, 0)]

    with warnings.catch_warnings(action="ignore"):  # about the other classes
        saved = rdata.parser.parse_file(file)
        part = saved.object
        if part.tag:  # a workspace, whose other objects are passed over
            while (part.tag.referenced_object or part.tag).value.value != name.encode():
                part = part.value[1]
            saved, name = dataclasses.replace(saved, object=part.value[0]), None
        found = rdata.conversion.convert(saved, {"factor": as_text})
    columns = found[name] if name else found
    return {key: pd.Series(np.ma.ravel(x).tolist()) for key, x in columns.items() if hasattr(x, "shape")}
'''


def read_typed(script: Script, reading: Reading, encoding: str | None) -> bool:
    """Makes `cells`, and says whether its columns go by name rather than by place."""
    if reading.format in ("sqlite", "database"):
        return read_database(script, reading)
    write = _python if isinstance(script, PythonScript) else _r
    script.let("cells", write(script, reading, encoding and script.syntax.text(encoding)))  # type: ignore[arg-type]
    return reading.format in ("json", "jsonl") or (write is _python and reading.format in ("rds", "rdata"))


def _r(script: Script, reading: Reading, encoding: str | None) -> str:
    file, table = file_in(script, reading), script.syntax.text(reading.inner_sheet)
    part = f"[[{table}]]" if reading.inner_sheet else ""
    match reading.format:
        case "parquet":
            return call("arrow::read_parquet", file)
        case "json":
            return f"jsonlite::read_json({file}, simplifyVector = TRUE, flatten = TRUE){part}"
        case "jsonl":
            return f"jsonlite::flatten(jsonlite::stream_in(file({file}), verbose = FALSE))"
        case "rds":
            return _R_UNLABELLED.format(f"readRDS({file}){part}")
        case "rdata":
            script.add(f"load({file}, saved <- new.env())")
            return _R_UNLABELLED.format(f"saved{part}")
    named = f"encoding = {encoding}" if encoding and reading.format not in ("xpt", "por") else ""
    missing = "user_na = TRUE" if reading.format == "sav" else ""
    return _R_UNLABELLED.format(call(f"haven::{_HAVEN[reading.format]}", file, named, missing))


def _python(script: PythonScript, reading: Reading, encoding: str | None) -> str:
    file, table = file_in(script, reading), reading.inner_sheet and script.syntax.text(reading.inner_sheet)
    if reading.format == "parquet":
        script.imports.add("import pyarrow.parquet as pq")
        return f"pq.read_table({file}).to_pandas(ignore_metadata=True)"
    if reading.format in ("json", "jsonl"):
        script.imports.add("import json")
        opened = file if reading.packing else f'open({file}, "rb")'
        if reading.format == "jsonl":
            return f"pd.json_normalize([json.loads(line) for line in {opened} if line.strip()])"
        return f"pd.json_normalize(json.load({opened}){table and f'[{table}]'})"
    if reading.format in ("rds", "rdata"):
        script.imports |= {"import dataclasses", "import rdata", "import warnings"}
        script.define(_PYTHON_R_DATA)
        return call("read_r", file, table)
    script.imports.add("import pyreadstat")
    # Work saved in format 1 does not say how its dates were counted.
    converted = any(c.read_as == "date" and not (c.clock or c.date_formats) for c in reading.columns)
    return (
        call(
            f"pyreadstat.{_PYREADSTAT[reading.format]}",
            file,
            f"encoding={encoding}" if encoding and reading.format != "por" else "",
            "user_missing=True" if reading.format == "sav" else "",
            "" if converted else "disable_datetime_conversion=True",
        )
        + "[0]"
    )


def as_typed(script: Script, numbers: str) -> str:
    script.define(_PYTHON_TYPED if isinstance(script, PythonScript) else _R_TYPED)
    return f"as_typed({numbers})"


def counted_dates(script: Script, x: str, clock: Clock) -> str:
    script.define(_PYTHON_COUNTED if isinstance(script, PythonScript) else _R_COUNTED)
    text = script.syntax.text
    return call("counted_dates", x, text(clock.origin), number(clock.seconds), text(clock.zone))
