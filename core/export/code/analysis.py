"""The middle of a script: from `data` as read to the training rows, ready for a model."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from ...arrays import Ints
from ...design.coding import Numeric, Woe, has_dummies
from ...design.terms import Variable
from ...errors import InputError, counted, quoted
from ...evaluate.assessment import Assessment
from ...model.code import Program
from ...model.fitted import Model
from ...prepare.conditions import DropDuplicates, KeepRows
from ...prepare.fills import FillWith
from ...prepare.replay import source_columns
from ...prepare.stacked import Unstack
from ...table.columns import as_numbers, levels_of
from ...table.reading.record import Reading
from ...table.split import ColumnSplit, DateSplit, draws_individuals, training_marks
from ...table.step import LearntStep, Step
from ...table.subset import Subset
from . import predictors
from .conditioning import condition_number, refuse_flat, refuse_imprecise
from .imputations import auxiliary_columns, rests_on_originals, write_mice, write_unstack
from .points import woe_column
from .programs import PythonScript, RScript, Script
from .reading.additions import read_files
from .reading.files import read_file
from .steps import compared, holds, route, write_step
from .survey import Respondents, needs_respondents, write_respondents

MOST_REPEATED = 20_000_000


@dataclass(frozen=True)
class ScriptFit:
    """What the script has made ready, under the script's names."""

    model: Model
    rows: str  # the frame of training rows
    response: str  # 0 or 1, a count of events, or a factor of classes
    terms: tuple[str, ...]  # of a formula; where a matrix is needed, the names of its columns
    weights: str = ""  # of any kind but trials; empty once frequencies have become repeated rows
    trials: str = ""
    cluster: str = ""
    unused: tuple[str, ...] = ()  # predictors that no term reads, though a row needs them to be scored
    rescale: bool = False  # the columns must be standardised for the fit
    respondents: Respondents | None = None  # of a survey that the fitted rows do not describe alone


def write_analysis(
    script: Script, assessment: Assessment, reading: Reading, program: Program[Any]
) -> ScriptFit:
    model, spec = assessment.model, assessment.model.spec
    refuse_imprecise(model, script.syntax.name, program.worst_condition)
    refuse_flat(model, script.syntax.name, program.most_flatness)
    filters = _prepare(script, assessment, reading)
    weight = _role(script, model, spec.weighting.column if spec.weighting else None, numeric=True)
    cluster = _role(script, model, _cluster_column(model), numeric=False)
    strata = _role(script, model, spec.strata, numeric=False)
    respondents = Respondents(weight, cluster, strata) if needs_respondents(model) else None
    if respondents:
        write_respondents(script, respondents, filters)
    _keep_subset(script, spec.subset)
    _mark_training(script, assessment)
    response = _response(script, model)
    _learnt_steps(script, assessment, response)
    write_mice(script, assessment, response)
    terms, needed, unused = _terms(script, model, program)
    rows = _training_rows(script, assessment, response, weight, [*needed, *filter(None, [cluster, strata])])
    rescale = _is_badly_scaled(model, program)
    if spec.has_trials:
        return ScriptFit(model, rows, response, terms, "", weight, cluster, unused, rescale)
    if weight and _needs_repeats(script, model, program):
        script.say("Each row stands for several individuals, and the errors need them one by one.")
        script.let("train", script.repeated(rows, weight))
        rows, weight = "train", ""
    return ScriptFit(model, rows, response, terms, weight, "", cluster, unused, rescale, respondents)


def _cluster_column(model: Model) -> str | None:
    spec = model.spec
    if spec.own_group_column or not model.robust or spec.group_column is None:
        return spec.own_group_column
    if model.table.column(spec.group_column).take(model.cases.rows).hasnans:
        raise InputError(
            f"The errors are clustered by {quoted(spec.group_column)}, which some rows lack, and a script's "
            "sandwich needs it in all. Fill those cells, or filter the rows out."
        )
    return spec.group_column


