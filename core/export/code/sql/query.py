"""A query in the making, in the SQL that SQLite and PostgreSQL share."""

import itertools
import re
from collections.abc import Mapping, Sequence

from ....table.reading.record import Calendar
from ..syntax import SQL, number, without_nul
from ..writer import Writer
from .dates import read_spelled_dates

_WORD = re.compile(r"\w+")
_IN_A_GROUP = 40
_MOST_CARRIED = 1_000  # PostgreSQL selects at most 1,664 columns


def identifier(name: str) -> str:
    return '"' + without_nul(name).replace('"', '""') + '"'


def grouped(pieces: list[str]) -> list[list[str]]:
    """For brackets in a long chain, since SQLite limits how deep an expression goes."""
    return [pieces[at : at + _IN_A_GROUP] for at in range(0, len(pieces), _IN_A_GROUP)]


class Query(Writer):
    """Each row's working is a chain of one-row tables, so the result gains no column but the answer."""

    syntax = SQL

    def __init__(self) -> None:
        super().__init__()
        self.tests: list[str] = []
        self._layers: list[list[tuple[list[str], str, str]]] = [[]]  # comment, values, alias
        self._aliases: dict[str, str] = {}
        self._depths: dict[str, int] = {}  # each alias's layer
        self._comment: list[str] = []
        self._count = itertools.count(1)

    def ref(self, name: str) -> str:
        return self._aliases[name]

    def _assign(self, name: str, values: str) -> None:
        # In the first layer that has all it reads, so that many columns do not nest ever deeper.
        depth = 1 + max((self._depths.get(word, -1) for word in _WORD.findall(values)), default=-1)
        if depth == len(self._layers):
            self._layers.append([])
        # The number keeps it apart from every keyword, and from a name in another case.
        self._aliases[name] = alias = f"{name.lower()[:50]}_{next(self._count)}"
        self._depths[alias] = depth
        self._layers[depth].append((self._comment, values, alias))
        self._comment = []

    def say(self, words: str) -> None:
        self._comment = SQL.comment(words)

    def keep(self, test: str) -> None:
        self.tests.append(self.known(self.made("kept", f"CASE WHEN {test} THEN 1 END")))

    def recoded(self, x: str, changes: Mapping[str, str], key: str = "") -> str:
        """`key` is what to look up, if not `x` itself."""
        cases = "".join(f"\n    WHEN {SQL.text(old)} THEN {SQL.text(new)}" for old, new in changes.items())
        return f"CASE {key or x}{cases} ELSE {x} END"

    def binned(self, x: str, edges: Sequence[float], levels: Sequence[str], edge_goes_up: bool) -> str:
        tests = [
            *(f"{x} {'<' if edge_goes_up else '<='} {number(edge)}" for edge in edges),
            f"{x} IS NOT NULL",
        ]
        cases = (f"WHEN {test} THEN {SQL.text(level)}" for test, level in zip(tests, levels, strict=True))
        return "CASE " + "\n    ".join(cases) + " END"

    def parse_dates(self, name: str, into: str, formats: Sequence[str], read: Calendar | None = None) -> None:
        read_spelled_dates(self, name, into, formats[0])

    def _carried(self, depth: int, answer: str) -> str:
        """What a layer passes on from the one before: everything, unless that is too much."""
        if len(self._depths) <= _MOST_CARRIED:
            return "*,"
        later = [values for layer in self._layers[depth + 1 :] for _, values, _ in layer]
        read = set(_WORD.findall(" ".join([*later, *self.tests, answer])))
        return "".join(f"{alias}, " for alias, made in self._depths.items() if made < depth and alias in read)

    def subquery(self, answer: str) -> str:
        tables = []
        for at, layer in enumerate(self._layers, 1):
            columns = ",\n".join(
                "\n".join(f"      {line}" for line in [*comment, f"{_indented(values)} AS {alias}"])
                for comment, values, alias in layer
            )
            rest = (
                f" {self._carried(at - 1, answer)}\n{columns}\n    FROM step{at - 1}"
                if at > 1
                else f"\n{columns}\n   "
            )
            # The offset stops a database from pasting each step into the next, which grows exponentially.
            tables.append(f"step{at} AS (SELECT{rest} LIMIT 1 OFFSET 0)")
        groups = ["\n      AND ".join(group) for group in grouped(list(dict.fromkeys(self.tests)))]
        where = "\n    WHERE " + "\n      AND ".join(f"({group})" for group in groups) if groups else ""
        chain = ",\n    ".join(tables)
        return f"(\n    WITH {chain}\n    SELECT {_indented(answer)}\n    FROM step{len(tables)}{where}\n  )"


def _indented(code: str) -> str:
    """Leaves alone the line breaks inside a name or a level."""
    return re.sub(r"""'[^']*'|"[^"]*"|\n""", lambda m: "\n      " if m[0] == "\n" else m[0], code)
