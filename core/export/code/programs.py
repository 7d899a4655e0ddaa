"""R and Python scripts: one statement after another, on a data frame named `data`."""

import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence

from ...table.reading.record import USUAL_CALENDAR, Calendar
from ...table.reading.values.dates import SERIAL
from .syntax import PYTHON, R, bracketed, call, number
from .writer import Writer


class Script(Writer):
    gets: str
    row_among: str  # whether a row's number, from 1, is among `rows`
    rows_where: str
    not_training: str

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[str] = []
        self.helpers: dict[str, None] = {}

    def add(self, *lines: str) -> None:
        self.lines += filter(None, lines)

    def let(self, variable: str, value: str) -> None:
        self.add(f"{variable} {self.gets} {value}")

    def say(self, words: str) -> None:
        self.lines += ["", *self.syntax.comment(words)]

    def keep(self, test: str, frame: str = "data") -> None:
        self.let(frame, self.rows_where.format(frame=frame, test=test))

    def _assign(self, name: str, values: str) -> None:
        if values != self.ref(name):
            self.let(self.ref(name), values)

    def define(self, helper: str) -> None:
        self.helpers[helper.strip()] = None

    def body(self) -> str:
        return "\n\n".join([*self.helpers, "\n".join(self.lines).strip()]) + "\n"

    @abstractmethod
    def ref(self, name: str, frame: str = "data") -> str: ...

    @abstractmethod
    def factor(self, name: str, levels: Iterable[str]) -> str:
        """The column with these levels in this order; any other value becomes missing."""

    @abstractmethod
    def drop_duplicates(self, names: Sequence[str]) -> None: ...

    @abstractmethod
    def complete_rows(self, frame: str, names: Sequence[str]) -> str: ...

    @abstractmethod
    def median(self, name: str, rows: str) -> str:
        """`rows` is a test, or empty for all rows."""

    @abstractmethod
    def repeated(self, frame: str, name: str) -> str:
        """The frame with each row as often as the column says."""

    def _calendar(self, read: Calendar | None) -> tuple[str, ...]:
        """The last arguments of `read_dates`, where they are not the usual ones."""
        if read is None or read == USUAL_CALENDAR:
            return ()
        return str(read.last_year), self.syntax.text(read.day_zero)

    def sets(self, variable: str) -> bool:
        return any(line.startswith(f"{variable} {self.gets} ") for line in self.lines)


_R_DATES = f"""
# Dates, by the first format that fits the whole cell. "{SERIAL}" is a spreadsheet's count of days.
read_dates <- function(text, formats, last_year = {USUAL_CALENDAR.last_year},
                       day_zero = "{USUAL_CALENDAR.day_zero}") {{
  dates <- .POSIXct(rep(NA_real_, length(text)), tz = "UTC")
  for (format in formats) {{
    if (format == "{SERIAL}") {{
      days <- as.numeric(ifelse(grepl("^[0-9]{{5}}([.][0-9]+)?$", text), text, NA))
      found <- as.POSIXct(day_zero, tz = "UTC") + round(days * 86400)
    }} else {{
      day <- if (grepl("%d", format)) c("", "") else c("01 ", "%d ")  # a month is its first day
      cells <- text
      if (grepl("%z", format)) {{  # +5:30 as +0530, and +1 as +0100
        cells <- sub("([-+])([0-9](:[0-9]{{2}})?)$", "\\\\10\\\\2", cells)
        cells <- sub("([-+][0-9]{{2}}):([0-9]{{2}})$", "\\\\1\\\\2", cells)
        cells <- sub("([-+][0-9]{{2}})$", "\\\\100", cells)
      }}
      found <- strptime(paste0(day[1], cells, "|"), paste0(day[2], format, "|"), tz = "UTC")
      if (grepl("%y", format)) found$year <- last_year - 1900 - (last_year - found$year) %% 100
      found$year[found$year < -900] <- NA  # %Y takes four digits
    }}
    dates[is.na(dates)] <- as.POSIXct(found)[is.na(dates)]
  }}
  dates
}}
"""

