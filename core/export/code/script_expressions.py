"""A computed column's operations in R and in Python."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from ...prepare.expressions.notation import PRECEDENCE
from ...prepare.expressions.tree import ACROSS, Call, Column, Expression, Number, nodes
from .expressions import Snippet, Spelling
from .programs import PythonScript, Script
from .syntax import number

_R_HELPERS = {
    "defined": """
# A result that is undefined or infinite is missing.
defined <- function(x) {
  x <- suppressWarnings(x)
  replace(x, !is.finite(x), NA)
}
""",
    "row_sum": """
# Of the cells that a row has. It is missing if all are.
row_sum <- function(..., average = FALSE) {
  count <- Reduce(`+`, lapply(list(...), function(x) !is.na(x)), 0)
  total <- Reduce(`+`, lapply(list(...), function(x) replace(x, is.na(x), 0)), 0)
  ifelse(count == 0, NA, if (average) total / count else total)
}
""",
    "remainder": "remainder <- function(x, divisor) x - floor(x / divisor) * divisor",
    "spelled": 'spelled <- function(x) ifelse(is.na(x), NA, sprintf("%.15g", x + 0))',
}
_PYTHON_HELPERS = {
    "defined": '''
def defined(x):
    """A result that is undefined or infinite is missing."""
    return x.where(np.isfinite(x))
''',
    "quietly": """
def quietly(function, x):
    with np.errstate(all="ignore"):
        return function(x)
""",
    "compare": '''
def compare(left, relation, right):
    """1 or 0, and missing where either side is."""
    return relation(left, right).astype(float).mask(pd.isna(left) | pd.isna(right))
''',
    "both": '''
def both(left, right):
    """R's &: one false side settles it, even if the other is missing."""
    return (np.sign(left) * np.sign(right)).abs().mask((left == 0) | (right == 0), 0.0)
''',
    "either": '''
def either(left, right):
    """R's |: one true side settles it, even if the other is missing."""
    return (abs(left) + abs(right)).mask((abs(left) > 0) | (abs(right) > 0), 1.0)
''',
    "ifelse": """
def ifelse(test, yes, no, dtype=float):
    return pd.Series(yes, test.index, dtype).where(test != 0, no).where(test.notna())
""",
    "row_sum": '''
def row_sum(*columns, average=False):
    """Of the cells that a row has. It is missing if all are."""
    cells = pd.DataFrame(dict(enumerate(columns)))
    total, count = sum(cells[at].fillna(0) for at in cells), cells.count(axis=1)
    return (total / count if average else total).where(count > 0)
''',
    "side_by_side": """
def side_by_side(*columns):
    return pd.DataFrame(dict(enumerate(columns)))
""",
    "rounded": '''
def rounded(x, digits):
    """As R does: to the nearer candidate as it is stored, and on a tie to the even one."""
    unit = 10.0**digits
    down, up = np.floor(x * unit) / unit, np.ceil(x * unit) / unit
    nearer = (x - down < up - x) | ((x - down == up - x) & (np.floor(x * unit) % 2 == 0))
    return down.where(nearer, up).where(x.abs() < 1e15 / unit, x)
''',
    "remainder": """
def remainder(x, divisor):
    return x - np.floor(x / divisor) * divisor
""",
    "paste": '''
def paste(*parts, sep):
    """As in R, a missing cell is the text NA."""
    cells = pd.DataFrame(dict(enumerate(parts)), dtype=object).fillna("NA")
    return pd.Series(map(sep.join, cells.itertuples(index=False)), cells.index, object)
