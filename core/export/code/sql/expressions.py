"""A computed column's operations in the SQL that SQLite and PostgreSQL share.

Each operation is a column of its own, so none is written twice. PostgreSQL would stop the whole query
at one undefined value, so each is guarded. A logical is 1, 0 or NULL.
"""

from collections.abc import Sequence

from ....prepare.expressions.tree import Call, Number, uses
from ..expressions import Snippet, Spelling
from ..syntax import number
from .query import grouped

# The logarithms of the smallest and the largest float.
_LEAST, _MOST = "-744", "709.78"

_FORMS = {
    "+": "{0} + {1}",
    "-": "{0} - {1}",
    "*": "{0} * {1}",
    "/": "{0} / NULLIF({1}, 0)",
    "^": (
        "CASE WHEN {0} = 1 OR {1} = 0 THEN 1 WHEN {0} = 0 THEN CASE WHEN {1} > 0 THEN 0 END\n"
        "    WHEN {0} < 0 AND {1} <> FLOOR({1}) THEN NULL\n"
        f"    WHEN {{1}} * LN(ABS({{0}})) < {_LEAST} THEN 0\n"
        f"    WHEN {{1}} * LN(ABS({{0}})) < {_MOST} THEN POWER({{0}}, {{1}}) END"
    ),
    "negate": "0 - {0}",
    "&": "CASE WHEN {0} = 0 OR {1} = 0 THEN 0 WHEN {0} <> 0 AND {1} <> 0 THEN 1 END",
    "|": "CASE WHEN {0} <> 0 OR {1} <> 0 THEN 1 WHEN {0} = 0 AND {1} = 0 THEN 0 END",
    "!": "CASE WHEN {0} = 0 THEN 1 WHEN {0} <> 0 THEN 0 END",
    "is.na": "CASE WHEN {0} IS NULL THEN 1 ELSE 0 END",
    "ifelse": "CASE WHEN {0} <> 0 THEN {1} WHEN {0} = 0 THEN {2} END",
    "log": "CASE WHEN {0} > 0 THEN LN({0}) END",
    "exp": f"CASE WHEN {{0}} < {_LEAST} THEN 0 WHEN {{0}} < {_MOST} THEN EXP({{0}}) END",
    "sqrt": "CASE WHEN {0} >= 0 THEN SQRT({0}) END",
    "abs": "ABS({0})",
    "floor": "FLOOR({0})",
    "ceiling": "CEIL({0})",
}