_R_UNICODE = """# Accents need a Unicode locale, which a server or a scheduled job may not start with.
for (locale in c("C.UTF-8", "en_US.UTF-8", ".UTF-8")) {
  if (!l10n_info()[["UTF-8"]]) suppressWarnings(Sys.setlocale("LC_CTYPE", locale))
}

"""


class RScript(Script):
    syntax = R
    plain_name = re.compile(r"[A-Za-z][A-Za-z0-9_.]*")
    gets = "<-"
    not_training = "!training"
    row_among = "as.integer(rownames(data)) %in% {rows}"
    rows_where = "{frame}[which({test}), , drop = FALSE]"
    needs_unicode = False  # whether the file has more than ASCII

    def ref(self, name: str, frame: str = "data") -> str:
        return f"{frame}${name}"

    def recoded(self, x: str, changes: Mapping[str, str]) -> str:
        self.define("recode <- function(x, old, new) ifelse(x %in% old, new[match(x, old)], x)")
        return call("recode", x, R.texts(changes), R.texts(changes.values()))

    def binned(self, x: str, edges: Sequence[float], levels: Sequence[str], edge_goes_up: bool) -> str:
        breaks = R.vector(["-Inf", *map(number, edges), "Inf"])
        side = "right = FALSE" if edge_goes_up else ""
        return f"as.character({call('cut', x, breaks, R.texts(levels), side)})"

    def parse_dates(self, name: str, into: str, formats: Sequence[str], read: Calendar | None = None) -> None:
        if any(re.search("%[bBp]", spelling) for spelling in formats):
            self.define('invisible(Sys.setlocale("LC_TIME", "C"))  # the names of months are English')
        if re.fullmatch("%Y-%m-%d( %H:%M:%S)?", "|".join(formats)) and read:
            self.assign(into, f'as.POSIXct({self.ref(name)}, "UTC", format = "{formats[0]}")', "date")
            return
        self.define(_R_DATES)
        spellings = R.texts(spelling.replace("%S.%f", "%OS") for spelling in formats)
        self.assign(into, call("read_dates", self.ref(name), spellings, *self._calendar(read)), "date")

    def factor(self, name: str, levels: Iterable[str]) -> str:
        x, values = self.ref(name), self.literals(name, levels)
        if self.holds[name] == "numeric" and any(value.endswith("0000") for value in values):
            x = f"as.numeric({x})"  # factor compares spellings: an integer's 100000 is not 1e+05
        return call("factor", x, f"levels = {R.vector(values)}")

    def drop_duplicates(self, names: Sequence[str]) -> None:
        self.keep(f"!duplicated(data[{R.texts(names)}])")

    def complete_rows(self, frame: str, names: Sequence[str]) -> str:
        return f"{frame}[complete.cases({frame}[{R.texts(names)}]), , drop = FALSE]"

    def median(self, name: str, rows: str) -> str:
        return f"median({self.ref(name)}{f'[which({rows})]' if rows else ''}, na.rm = TRUE)"

    def repeated(self, frame: str, name: str) -> str:
        return f"{frame}[rep(seq_len(nrow({frame})), {self.ref(name, frame)}), ]"

    def body(self) -> str:
        code = super().body()
        statements = "".join(line for line in code.splitlines() if not line.startswith("#"))
        unicode = self.needs_unicode or not statements.isascii() or "\\u" in statements
        return _R_UNICODE * unicode + code


