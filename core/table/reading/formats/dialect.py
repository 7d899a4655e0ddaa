"""How a text file marks off its cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ....errors import InputError, quoted
from ..options import ONE_COLUMN, WHITESPACE, ReadOptions

_PREFERRED = ("\t", ";", ",", "|", WHITESPACE)  # in a tie: 1,5;2,5 is two numbers
_FAIR_SHARE = 0.6
_ALIGNED = re.compile(r"\d  +\d")
SEPARATOR_HINT = re.compile(r'"?sep=(.)"?[,;\t]*$', re.IGNORECASE)
_NUMBER_WITH_COMMA = re.compile(r"[-+$€£]*(\d[\d.]*,\d+|\d{1,3}(,\d{3})+(\.\d+)?)[%€]?")
_NO_SEPARATOR = "\x1f"
_GUARD = "\uffff"

csv.field_size_limit(2**31 - 1)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None
    keeps_spaces: bool = False  # those that start a cell, unless a quotation mark opens it

    def rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        if not self.keeps_spaces or self.separator == WHITESPACE:
            return self._rows(lines)
        # Python's reader skips them before every cell or none, so they go behind a mark that is no character.
        starts = re.compile(rf"(?<![^{re.escape(self.separator)}\n])(?= +(?![ {self.quote}]))")
        rows = self._rows(starts.sub(_GUARD, line) for line in lines)
        return ([cell.replace(_GUARD, "") for cell in row] for row in rows)

    def _rows(self, lines: Iterable[str]) -> Iterator[list[str]]:
        """Strictly: a quotation mark that is not closed would otherwise swallow rows."""
        if self.separator == WHITESPACE:
            lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
        elif self.quote and self.separator:
            padding = re.compile(rf"(?<={self.quote}) +(?={re.escape(self.separator)}|[\r\n]*$)")
            lines = (padding.sub("", line) if f"{self.quote} " in line else line for line in lines)
        return csv.reader(
            lines,
            delimiter=self.separator or _NO_SEPARATOR,
            quotechar=self.quote or None,
            quoting=csv.QUOTE_MINIMAL if self.quote else csv.QUOTE_NONE,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=True,
        )


def dialect_of(lines: list[str], options: ReadOptions) -> Dialect:
    """From the file's first lines."""
    sample = "".join(lines)
    quote = _quote(sample) if options.quote is None else options.quote
    escape = "\\" if quote and re.search(rf"\\{quote}\w", sample) else None
    separator = options.separator
    if separator is None:
        hint = SEPARATOR_HINT.match(lines[0].rstrip("\r\n"))
        separator = hint[1] if hint else _separator(lines, quote, escape)
    if len(separator) > 1 or not separator.isascii() or (separator and separator in f"\r\n\0{quote}"):
        raise InputError(f"{quoted(separator)} cannot be the separator. Give one plain character, such as ;")
    return Dialect(separator, quote, escape)


def _quote(sample: str) -> str:
    def cells_within(mark: str) -> int:
        return len(
            re.findall(rf"(?m)(?:^|[,;\t|]|{mark} ) ?{mark}[^{mark}\r\n]*{mark}(?=[,;\t| \r\n]|$)", sample)
        )

    return "'" if "'" in sample and cells_within("'") > max(1, cells_within('"')) else '"'


def _separator(lines: list[str], quote: str, escape: str | None) -> str:
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("# ")] or lines
    if "," not in lines[0] and _is_list_of_numbers(lines[1:]):
        return ONE_COLUMN
    shares, widths = {}, {}
    for mark in _PREFERRED:
        shares[mark], widths[mark] = _agreement(Dialect(mark, quote, escape), lines)
    rivals = [mark for mark in ",;|" if shares[mark] > _FAIR_SHARE and widths[mark] >= widths[WHITESPACE]]
    if shares[WHITESPACE] < _FAIR_SHARE or (rivals and not _spaces_may_separate(lines, quote)):
        shares[WHITESPACE] = 0
    elif sum(bool(_ALIGNED.search(line)) for line in lines) > len(lines) / 2:
        shares["\t"] = 0
    viable = [mark for mark in _PREFERRED if shares[mark] > 0.2]
    best = max(viable, key=shares.__getitem__, default=ONE_COLUMN)
    if shares.get(best, 1) > _FAIR_SHARE:
        return best
    # Titles and notes may outnumber a short table's rows, so count cells. Their prose has commas of its own.
    return max(viable, key=lambda mark: shares[mark] * widths[mark] / (2 if mark == "," else 1))


def _is_list_of_numbers(lines: list[str]) -> bool:
    """One column with decimal commas, rather than a title above two columns."""
    return any("," in line for line in lines) and all(re.fullmatch(r"\s*-?\d+(,\d+)?\s*", x) for x in lines)


def _agreement(dialect: Dialect, lines: list[str]) -> tuple[float, int]:
    """The share of rows that have the commonest number of cells above one, and that number."""
    widths, rows = [], dialect.rows(lines)
    while True:
        try:
            widths.append(len(next(rows)))
        except csv.Error:  # under the wrong separator, quotation marks close in mid-cell
            widths.append(0)
        except StopIteration:
            break
    for width, count in Counter(width for width in widths if width > 1).most_common(1):
        return count / len(widths), width
    return 0, 0


def _spaces_may_separate(lines: list[str], quote: str) -> bool:
    """Not when most lines have another separator outside their numbers and quotations."""

    def has_other(line: str) -> bool:
        bare = re.sub(f"{quote}[^{quote}]*{quote}", "", line) if quote else line
        return any(
            re.search("[,;|]", word) and not _NUMBER_WITH_COMMA.fullmatch(word) for word in bare.split()
        )

    return sum(map(has_other, lines)) <= len(lines) / 2