class SqlSpelling(Spelling):
    no_number, no_text = "CAST(NULL AS DOUBLE PRECISION)", "CAST(NULL AS TEXT)"

    def _made(self, values: str) -> Snippet:
        return Snippet(self.writer.ref(self.writer.made("part", f"CAST({values} AS DOUBLE PRECISION)")))

    def _text(self, values: str) -> Snippet:
        return Snippet(self.writer.ref(self.writer.made("part", values, "categorical")))

    def literal(self, value: float) -> str:
        return number(value)

    def column(self, name: str) -> Snippet:
        values = self.writer.as_numbers(name)
        return Snippet(values) if values == self.writer.ref(name) else self._made(values)

    def defined(self, x: Snippet) -> Snippet:
        return x

    def counted(self, test: str) -> Snippet:
        return self._made(f"CASE WHEN {test} THEN 1 ELSE 0 END")

    def compared(self, symbol: str, left: Snippet, right: Snippet) -> Snippet:
        test = f"{left.text} {symbol.replace('==', '=')} {right.text}"
        return self._made(f"CASE WHEN {test} THEN 1 WHEN NOT ({test}) THEN 0 END")

    def remainder(self, x: Snippet, divisor: Snippet) -> Snippet:
        return self._made(f"{x.text} - FLOOR({x.text} / {divisor.within()}) * {divisor.within()}")

    def operation(self, node: Call, arguments: Sequence[Snippet]) -> Snippet:
        values = [one.within() for one in arguments]
        match node.operation, node.arguments:
            case "sum" | "mean", _:
                return self._total(values, node.operation == "mean")
            case "min" | "max", _:
                return self._extreme(values, "<" if node.operation == "min" else ">")
            case "round", (_, Number(digits)):
                return self._rounded(values[0], 10.0**digits)
            case "log2" | "log10", _:
                return self._logarithm(values[0], node.operation.removeprefix("log"))
            case "*" | "/", _ if uses(node, "exp", "^"):
                return self._within_range(node.operation, *values)
        return self._made(_FORMS[node.operation].format(*values))

    def _within_range(self, operation: str, x: str, y: str) -> Snippet:
        plain = _FORMS[operation].format(x, y)
        size = f"LN(ABS({x})) {'+' if operation == '*' else '-'} LN(ABS({y}))"
        return self._made(
            f"CASE WHEN {x} = 0 OR {y} = 0 THEN {plain}\n    WHEN {size} < {_LEAST} THEN 0\n"
            f"    WHEN {size} < {_MOST} THEN {plain} END"
        )

    def _total(self, values: list[str], average: bool) -> Snippet:
        total, count = "CAST(0 AS DOUBLE PRECISION)", "0"
        for group in grouped(values):
            total = self._made("\n    + ".join([total, *(f"COALESCE({x}, 0)" for x in group)])).text
            present = (f"CASE WHEN {x} IS NULL THEN 0 ELSE 1 END" for x in group)
            count = self._made("\n    + ".join([count, *present])).text
        return self._made(f"CASE WHEN {count} > 0 THEN {total}{f' / {count}' * average} END")

    def _extreme(self, values: list[str], relation: str) -> Snippet:
        """By halves. The two databases have no such function in common."""
        if len(values) == 1:
            return Snippet(values[0])
        half = len(values) // 2
        x, y = (self._extreme(part, relation).text for part in (values[:half], values[half:]))
        return self._made(f"CASE WHEN {y} {relation} {x} THEN {y} ELSE COALESCE({x}, {y}) END")

    def _rounded(self, x: str, unit: float) -> Snippet:
        """As R does: to the nearer candidate as it is stored, and on a tie to the even one."""
        times = self._made(f"CASE WHEN ABS({x}) < {number(1e15 / unit)} THEN {x} * {number(unit)} END").text
        down, up = (self._made(f"{way}({times}) / {number(unit)}").text for way in ("FLOOR", "CEIL"))
        even = f"FLOOR({times}) = 2 * FLOOR(FLOOR({times}) / 2)"
        nearer = f"{x} - {down} < {up} - {x} OR {x} - {down} = {up} - {x}\n    AND {even}"
        return self._made(f"CASE WHEN {nearer} THEN {down} ELSE COALESCE({up}, {x}) END")

    def _logarithm(self, x: str, base: str) -> Snippet:
        """Exact at the base's own powers, which a ratio of logarithms is not."""
        near = self._made(f"CASE WHEN {x} > 0 THEN LN({x}) / LN({base}) END").text
        return self._made(f"CASE WHEN POWER({base}, ROUND({near})) = {x} THEN ROUND({near}) ELSE {near} END")

    def pasted(self, separator: str, parts: Sequence[Snippet]) -> Snippet:
        return self._text(f" || {separator}\n    || ".join(f"COALESCE({part.text}, 'NA')" for part in parts))

    def chosen_text(self, test: Snippet, yes: Snippet, no: Snippet) -> Snippet:
        return self._text(_FORMS["ifelse"].format(test.text, yes.text, no.text))

    def truth_as_text(self, x: Snippet) -> Snippet:
        return self.chosen_text(x, Snippet("'TRUE'"), Snippet("'FALSE'"))

    def number_as_text(self, x: Snippet) -> Snippet:
        # As NUMERIC, a float has 15 digits in PostgreSQL, as it has as text in SQLite.
        return self._text(
            f"CASE WHEN ABS({x.text}) < 1e15 AND {x.text} = ROUND({x.text})\n"
            f"    THEN CAST(CAST({x.text} AS BIGINT) AS TEXT)\n"
            f"    ELSE CAST(CAST({x.text} AS NUMERIC) AS TEXT) END"
        )
