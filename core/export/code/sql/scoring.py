"""One SELECT that scores the rows of a table named `data`, for SQLite and PostgreSQL."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ....arrays import Floats
from ....design.coding import Factor, Woe
from ....design.terms import Variable
from ....errors import InputError, quoted
from ....explain.user_rows import named_apart
from ....model.code import SqlCode
from ....model.scoring_model import ScoringModel
from ....prepare.conditions import DropDuplicates, KeepRows
from ....prepare.replay import source_columns
from ....prepare.stacked import Unstack
from ....table.reading.record import ColumnReading, reading_of
from ....table.step import LearntStep, Step
from ....table.table import Table
from .. import points, predictors
from ..steps import route, write_step
from ..syntax import SQL, number
from .joins import Sources
from .query import Query, grouped, identifier

_FURTHEST = 700  # PostgreSQL refuses an EXP that overflows or underflows
_LONGEST_NAME = 63  # bytes; PostgreSQL cuts off the rest


def sql_query(model: ScoringModel, table: Table) -> str:
    """`table` says how the file's columns were read. Its rows are not used."""
    query, columns = Query(), _file_columns(table)
    way = route(list(columns), _scoring_steps(model), [*model.inputs, *_group_column(model)])
    sources = Sources(model, table, columns, way.sources)
    for name in way.sources:
        sources.read(query, name)
    for step, _ in way.steps:
        write_step(query, step)
    for step in model.learnt:
        write_step(query, step, learnt=True)
    held = _variables(query, model)
    products = [" * ".join(predictors.factors_of(query, c, held)) for c in model.design.columns[1:]]
    answers = _answers(_Sql(query, products), model, _own_intercept(query, model))
    if model.risk_score:
        answers["risk_score"] = points.risk_total(query, model.risk_score)
    names = _names_apart(list(answers), table, columns)
    pairs = zip(answers.values(), names, strict=True)
    selected = ",\n  ".join(f"{query.subquery(answer)} AS {identifier(name)}" for answer, name in pairs)
    return "\n".join([*_heading(model, sources), f"SELECT data.*,\n  {selected}\n{sources.from_clause()};\n"])


def _heading(model: ScoringModel, sources: Sources) -> list[str]:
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
        *["The app imputes a missing predictor, which a query cannot."] * bool(spec.imputation),
        *([points.about_points(model.point_scale)] if model.point_scale else []),
        "The table has the file's columns, either typed or as the file's own text.",
        *sources.sentences(),
        *subset,
        *(
            f"A row whose {quoted(column)} the model was fitted to gets that group's own intercept; any "
            "other, or NULL, gets the average over the groups. Those intercepts tell of each group's "
            "outcomes, so guard this query as you do the data."
            for column in _group_column(model)
        ),
    ]
    return [line for sentence in sentences for line in SQL.comment(sentence)]


def _group_column(model: ScoringModel) -> list[str]:
    return [str(model.spec.own_group_column)] if model.known_groups else []


def _own_intercept(query: Query, model: ScoringModel) -> str:
    """A column that is NULL for a new group; empty without random intercepts."""
    if not (known := model.known_groups):
        return ""
    name = predictors.level_source(query, Factor(Variable(str(model.spec.own_group_column)), known.names))
    intercepts = points.looked_up(query, name, known.names, known.intercepts.tolist())
    query.say("The intercept of each known group")
    return query.ref(query.made("intercept", intercepts))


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
    fixed = [step for step in model.steps if not isinstance(step, LearntStep | DropDuplicates | Unstack)]
    unknown = set(source_columns(model.steps, [model.spec.outcome]))
    return [
        step
        for at, step in enumerate(fixed)
        if not isinstance(step, KeepRows) or unknown.isdisjoint(source_columns(fixed[:at], step.inputs))
    ]


def _variables(query: Query, model: ScoringModel) -> dict[Variable, list[str]]:
    held = {}
    for variable, coding in model.design.codings.items():
        if isinstance(coding, Woe):
            held[variable] = [points.woe_column(query, coding)]
            query.tests.append(query.known(held[variable][0]))
            continue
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


@dataclass(frozen=True)
class _Sql:
    """What a method's SQL can call. See `core.model.code`."""

    query: Query
    products: list[str]  # one a design column, after the intercept

    def say(self, words: str) -> None:
        self.query.say(words)

    def number(self, value: float) -> str:
        return number(value)

    def made(self, stem: str, values: str) -> str:
        return self.query.ref(self.query.made(stem, values))

    def exp(self, x: str) -> str:
        far = _FURTHEST
        return f"EXP(CASE WHEN {x} > {far} THEN {far} WHEN {x} < -{far} THEN -{far} ELSE {x} END)"

    def weighted_sum(self, products: Iterable[tuple[float, str]]) -> str:
        return " ".join(predictors.weighted_sum(0, products))

    def score(self, intercept: float, slopes: Floats) -> str:
        used = ((slope, product) for slope, product in zip(slopes, self.products, strict=True) if slope)
        groups = ["\n    ".join(group) for group in grouped(predictors.weighted_sum(intercept, used))]
        total = groups[0] + "".join(f"\n    + (0 {group})" for group in groups[1:])
        return self.made("score", f"CAST({total} AS DOUBLE PRECISION)")


def _answers(sql: SqlCode, model: ScoringModel, own_intercept: str) -> dict[str, str]:
    """The expression of each column to add, by its name."""
    estimates, method = np.nan_to_num(model.estimates), model.method
    if why := method.why_no_probability:
        raise InputError(f"A query would add each row's probability. {why}")
    sql.say("The linear predictor")
    if method.classes and method.classes.sql:
        chances = method.classes.sql(sql, estimates, len(model.classes))
        return {f"probability_{level}": one for level, one in zip(model.classes, chances, strict=True)}
    if method.single_score and method.scale.sql and model.scale.sql:
        score = sql.score(estimates[0], estimates[1:])
        chance = model.scale.sql(sql, score)
        if own_intercept:
            chance = f"COALESCE({method.scale.sql(sql, f'({score} + {own_intercept})')}, {chance})"
        scale = model.point_scale
        return {"probability": chance} | ({"points": points.points_of(scale, score)} if scale else {})
    raise InputError(method.sentence("cannot be written as SQL code"))


def _names_apart(ours: list[str], table: Table, theirs: Iterable[str]) -> list[str]:
    """As in a scored file, the columns added take no name that the file has."""
    reading = reading_of(table)
    taken = [*theirs, *(column.name for column in (reading.columns_left_out if reading else ()))]
    names = list(named_apart(pd.DataFrame(columns=ours), pd.DataFrame(columns=taken)).columns)
    if len({name.lower().encode()[:_LONGEST_NAME] for name in names}) < len(names):
        raise InputError("A database could not tell the names of these classes apart. Rename them.")
    return names