def _prepare(script: Script, assessment: Assessment, reading: Reading) -> list[str]:
    """A survey's filters wait until its design is known. Returns the columns that mark what they keep."""
    model, split, filters = assessment.model, assessment.split, []
    spec, table = model.spec, model.table
    tested = [condition.column for condition in spec.subset.conditions]
    roles = [
        spec.outcome,
        *spec.roles,
        *filter(None, [_cluster_column(model)]),
        *tested,
        *(split.columns if split else ()),
    ]
    steps = [*(step for step in table.steps if not isinstance(step, LearntStep)), *_shown_steps(model, roles)]
    names = [column.name for column in reading.columns]
    way = route(names, steps, [*roles, *model.inputs, *auxiliary_columns(model)])
    script.reserve([*way.sources, *(step.output for step in table.steps if step.output)])
    if table.additions:
        read_files(script, table, way.sources)
    else:
        read_file(script, table, reading, way.sources)
    for step, inputs in way.steps:
        if isinstance(step, DropDuplicates):
            script.say(f"{step.describe()}.")
            script.drop_duplicates([script.name(name) for name in inputs])
        elif isinstance(step, Unstack):
            write_unstack(script, model, step)
        elif isinstance(step, KeepRows) and needs_respondents(model):
            script.say(f"Mark the rows where {step.condition.describe()}.")
            filters.append(script.made("kept", holds(script, step.condition)))
        else:
            write_step(script, step)
    return filters


def _shown_steps(model: Model, roles: list[str]) -> Iterator[Step]:
    """A learnt column that is no predictor is the one that pages show, learnt from every row."""
    table = model.table
    learnt = [step for step in table.steps if isinstance(step, LearntStep)]
    for at, step in enumerate(learnt):
        later = learnt[at:]
        feeds = any(step.output in source_columns(later, [role]) and role != step.output for role in roles)
        if feeds and not step.new_column:
            raise InputError(
                f"Code cannot repeat the filling of {quoted(step.output)}, since a column made from it gives "
                "the outcome, weights, clusters, split or subset. Fill a copy instead."
            )
        if step.new_column and (
            step.output in roles or step.output in source_columns(learnt[at + 1 :], roles)
        ):
            yield step.learn(table.frame, np.ones(len(table)))


def _row_numbers(script: Script, variable: str, ids: Ints) -> str:
    script.let(variable, script.syntax.vector(map(str, (ids + 1).tolist())))
    return script.row_among.format(rows=variable)


def _keep_subset(script: Script, subset: Subset) -> None:
    if subset:
        script.say(f"This model is for {subset.describe()}.")
    for condition in subset.conditions:
        script.keep(holds(script, condition))
    if subset.excluded:
        excluded = _row_numbers(script, "excluded_rows", np.array(subset.excluded))
        script.keep(script.syntax.negation.format(test=excluded))


def _mark_training(script: Script, assessment: Assessment) -> None:
    split, table = assessment.split, assessment.model.table
    if split is None:
        return
    if isinstance(split, ColumnSplit):
        script.say(f"Split the rows {split.describe()}.")
        levels = levels_of(table.column(split.column))
        marks = [str(split.training)] if split.training in levels else training_marks(levels)
        script.let("training", script.among(script.name(split.column), marks))
    elif isinstance(split, DateSplit) and script.holds[script.name(split.column)] != "categorical":
        script.say(f"Split the rows {split.describe()}.")
        script.let("training", compared(script, script.name(split.column), "<", split.start))
    else:
        script.say(f"The rows that the split drew for training ({split.describe()}). The first is row 1.")
        ids = table.frame.index.to_numpy()[np.unique(assessment.offered.rows)]
        script.let("training", _row_numbers(script, "training_rows", ids))


def _response(script: Script, model: Model) -> str:
    spec, classes, name = model.spec, model.cases.classes, script.name(model.spec.outcome)
    if spec.has_trials:
        return _role(script, model, spec.outcome, numeric=True)
    predictors.refuse_long_numbers(script, spec.outcome, classes)
    if not model.method.single_score:
        script.say(
            "The classes, from lowest to highest." if model.method.ordered else "The base class comes first."
        )
        return script.made(f"{name}_class", script.factor(name, classes), "categorical")
    if classes == ("0", "1") and script.holds[name] == "numeric":
        return _role(script, model, spec.outcome, numeric=True)
    script.say(f"The event is {quoted(spec.event)}.")
    event = script.literals(name, [spec.event])[0]
    return script.made("event", script.syntax.indicator.format(x=script.ref(name), value=event))