_PYTHON_DATES = f'''
def read_dates(text, formats, last_year={USUAL_CALENDAR.last_year}, day_zero="{USUAL_CALENDAR.day_zero}"):
    """By the first format that fits. "{SERIAL}" is a spreadsheet's count of days."""
    dates = pd.Series(pd.NaT, text.index, "datetime64[us]")
    for spelling in formats:
        if spelling == "{SERIAL}":
            days = text.where(text.str.fullmatch("[0-9]{{5}}([.][0-9]+)?")).astype(float)
            found = pd.Timestamp(day_zero) + pd.to_timedelta((days * 86400).round(), "s")
        else:
            cells = text
            if "%z" in spelling:  # +5:30 as +05:30, and +1 as +0100
                cells = cells.str.replace(r"([-+])(\\d(:\\d\\d)?)$", r"\\g<1>0\\2", regex=True)
                cells = cells.str.replace(r"([-+]\\d\\d)$", r"\\g<1>00", regex=True)
            found = pd.to_datetime(cells, format=spelling, errors="coerce", utc=True).dt.tz_localize(None)
        if "%y" in spelling:
            years, century = found.dt.year, pd.DateOffset(years=100)
            found = found.mask(years > last_year, found - century)
            found = found.mask(years <= last_year - 100, found + century)
        dates = dates.fillna(found.dt.as_unit("us"))
    return dates
'''


class PythonScript(Script):
    syntax = PYTHON
    gets = "="
    not_training = "~training"
    row_among = "(data.index + 1).isin({rows})"
    rows_where = "{frame}[{test}]"

    def __init__(self) -> None:
        super().__init__()
        self.imports = {"import pandas as pd"}

    def ref(self, name: str, frame: str = "data") -> str:
        return f'{frame}["{name}"]'

    def mapping(self, pairs: Iterable[tuple[str, str]]) -> str:
        return bracketed("{", (f"{old}: {PYTHON.text(new)}" for old, new in pairs), "}")

    def recoded(self, x: str, changes: Mapping[str, str]) -> str:
        return f"{x}.replace({self.mapping((PYTHON.text(old), new) for old, new in changes.items())})"

    def binned(self, x: str, edges: Sequence[float], levels: Sequence[str], edge_goes_up: bool) -> str:
        breaks = PYTHON.vector(["-np.inf", *map(number, edges), "np.inf"])
        side = "right=False" if edge_goes_up else ""
        return call("pd.cut", x, breaks, f"labels={PYTHON.texts(levels)}", side) + ".astype(object)"

    def parse_dates(self, name: str, into: str, formats: Sequence[str], read: Calendar | None = None) -> None:
        if len(formats) == 1 and not re.search(f"%y|%z|{SERIAL}", formats[0]):
            dates = f'pd.to_datetime({self.ref(name)}, format={PYTHON.text(formats[0])}, errors="coerce")'
        else:
            self.define(_PYTHON_DATES)
            dates = call("read_dates", self.ref(name), PYTHON.texts(formats), *self._calendar(read))
        self.assign(into, dates, "date")

    def factor(self, name: str, levels: Iterable[str]) -> str:
        return (
            f"pd.Categorical({self.ref(name)}).set_categories({PYTHON.vector(self.literals(name, levels))})"
        )

    def drop_duplicates(self, names: Sequence[str]) -> None:
        self.let("data", f"data.drop_duplicates({PYTHON.texts(names)})")

    def complete_rows(self, frame: str, names: Sequence[str]) -> str:
        return f"{frame}.dropna(subset={PYTHON.texts(names)})"

    def median(self, name: str, rows: str) -> str:
        return f"{self.ref(name)}{f'[{rows}]' if rows else ''}.median()"

    def repeated(self, frame: str, name: str) -> str:
        return (
            f"{frame}.loc[{frame}.index.repeat({self.ref(name, frame)}.astype(int))].reset_index(drop=True)"
        )

    def body(self) -> str:
        code = super().body()
        numpy = ["import numpy as np"] if re.search(r"\bnp\.", code) else []
        imports = sorted([*self.imports, *numpy], key=lambda line: (line.startswith("from"), line))
        return "\n".join([*imports, "", code])