''',
}
_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


class _Scripted(Spelling):
    """R and Python agree on the precedence of arithmetic."""

    helpers: Mapping[str, str]
    power: str

    def __init__(self, script: Script) -> None:
        super().__init__(script)
        self.script = script

    def write(self, into: str, node: Expression) -> None:
        # Whole numbers may have been read as integers, which overflow.
        numeric = (one.name for one in nodes(node) if isinstance(one, Column) and one.holds == "numeric")
        if names := [self.script.name(name) for name in dict.fromkeys(numeric)]:
            self.as_floats(self.script.syntax.texts(names))
        super().write(into, node)

    @abstractmethod
    def as_floats(self, names: str) -> None: ...

    def call(self, function: str, *arguments: Snippet | str) -> Snippet:
        if function in self.helpers:
            self.script.define(self.helpers[function])
        return Snippet(
            f"{function}({', '.join(one if isinstance(one, str) else one.text for one in arguments)})"
        )

    def column(self, name: str) -> Snippet:
        values = self.script.as_numbers(name)
        return Snippet(values) if values == self.script.ref(name) else Snippet(values, 0)

    def defined(self, x: Snippet) -> Snippet:
        return self.call("defined", x)

    def remainder(self, x: Snippet, divisor: Snippet) -> Snippet:
        return self.call("remainder", x, divisor)

    def arithmetic(self, operation: str, arguments: Sequence[Snippet]) -> Snippet:
        own = PRECEDENCE[operation]
        if operation == "negate":
            return Snippet(f"-{arguments[0].within(own + 1)}", own)
        left, right = arguments
        symbol = self.power if operation == "^" else f" {operation} "
        return Snippet(left.within(own + (operation == "^")) + symbol + right.within(own + 1), own)


class RSpelling(_Scripted):
    no_number = no_text = "NA"
    helpers, power = _R_HELPERS, "^"

    def as_floats(self, names: str) -> None:
        self.script.let(f"data[{names}]", f"lapply(data[{names}], as.numeric)")

    def literal(self, value: float) -> str:
        return number(value)

    def counted(self, test: str) -> Snippet:
        return Snippet(test, PRECEDENCE["%in%"])

    def compared(self, symbol: str, left: Snippet, right: Snippet) -> Snippet:
        own = PRECEDENCE[symbol]
        return Snippet(f"{left.within(own + 1)} {symbol} {right.within(own + 1)}", own)

    def operation(self, node: Call, arguments: Sequence[Snippet]) -> Snippet:
        match node.operation:
            case "!":
                return Snippet(f"!{arguments[0].within()}", PRECEDENCE["!"])
            case "sum" | "mean":
                return self.call("row_sum", *arguments, *["average = TRUE"] * (node.operation == "mean"))
            case "min" | "max":
                return self.call(f"p{node.operation}", *arguments, "na.rm = TRUE")
            case operation if operation in PRECEDENCE:
                return self.arithmetic(operation, arguments)
        return self.call(node.operation, *arguments)

    def pasted(self, separator: str, parts: Sequence[Snippet]) -> Snippet:
        return self.call("paste", *parts, f"sep = {separator}")

    def chosen_text(self, test: Snippet, yes: Snippet, no: Snippet) -> Snippet:
        return self.call("ifelse", test, yes, no)

    def truth_as_text(self, x: Snippet) -> Snippet:
        return self.call("as.character", self.call("as.logical", x))

    def number_as_text(self, x: Snippet) -> Snippet:
        return self.call("spelled", x)


class PythonSpelling(_Scripted):
    """A logical is 1, 0 or NaN."""

    no_number = no_text = "np.nan"
    helpers, power = _PYTHON_HELPERS, " ** "
    script: PythonScript

    def as_floats(self, names: str) -> None:
        self.script.let(f"data[{names}]", f"data[{names}].astype(float)")

    def literal(self, value: float) -> str:
        return repr(value + 0.0)

    def counted(self, test: str) -> Snippet:
        return Snippet(f"{test}.astype(float)")

    def compared(self, symbol: str, left: Snippet, right: Snippet) -> Snippet:
        self.script.imports.add("import operator")
        return self.call("compare", left, f"operator.{_RELATIONS[symbol]}", right)

    def operation(self, node: Call, arguments: Sequence[Snippet]) -> Snippet:
        operation, x = node.operation, arguments[0]
        match operation, node.arguments:
            case "&" | "|" | "ifelse", _:
                return self.call({"&": "both", "|": "either"}.get(operation, operation), *arguments)
            case "!", _:
                return self.compared("==", x, Snippet("0"))
            case "is.na", _:
                return self.counted(f"{x.within()}.isna()")
            case "sum" | "mean", _:
                return self.call("row_sum", *arguments, *["average=True"] * (operation == "mean"))
            case "round", (_, Number(digits)):
                return self.call("rounded", x, number(digits)) if digits else self.call("np.rint", x)
            case "abs" | "floor" | "ceiling", _:
                return self.call(f"np.{operation.removesuffix('ing')}", x)
        if operation in ACROSS:
            return Snippet(f"{self.call('side_by_side', *arguments).text}.{operation}(axis=1)")
        if operation in PRECEDENCE:
            return self.arithmetic(operation, arguments)
        return self.call("quietly", f"np.{operation}", x)

    def pasted(self, separator: str, parts: Sequence[Snippet]) -> Snippet:
        return self.call("paste", *parts, f"sep={separator}")

    def chosen_text(self, test: Snippet, yes: Snippet, no: Snippet) -> Snippet:
        return self.call("ifelse", test, yes, no, "object")

    def truth_as_text(self, x: Snippet) -> Snippet:
        return Snippet(f'{x.within()}.map({{0: "FALSE", 1: "TRUE"}}).astype(object)')

    def number_as_text(self, x: Snippet) -> Snippet:
        return Snippet(self.script.syntax.number_as_text.format(x=f"({x.text} + 0.0)"))
