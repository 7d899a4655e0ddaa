"""A query in the making, in the SQL that SQLite and PostgreSQL share."""

import itertools
import re
from collections.abc import Mapping, Sequence

from .sql_dates import read_spelled_dates
from .syntax import SQL, number, without_nul
from .writer import Writer


def identifier(name: str) -> str:
    return '"' + without_nul(name).replace('"', '""') + '"'


class Query(Writer):
    """Each row's working is a chain of one-row tables, so the result gains no column but the answer."""

    syntax = SQL

    def __init__(self) -> None:
        super().__init__()
        self.tests: list[str] = []
        self._layers: list[list[tuple[list[str], str, str]]] = [[]]  # comment, values, alias
        self._aliases: dict[str, str] = {}
        self._comment: list[str] = []
        self._count = itertools.count(1)

    def ref(self, name: str) -> str:
        return self._aliases[name]

    def _assign(self, name: str, values: str) -> None:
        if any(alias in values for _, _, alias in self._layers[-1]):
            self._layers.append([])
        # The number keeps it apart from every keyword, and from a name in another case.
        self._aliases[name] = f"{name.lower()[:50]}_{next(self._count)}"
        self._layers[-1].append((self._comment, values, self._aliases[name]))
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

    def parse_dates(self, name: str, into: str, formats: Sequence[str], read: bool = False) -> None:
        read_spelled_dates(self, name, into, formats[0])

    def subquery(self, answer: str) -> str:
        tables = []
        for at, layer in enumerate(self._layers, 1):
            columns = ",\n".join(
                "\n".join(f"      {line}" for line in [*comment, f"{_indented(values)} AS {alias}"])
                for comment, values, alias in layer
            )
            rest = f" *,\n{columns}\n    FROM step{at - 1}" if at > 1 else f"\n{columns}\n   "
            # The offset stops a database from pasting each step into the next, which grows exponentially.
            tables.append(f"step{at} AS (SELECT{rest} LIMIT 1 OFFSET 0)")
        where = "\n    WHERE " + "\n      AND ".join(dict.fromkeys(self.tests)) if self.tests else ""
        chain = ",\n    ".join(tables)
        return f"(\n    WITH {chain}\n    SELECT {_indented(answer)}\n    FROM step{len(tables)}{where}\n  )"


def _indented(code: str) -> str:
    """Leaves alone the line breaks inside a name or a level."""
    return re.sub(r"""'[^']*'|"[^"]*"|\n""", lambda m: "\n      " if m[0] == "\n" else m[0], code)