def _role(script: Script, model: Model, column: str | None, numeric: bool) -> str:
    """The column's name, or that of a copy where becoming a predictor would change it."""
    if column is None:
        return ""
    name = script.name(column)
    if numeric and script.holds[name] != "numeric":
        return script.made(name, script.as_numbers(name))
    if column in (*model.spec.predictors, *model.inputs):
        return script.made(name, script.ref(name), script.holds[name])
    return name


def _learnt_steps(script: Script, assessment: Assessment, response: str) -> None:
    model = assessment.model
    by_median = model.spec.weighting is None and not model.table.imputations
    for step in model.learnt:
        if isinstance(step, FillWith) and isinstance(step.value, float) and by_median:
            script.say(f"Fill the gaps in {quoted(step.column)} with the median of the training rows.")
            lacking = model.table.column(model.spec.outcome).hasnans
            tests = [
                *(["training"] if assessment.split else []),
                *([script.known(response)] if lacking else []),
            ]
            name = script.name(step.column)
            median = script.median(name, script.syntax.all_of(tests) if tests else "")
            script.assign(
                script.name(step.output), script.syntax.filled.format(x=script.ref(name), value=median)
            )
        else:
            write_step(script, step, learnt=True)


def _needs_columns(script: Script, model: Model, program: Program[Any]) -> bool:
    """Whether a formula of factors and products would make other columns than the model's."""
    design, python = model.design, isinstance(script, PythonScript)
    if not program.takes_formula or _is_badly_scaled(model, program):
        return True
    lone = any(has_dummies(coding) and len(coding.levels) < 2 for coding in design.codings.values())
    if lone or len(model.problem.basis.kept) < len(design.columns):
        return True
    terms = set(map(frozenset, design.terms))
    nested = all(
        frozenset(part) in terms for t in terms if len(t) > 1 for part in combinations(t, len(t) - 1)
    )
    return not nested and (python or any(map(predictors.has_curve, design.codings)))


def _terms(
    script: Script, model: Model, program: Program[Any]
) -> tuple[tuple[str, ...], list[str], tuple[str, ...]]:
    """The formula's terms, the columns that a row must have, and those of them that no term reads."""
    design, by_column = model.design, _needs_columns(script, model, program)
    uses = Counter(variable.column for variable in design.codings)
    held: dict[Variable, list[str]] = {}
    spelled: dict[Variable, str] = {}
    needed: dict[Variable, str] = {}
    factors = {v: coding for v, coding in design.codings.items() if has_dummies(coding)}
    if factors:
        script.say("Each factor has the levels of the training rows, with its reference first.")
    for variable, factor in factors.items():
        source = predictors.level_source(script, factor)
        name = source if uses[variable.column] == 1 else script.fresh(f"{source}_factor")
        script.assign(name, script.factor(source, factor.levels), script.holds[source])
        held[variable], spelled[variable], needed[variable] = [name], name, name
    for variable, coding in design.codings.items():
        if isinstance(coding, Woe):
            name = woe_column(script, coding)
            held[variable], spelled[variable], needed[variable] = [name], name, name
        elif isinstance(coding, Numeric):
            needed[variable] = name = _usable_numbers(script, model, coding)
            if by_column or not (in_formula := _in_formula(script, model, variable, name)):
                held[variable] = names = predictors.numeric_columns(script, coding, name)
                in_formula = names[0] if len(names) == 1 else f"({' + '.join(names)})"
            spelled[variable] = in_formula
    names = list(dict.fromkeys(needed.values()))
    if not by_column:
        return tuple(":".join(spelled[variable] for variable in term) for term in design.terms), names, ()
    read = {part.variable for column in model.problem.columns for part in column.parts}
    unused = tuple(name for variable, name in needed.items() if variable not in read)
    return _design_columns(script, model, held), names, unused


def _usable_numbers(script: Script, model: Model, coding: Numeric) -> str:
    variable = coding.variable
    name = predictors.number_source(script, variable)
    column = model.table.column(variable.column)
    if (~coding.usable(column) & np.isfinite(as_numbers(column))).any():
        script.say(f"{variable.name} does not exist for some rows that the model was not fitted to.")
        script.blank(name, predictors.undefined(variable, script.ref(name), script.syntax.equals))
    return name


