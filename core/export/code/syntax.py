"""How each language spells a value and a simple operation.

A user's text enters a script only through `text`, `comment` or a name made safe by `Script`. It is
never part of a template, so braces in it mean nothing.
"""

import textwrap
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...errors import InputError

_WIDTH = 78
DIGITS = "0123456789"


def number(value: float) -> str:
    """With every digit that it needs."""
    return repr(float(value) + 0.0).removesuffix(".0")


def minus(value: float) -> str:
    """What subtracts the value, since `--` starts a comment in SQL."""
    return f"- {number(value)}" if value >= 0 else f"+ {number(-value)}"


def packed(items: Iterable[str], joint: str = ",") -> list[str]:
    """The items on as few lines as will hold them. No item is broken."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < _WIDTH - 6:
            lines[-1] += f" {item}{joint}"
        else:
            lines.append(item + joint)
    return [*lines[:-1], lines[-1].removesuffix(joint)] if lines else []


def bracketed(opening: str, items: Iterable[str], closing: str = ")") -> str:
    lines = packed(items)
    if len(lines) <= 1 and "\n" not in "".join(lines):
        return opening + "".join(lines) + closing
    return "\n".join([opening, *(f"    {line}" for line in lines), closing])


def call(function: str, *arguments: str) -> str:
    """Empty arguments are left out."""
    return bracketed(f"{function}(", filter(None, arguments))


def _escaped(text: str) -> str:
    """R and Python read these escapes alike."""

    def spelled(character: str) -> str:
        if character.isprintable():
            return "\\" + character if character in '\\"' else character
        code = ord(character)
        usual = {"\n": "\\n", "\t": "\\t"}.get(character)
        return usual or (f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}")

    return '"' + "".join(map(spelled, without_nul(text))) + '"'


def without_nul(text: str) -> str:
    if "\0" in text:
        raise InputError("A name or level holds a NUL character, which code cannot spell. Rename it.")
    return text


@dataclass(frozen=True)
class Syntax:
    """The strings are templates. `x` is a column, and a `test` is true or false in each row."""

    name: str
    text: Callable[[str], str]
    remark: str
    brackets: tuple[str, str]
    date: str
    equals: str
    among: str
    known: str
    negation: str
    conjunction: str
    replaced: str
    blanked: str
    filled: str
    choice: str
    indicator: str
    number_as_text: str
    date_as_text: str
    text_as_number: str
    days: str
    year: str
    month: str
    log: str
    sqrt: str
    power: str

    def vector(self, items: Iterable[str]) -> str:
        return bracketed(self.brackets[0], items, self.brackets[1])

    def texts(self, items: Iterable[str]) -> str:
        return self.vector(map(self.text, items))

    def all_of(self, tests: Iterable[str]) -> str:
        each = list(tests)
        return each[0] if len(each) == 1 else self.conjunction.join(f"({test})" for test in each)

    def comment(self, words: str) -> list[str]:
        printable = "".join(character if character.isprintable() else " " for character in words)
        return [
            f"{self.remark} {line}" for line in textwrap.wrap(printable, _WIDTH - 3, break_on_hyphens=False)
        ]


_NUMBER = r'"^[-+]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][-+]?[0-9]+)?$"'

R = Syntax(
    name="R",
    text=_escaped,
    remark="#",
    brackets=("c(", ")"),
    date='as.POSIXct("{}", tz = "UTC")',
    equals="{x} == {value}",
    among="{x} %in% {values}",
    known="!is.na({x})",
    negation="!({test})",
    conjunction=" & ",
    replaced="replace({x}, {test}, {value})",
    blanked="replace({x}, {test}, NA)",
    filled="replace({x}, is.na({x}), {value})",
    choice="ifelse(is.na({x}), NA, ifelse({test}, {yes}, {no}))",
    indicator="as.numeric({x} == {value})",
    number_as_text='ifelse(is.na({x}), NA, sprintf("%.15g", {x}))',
    date_as_text='sub(" 00:00:00", "", format({x}, "%Y-%m-%d %H:%M:%S"))',
    text_as_number=f"as.numeric(ifelse(grepl({_NUMBER}, {{x}}), {{x}}, NA))",
    days="as.numeric({x}) / 86400",
    year='as.numeric(format({x}, "%Y"))',
    month='month.abb[as.integer(format({x}, "%m"))]',
    log="log({x})",
    sqrt="sqrt({x})",
    power="{x}^{order}",
)

PYTHON = Syntax(
    name="Python",
    text=_escaped,
    remark="#",
    brackets=("[", "]"),
    date='pd.Timestamp("{}")',
    equals="{x} == {value}",
    among="{x}.isin({values})",
    known="{x}.notna()",
    negation="~({test})",
    conjunction=" & ",
    replaced="{x}.mask({test}, {value})",
    blanked="{x}.mask({test})",
    filled="{x}.fillna({value})",
    choice="({test}).map({{True: {yes}, False: {no}}}).where({x}.notna())",
    indicator="({x} == {value}).astype(float).where({x}.notna())",
    number_as_text='{x}.map("{{:.15g}}".format, na_action="ignore")',
    date_as_text='{x}.dt.strftime("%Y-%m-%d %H:%M:%S").str.removesuffix(" 00:00:00")',
    text_as_number=f"{{x}}.where({{x}}.str.match({_NUMBER})).astype(float)",
    days="({x} - pd.Timestamp(0)) / pd.Timedelta(days=1)",
    year="{x}.dt.year.astype(float)",
    month="{x}.dt.month_name().str[:3]",
    log="np.log({x})",
    sqrt="np.sqrt({x})",
    power="{x} ** {order}",
)


def _digits(start: int, length: int = 2) -> str:
    return f"CAST(SUBSTR({{x}}, {start}, {length}) AS INTEGER)"


# SQLite and PostgreSQL share no date function, so a date is the text YYYY-MM-DD HH:MM:SS, and its
# days are counted in years that begin in March.
_YEARS = f"({_digits(1, 4)} - (14 - {_digits(6)}) / 12)"
_DAYS = (
    f"({_YEARS} * 1461 / 4\n    - {_YEARS} / 100\n    + {_YEARS} / 400\n"
    f"    + (({_digits(6)} + 9) % 12 * 153 + 2) / 5 + {_digits(9)} - 719469\n"
    f"    + ({_digits(12)} * 3600 + {_digits(15)} * 60\n"
    "    + CAST(SUBSTR({x}, 18) AS DOUBLE PRECISION)) / 86400)"
)
# SQLite would cast a word to 0 and 1-2 to 1, and PostgreSQL would stop the whole query.
IS_NUMBER = (
    f"LOWER(TRIM(LTRIM(LTRIM({{x}}, '+-'), '{DIGITS}.'), '{DIGITS}')) IN ('', 'e', 'e+', 'e-')\n"
    "    AND SUBSTR(LTRIM({x}, '+-.'), 1, 1) BETWEEN '0' AND '9' AND {x} NOT LIKE '%.%.%'\n"
    "    AND SUBSTR({x}, 2, 1) NOT IN ('+', '-') AND RTRIM({x}, 'eE+-') = {x}"
)

SQL = Syntax(
    name="SQL",
    text=lambda text: "'" + without_nul(text).replace("'", "''") + "'",
    remark="--",
    brackets=("(", ")"),
    date="'{}'",
    equals="{x} = {value}",
    among="{x} IN {values}",
    known="{x} IS NOT NULL",
    negation="NOT ({test})",
    conjunction=" AND ",
    replaced="CASE WHEN {test} THEN {value} ELSE {x} END",
    blanked="CASE WHEN NOT ({test}) THEN {x} END",
    filled="COALESCE({x}, {value})",
    choice="CASE WHEN {test} THEN {yes} WHEN {x} IS NOT NULL THEN {no} END",
    indicator="CASE WHEN {x} = {value} THEN 1 ELSE 0 END",
    number_as_text=(
        "CASE WHEN ABS({x}) >= 1e15 THEN CAST({x} AS TEXT)\n"
        "    WHEN {x} = ROUND({x}) THEN CAST(CAST({x} AS BIGINT) AS TEXT) ELSE CAST({x} AS TEXT) END"
    ),
    date_as_text="REPLACE({x}, ' 00:00:00', '')",
    text_as_number=f"CASE WHEN {IS_NUMBER}\n    THEN CAST({{x}} AS DOUBLE PRECISION) END",
    days=_DAYS,
    year="CAST(SUBSTR({x}, 1, 4) AS DOUBLE PRECISION)",
    month=f"SUBSTR('JanFebMarAprMayJunJulAugSepOctNovDec', 3 * {_digits(6)} - 2, 3)",
    log="LN({x})",
    sqrt="SQRT({x})",
    power="POWER({x}, {order})",
)
