"""One SELECT that scores the rows of a table named `data`, for SQLite and PostgreSQL."""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...design.coding import Factor
from ...design.terms import Variable
from ...errors import InputError, quoted
from ...explain.user_rows import named_apart
from ...model.scoring_model import ScoringModel
from ...prepare.conditions import DropDuplicates, KeepRows
from ...prepare.replay import source_columns
from ...table.reading.record import ColumnReading, reading_of
from ...table.step import LearntStep, Step
from ...table.table import Table
from . import predictors
from .query import Query, grouped, identifier
from .sql_cells import read_column
from .steps import route, write_step
from .syntax import SQL, number

_FURTHEST = 700  # PostgreSQL refuses an EXP that overflows or underflows
_LONGEST_NAME = 63  # bytes; PostgreSQL cuts off the rest
# Abramowitz and Stegun 26.2.17: the normal tail to 7.5e-8, since neither database has it.
_TAIL_STEP = 0.2316419
_TAIL = (0.319381530, -0.356563782, 1.781477937, -1.821255978, 1.330274429)


def sql_query(model: ScoringModel, table: Table) -> str:
    """`table` says how the file's columns were read. Its rows are not used."""
    query, columns = Query(), _file_columns(table)
    way = route(list(columns), _scoring_steps(model), model.inputs)
    for name in way.sources:
        read_column(query, columns[name], model, table)
    for step, _ in way.steps:
        write_step(query, step)
    for step in model.learnt:
        write_step(query, step, learnt=True)
    held = _variables(query, model)
    products = [" * ".join(predictors.factors_of(query, c, held)) for c in model.design.columns[1:]]
    answers = _answers(query, model, products)
    names = _names_apart(list(answers), table, columns)
    pairs = zip(answers.values(), names, strict=True)
    selected = ",\n  ".join(f"{query.subquery(answer)} AS {identifier(name)}" for answer, name in pairs)
    return "\n".join([*_heading(model), f"SELECT data.*,\n  {selected}\nFROM data;\n"])


def _heading(model: ScoringModel) -> list[str]:
    spec = model.spec
    subset = [f"It learnt only from {spec.subset.describe()}."] if spec.subset.conditions else []
    sentences = [
        f"{model.method.label} model {spec.formula}, from Logit Lab, for SQLite 3.35+ and PostgreSQL.",
        *(
            [f"The probability is that of {quoted(spec.event)}."]
            if spec.event and not spec.has_trials
            else []
        ),
        "It is NULL for a missing value that no step fills, an unseen level, or a filtered-out row.",
        "The table has the file's columns, either typed or as the file's own text.",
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
    groups = ["\n    ".join(group) for group in grouped(pieces)]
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
    return dict(zip(names, chances, strict=True))


def _names_apart(ours: list[str], table: Table, theirs: Iterable[str]) -> list[str]:
    """As in a scored file, the columns added take no name that the file has."""
    reading = reading_of(table)
    taken = [*theirs, *(column.name for column in (reading.columns_left_out if reading else ()))]
    names = list(named_apart(pd.DataFrame(columns=ours), pd.DataFrame(columns=taken)).columns)
    if len({name.lower().encode()[:_LONGEST_NAME] for name in names}) < len(names):
        raise InputError("A database could not tell the names of these classes apart. Rename them.")
    return names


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
