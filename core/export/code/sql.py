"""One SELECT that scores the rows of a table named `data`, for SQLite and PostgreSQL."""

import itertools
import re
from collections.abc import Mapping, Sequence

import numpy as np

from ...arrays import Floats
from ...design.coding import Factor
from ...design.terms import Variable
from ...errors import InputError, quoted
from ...model.scoring_model import ScoringModel
from ...prepare.conditions import DropDuplicates, KeepRows
from ...prepare.replay import source_columns
from ...table.reading.record import ColumnReading, reading_of
from ...table.step import LearntStep, Step
from ...table.table import Table
from . import predictors
from .cells import changes_of
from .steps import route, write_step
from .syntax import SQL, number, without_nul
from .writer import Writer

_FURTHEST = 700  # PostgreSQL refuses an EXP that overflows or underflows
_ADDED_AT_ONCE = 40  # SQLite limits how deep an expression goes
_LONGEST_NAME = 63  # bytes; PostgreSQL cuts off the rest
# Abramowitz and Stegun 26.2.17: the normal tail to 7.5e-8, since neither database has it.
_TAIL_STEP = 0.2316419
_TAIL = (0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429)
_TRUTHS = {"true": "TRUE", "1": "TRUE", "false": "FALSE", "0": "FALSE"}


def _identifier(name: str) -> str:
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

    def recoded(self, x: str, changes: Mapping[str, str]) -> str:
        cases = "".join(f"\n    WHEN {SQL.text(old)} THEN {SQL.text(new)}" for old, new in changes.items())
        return f"CASE {x}{cases} ELSE {x} END"

    def binned(self, x: str, edges: Sequence[float], levels: Sequence[str], edge_goes_up: bool) -> str:
        tests = [
            *(f"{x} {'<' if edge_goes_up else '<='} {number(edge)}" for edge in edges),
            f"{x} IS NOT NULL",
        ]
        cases = (f"WHEN {test} THEN {SQL.text(level)}" for test, level in zip(tests, levels, strict=True))
        return "CASE " + "\n    ".join(cases) + " END"

    def parse_dates(self, name: str, into: str, formats: Sequence[str], read: bool = False) -> None:
        self.assign(into, _year_first(self.ref(name), formats[0]), "categorical")
        self.check_dates(into)

    def check_dates(self, name: str) -> None:
        """From text that starts year-month-day to a whole time of day, or NULL if it is no date."""
        x = self.ref(name)
        self.assign(name, f"SUBSTR(REPLACE({x}, 'T', ' ') || SUBSTR(' 00:00:00', LENGTH({x}) - 9), 1, 19)")
        x = self.ref(name)
        year, month = f"CAST(SUBSTR({x}, 1, 4) AS INTEGER)", f"SUBSTR({x}, 6, 2)"
        leap = f"{year} % 4 = 0\n    AND ({year} % 100 > 0 OR {year} % 400 = 0)"
        last = (
            f"CASE WHEN {month} IN ('04', '06', '09', '11') THEN '30'\n    WHEN {month} <> '02' THEN '31'"
            f"\n    WHEN {leap} THEN '29' ELSE '28' END"
        )
        self.assign(
            name,
            f"CASE WHEN {x} NOT LIKE '____-__-__ __:__:__' OR LTRIM({x}, '0123456789-: ') <> '' THEN NULL"
            f"\n    WHEN {month} BETWEEN '01' AND '12' AND SUBSTR({x}, 9, 2) BETWEEN '01' AND\n    {last}"
            f" THEN {x} END",
            "date",
        )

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


def _year_first(x: str, spelling: str) -> str:
    """Days and months may have one digit or two, where something separates them."""
    order, separator = re.findall("%(.)", spelling), re.sub("%.", "", spelling)[:1]
    cases = []
    for day, month in itertools.product((2, 1) if separator else (2,), repeat=2):
        widths, start, parts = {"Y": 4, "m": month, "d": day}, 1, {}
        for part in order:
            parts[part] = ("'0' || " if widths[part] == 1 else "") + f"SUBSTR({x}, {start}, {widths[part]})"
            start += widths[part] + len(separator)
        shape = separator.join("_" * widths[part] for part in order)
        cases.append(f"WHEN {x} LIKE '{shape}' THEN " + " || '-' || ".join(parts[part] for part in "Ymd"))
    return "CASE " + "\n    ".join(cases) + " END"


def sql_query(model: ScoringModel, table: Table) -> str:
    """`table` says how the file's columns were read. Its rows are not used."""
    query, columns = Query(), _file_columns(table)
    way = route(list(columns), _scoring_steps(model), model.inputs)
    for name in way.sources:
        _read(query, columns[name])
    for step, _ in way.steps:
        write_step(query, step)
    for step in model.learnt:
        write_step(query, step, learnt=True)
    held = _variables(query, model)
    products = [" * ".join(predictors.factors_of(query, c, held)) for c in model.design.columns[1:]]
    answers = _answers(query, model, products)
    selected = ",\n  ".join(f"{query.subquery(answer)} AS {name}" for name, answer in answers.items())
    return "\n".join([*_heading(model), f"SELECT data.*,\n  {selected}\nFROM data;\n"])


def _heading(model: ScoringModel) -> list[str]:
    spec = model.spec
    subset = [f"It learnt only from {spec.subset.describe()}."] if spec.subset.conditions else []
    sentences = [
        f"{model.method.label} model {spec.formula}, from Logit Lab, for SQLite 3.35+ and PostgreSQL.",
        *([f"The probability is that of {quoted(spec.event)}."] if spec.event and not spec.grouped else []),
        "It is NULL for a missing value that no step fills, an unseen level, or a filtered-out row.",
        "The table has the file's columns, with numbers stored as numbers and dates as dates or "
        "year-month-day.",
        *subset,
    ]
    return [line for sentence in sentences for line in SQL.comment(sentence)]


