"""How a text file marks off its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...errors import InputError, quoted
from .options import ONE_COLUMN, WHITESPACE, ReadOptions

_PREFERRED = ("\t", ";", ",", "|", WHITESPACE)  # in a tie: 1,5;2,5 is two numbers
_CLEAR_SHARE = 0.8
_HINT = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)
_NUMBER_WITH_COMMA = re.compile(r"[-+]?(\d[\d.]*,\d+|\d{1,3}(,\d{3})+(\.\d+)?)")
_NO_SEPARATOR = "\x1f"

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    def rows(self, lines: Iterable[str], *, strict: bool = True) -> Iterator[list[str]]:
        """When strict, a quotation mark that is not closed is an error; otherwise it swallows rows."""
        if self.separator == WHITESPACE:
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator or _NO_SEPARATOR,
            quotechar=self.quote or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


def dialect_of(lines: list[str], options: ReadOptions) -> Dialect:
    """From the file's first lines."""
    sample = "".join(lines)
    quote = _quote(sample) if options.quote is None else options.quote
    separator = options.separator
    if separator is None:
        hint = _HINT.match(lines[0].rstrip("\r\n"))
        separator = hint[1] if hint else _separator(lines, quote)
    if len(separator) > 1 or not separator.isascii() or (separator and separator in f"\r\n\0{quote}"):
        raise InputError(f"{quoted(separator)} cannot be the separator. Give one plain character, such as ;")
    escapes = quote and re.search(rf"\\{quote}[^{re.escape(separator)}\r\n{quote}]", sample)
    return Dialect(separator, quote, "\\" if escapes else None)


def _quote(sample: str) -> str:
    def cells_within(mark: str) -> int:
        return len(
            re.findall(rf"(?m)(?:^|[,;\t|]|{mark} ) ?{mark}[^{mark}\r\n]*{mark}(?=[,;\t| \r\n]|$)", sample)
        )

    return "'" if "'" in sample and cells_within("'") > max(1, cells_within('"')) else '"'


def _separator(lines: list[str], quote: str) -> str:
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    if "," not in lines[0] and _is_list_of_numbers(lines[1:]):
        return ONE_COLUMN
    shares = {mark: _agreement(Dialect(mark, quote), lines) for mark in _PREFERRED}
    if not _spaces_may_separate(lines, quote) or shares[WHITESPACE] < 0.5:
        shares[WHITESPACE] = 0
    viable = [mark for mark in _PREFERRED if shares[mark] > 0.2]
    best = max(viable, key=shares.__getitem__, default=ONE_COLUMN)
    if len(viable) < 2 or shares[best] >= _CLEAR_SHARE:
        return best
    from clevercsv import Detector  # slow to import, and few files need it

    found = Detector().detect("".join(line[:2000] for line in lines), delimiters=viable)
    return str(found.delimiter) if found and found.delimiter in viable else best


def _is_list_of_numbers(lines: list[str]) -> bool:
    """One column with decimal commas, rather than a title above two columns."""
    return any("," in line for line in lines) and all(re.fullmatch(r"\s*-?\d+(,\d+)?\s*", x) for x in lines)


def _agreement(dialect: Dialect, lines: list[str]) -> float:
    """The share of rows that have the commonest number of cells, if that is more than one."""
    widths = [len(row) for row in dialect.rows(lines, strict=False)]
    return max(Counter(width for width in widths if width > 1).values(), default=0) / len(widths)


def _spaces_may_separate(lines: list[str], quote: str) -> bool:
    """Not when most lines have another separator outside their numbers and quotations."""

    def has_other(line: str) -> bool:
        bare = re.sub(f"{quote}[^{quote}]*{quote}", "", line) if quote else line
        return any(
            re.search("[,;|]", word) and not _NUMBER_WITH_COMMA.fullmatch(word) for word in bare.split()
        )

    return sum(map(has_other, lines)) <= len(lines) / 2