def _in_formula(script: Script, model: Model, variable: Variable, name: str) -> str:
    """Empty where the language's own function would make other columns."""
    if model.is_pooled and predictors.has_curve(variable):  # every imputation needs the same basis
        return ""
    if variable.transform == "poly" and isinstance(script, RScript) and model.spec.weighting is None:
        return variable.around(name)
    as_in_r = variable.transform == "ns" and not model.spec.truncated_powers
    if as_in_r and isinstance(script, RScript) and model.cases.counts.max() == 1:
        script.define("library(splines)")
        return variable.around(name)
    if predictors.has_curve(variable):
        return ""
    values = predictors.transformed(script, variable, name)
    return f"I({values})" if variable.transform == "power" else values


def _design_columns(script: Script, model: Model, held: dict[Variable, list[str]]) -> tuple[str, ...]:
    columns = model.problem.columns[1:]
    made = [c for c in columns if len(c.parts) > 1 or c.parts[0].is_level]
    aliased = len(model.design.columns) - 1 - len(columns)
    if made or aliased:
        less = f", less {counted(aliased, 'column')} that the others make redundant" if aliased else ""
        script.say(f"One column for each coefficient{less}.")
    return tuple(
        script.made(column.name, " * ".join(predictors.factors_of(script, column, held)))
        if column in made
        else held[column.parts[0].variable][column.parts[0].index]
        for column in columns
    )


def has_weightless_rows(model: Model) -> bool:
    weighting = model.spec.weighting
    return weighting is not None and not (as_numbers(model.table.column(weighting.column)) > 0).all()


def _training_rows(
    script: Script, assessment: Assessment, response: str, weight: str, needed: list[str]
) -> str:
    """The name of their frame."""
    model, rows = assessment.model, "data"
    spec, table = model.spec, model.table
    gaps = assessment.offered.n > model.n or table.column(spec.outcome).hasnans
    weightless = has_weightless_rows(model)
    if rests_on_originals(assessment):
        script.say("The rows to fit, as the original rows decide: a missing outcome is not imputed.")
        listing = _row_numbers(
            script, "fitted_rows", table.frame.index.to_numpy()[np.unique(model.cases.rows)]
        )
        script.let("train", script.rows_where.format(frame=rows, test=listing))
        _divide_counts(script, assessment, response, weight)
        return "train"
    if assessment.split or gaps or weightless:
        script.say("The rows to fit.")
    if assessment.split:
        script.let("train", script.rows_where.format(frame=rows, test="training"))
        rows = "train"
        _divide_counts(script, assessment, response, weight)
    if gaps:
        script.let("train", script.complete_rows(rows, [response, *needed]))
        rows = "train"
    if weightless:
        script.let("train", script.rows_where.format(frame=rows, test=f"{script.ref(weight, rows)} > 0"))
        rows = "train"
    return rows


def _divide_counts(script: Script, assessment: Assessment, response: str, weight: str) -> None:
    """A random split draws individuals, so a row of counts can lie partly on each side."""
    offered, split = assessment.offered, assessment.split
    if not (weight and offered.sample_design.has_counts and draws_individuals(split)):
        return
    script.add(*script.syntax.comment("The split drew individuals. These are each training row's share."))
    events, totals = offered.by_row
    for name, counts in [
        (weight, totals),
        *([(response, events)] if offered.sample_design.has_trials else []),
    ]:
        script.let(
            script.ref(name, "train"), script.syntax.vector(map(str, counts.astype(np.int64).tolist()))
        )


def _needs_repeats(script: Script, model: Model, program: Program[Any]) -> bool:
    by_row = model.robust or program.repeats_rows
    if model.spec.sample_design.has_sampling_weights or not by_row:
        return False
    if model.cases.size > MOST_REPEATED:
        raise InputError(
            f"{script.syntax.name} would need a row for each of the {model.cases.size:,} individuals to fit "
            f"this model, and a script is written for at most {MOST_REPEATED:,}."
        )
    return True


def _is_badly_scaled(model: Model, program: Program[Any]) -> bool:
    return program.rescales and condition_number(model) > 100