def _file_columns(table: Table) -> dict[str, ColumnReading]:
    if reading := reading_of(table):
        return {column.name: column for column in reading.columns}
    if any(not isinstance(step, LearntStep) for step in table.steps):
        raise InputError(
            "These data did not come from a file, so their preparation cannot be written as SQL."
        )
    return {name: ColumnReading(name, 0, name, table.kind(name)) for name in table.columns}


def _scoring_steps(model: ScoringModel) -> list[Step]:
    """As for new rows in the app: repeats stay, and no filter asks about the outcome."""
    fixed = [step for step in model.steps if not isinstance(step, LearntStep | DropDuplicates)]
    unknown = set(source_columns(model.steps, [model.spec.outcome]))
    return [
        step
        for at, step in enumerate(fixed)
        if not isinstance(step, KeepRows) or unknown.isdisjoint(source_columns(fixed[:at], step.inputs))
    ]


def _read(query: Query, column: ColumnReading) -> None:
    name, cell = query.name(column.name), f"data.{_identifier(column.name)}"
    if column.read_as == "numeric":
        query.assign(name, SQL.text_as_number.format(x=cell))
    else:
        query.assign(name, f"NULLIF(TRIM(CAST({cell} AS TEXT)), '')", "categorical")
    if column.read_as == "date":
        query.check_dates(name)
        return
    if column.read_as == "categorical":
        codes = {f"{code}{end}": level for code, level in column.value_labels for end in ("", ".0")}
        changes = changes_of(column)
        truths = _TRUTHS if {"TRUE", "FALSE"} <= set(changes.values()) else {}
        # A column may hold the labels instead of the codes, and a label may look like a code.
        if changes := truths | changes | codes:
            query.assign(name, query.recoded(query.ref(name), changes), "categorical")
    if query.literals(name, column.missing):
        query.blank(name, query.among(name, column.missing))


def _variables(query: Query, model: ScoringModel) -> dict[Variable, list[str]]:
    held = {}
    for variable, coding in model.design.codings.items():
        if isinstance(coding, Factor):
            held[variable] = [predictors.level_source(query, coding)]
            query.tests.append(query.among(held[variable][0], coding.levels))
            continue
        name = predictors.number_source(query, variable)
        if test := predictors.undefined(variable, query.ref(name), SQL.equals):
            name = query.made(name, SQL.blanked.format(x=query.ref(name), test=test))
        query.tests.append(query.known(name))
        held[variable] = predictors.numeric_columns(query, coding, name)
    return held


def _score(query: Query, intercept: float, slopes: Floats, products: list[str]) -> str:
    used = ((slope, product) for slope, product in zip(slopes, products, strict=True) if slope)
    pieces = predictors.weighted_sum(intercept, used)
    groups = ["\n    ".join(pieces[at : at + _ADDED_AT_ONCE]) for at in range(0, len(pieces), _ADDED_AT_ONCE)]
    total = groups[0] + "".join(f"\n    + (0 {group})" for group in groups[1:])
    return query.ref(query.made("score", f"CAST({total} AS DOUBLE PRECISION)"))


def _exp(x: str) -> str:
    far = _FURTHEST
    return f"EXP(CASE WHEN {x} > {far} THEN {far} WHEN {x} < -{far} THEN -{far} ELSE {x} END)"


def _answers(query: Query, model: ScoringModel, products: list[str]) -> dict[str, str]:
    """The expression of each column to add, by its name."""
    estimates, classes = np.nan_to_num(model.estimates), model.classes
    query.say("The linear predictor")
    if model.method.single_score:
        return {
            "probability": _probability(query, model, _score(query, estimates[0], estimates[1:], products))
        }
    if model.method.ordered:
        score = _score(query, 0, estimates[: len(products)], products)
        below = [
            "0",
            *(f"1 / (1 + {_exp(f'{score} - ({number(cut)})')})" for cut in estimates[len(products) :]),
        ]
        chances = [f"{upper}\n    - {lower}" for lower, upper in itertools.pairwise([*below, "1"])]
    else:
        scores = [
            "0",
            *(_score(query, row[0], row[1:], products) for row in estimates.reshape(len(classes) - 1, -1)),
        ]
        chances = [
            "1 / (1 + " + "\n    + ".join(_exp(f"{other} - {own}") for other in scores if other != own) + ")"
            for own in scores
        ]
    names = [f"probability_{level}" for level in classes]
    if len({name.lower().encode()[:_LONGEST_NAME] for name in names}) < len(names):
        raise InputError("A database could not tell the names of these classes apart. Rename them.")
    return dict(zip(map(_identifier, names), chances, strict=True))


def _probability(query: Query, model: ScoringModel, score: str) -> str:
    if model.method.scale == "probability":
        return score
    if model.method.scale == "log-odds":
        return f"1 / (1 + {_exp(f'-{score}')})"
    query.say("The normal curve's tail, to within 0.0000001")
    z = query.ref(query.made("z", f"CASE WHEN ABS({score}) > 30 THEN 30 ELSE ABS({score}) END"))
    t = query.ref(query.made("t", f"1 / (1 + {_TAIL_STEP} * {z})"))
    series = " ".join(predictors.weighted_sum(0, ((b, f"POWER({t}, {at})") for at, b in enumerate(_TAIL, 1))))
    tail = query.ref(query.made("tail", f"EXP(-{z} * {z} / 2) / SQRT(2 * PI())\n    * ({series})"))
    return f"CASE WHEN {score} > 0 THEN 1 - {tail} ELSE {tail} END"
