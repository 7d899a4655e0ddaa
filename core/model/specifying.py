"""From a typed formula and options to a specification."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Literal

from ..design.formula import parse_formula
from ..design.groups import GroupTerm, second_grouping
from ..design.terms import Variable
from ..errors import InputError, Notice, named, quoted
from ..prepare.stacked import numbering_columns
from ..table.cases import TRIAL_CLASSES, Weighting
from ..table.columns import level_name
from ..table.outcome import (
    MOST_CLASSES,
    binary_levels,
    checked_order,
    class_order,
    coded_event,
    natural_order,
    outcome_levels,
    rarer_level,
)
from ..table.reading.record import labelled_event
from ..table.sample_design import WeightKind
from ..table.subset import Subset, comma_separated, parse_subset
from ..table.table import Table
from .binning import typed_bins
from .editing import (
    factor_columns,
    keeping_usual_errors,
    method_for,
    usual_errors,
    with_method,
    without_column,
)
from .imputation_spec import Imputation
from .made_columns import with_made_columns
from .methods import LOGIT, MULTINOMIAL, method_named
from .points import typed_scale
from .rules import refuse_impossible
from .spec import Errors, Intervals, Spec


def starting_spec(table: Table, outcome: str, event: str | None, predictors: Iterable[str] = ()) -> Spec:
    """The plainest model of an outcome, from which clicks go on."""
    spec = Spec(outcome, "", tuple((Variable(column),) for column in predictors))
    if table.kind(outcome) == "numeric" and table.column(outcome).nunique() > MOST_CLASSES:
        return spec  # a count of events, which waits for its column of trials
    levels = outcome_levels(table, outcome)
    if len(levels) > 2:
        # It is right whether or not the classes have an order, which only the user knows.
        return replace(spec, method=MULTINOMIAL.name, levels=natural_order(levels) or ())
    if event is None:
        raise InputError(f"Choose which value of {quoted(outcome)} is the event: {named(levels, last='or')}.")
    return replace(spec, event=event)


def with_weighting(table: Table, spec: Spec, weighting: Weighting | None, event: str | None) -> Spec:
    """The column stops being a predictor. Trials turn the outcome into a count, and `event` turns it back."""
    changed = replace(without_column(spec, weighting.column) if weighting else spec, weighting=weighting)
    if changed.has_trials == spec.has_trials:
        return keeping_usual_errors(spec, changed)
    start = (
        Spec("", TRIAL_CLASSES[1], method=LOGIT.name)
        if changed.has_trials
        else starting_spec(table, spec.outcome, event)
    )
    suits = method_named(start.method).single_score == method_named(spec.method).single_score
    if not suits:
        changed = replace(changed, method=start.method, penalty=None, coefficients=())
    return keeping_usual_errors(spec, replace(changed, event=start.event, levels=start.levels))


def with_subset(table: Table, spec: Spec, subset: Subset) -> Spec:
    """Where that changes which values of the outcome are left, the method, event and order follow."""
    changed = replace(spec, subset=subset)
    if spec.has_trials:
        return changed
    try:
        if len(every := outcome_levels(table, spec.outcome)) == 2:
            return changed
        levels = outcome_levels(table, spec.outcome, subset)
    except InputError:
        return changed  # the fit will say why
    if len(levels) == 2:
        name = spec.method if method_named(spec.method).single_score else LOGIT.name
        event = spec.event if spec.event in levels else _likely_event(table, changed, levels)[0]
        return replace(with_method(changed, name, levels, event), event=event)
    if method_named(spec.method).single_score:
        return with_method(changed, MULTINOMIAL.name, levels, None)
    known = not spec.levels or set(spec.levels) >= set(levels)
    return changed if known else replace(changed, levels=natural_order(every) or ())


def specify(
    table: Table,
    formula: str,
    reserved: Collection[str] = (),
    *,
    event: object = None,
    levels: str | Iterable[object] = (),
    method: str = "logit",
    categorical: str | Iterable[str] = (),
    reference: Mapping[str, object] | None = None,
    penalty: float | None = None,
    weights: str | None = None,
    sampling_weights: str | None = None,
    trials: str | None = None,
    se: Errors | None = None,
    cluster: str | None = None,
    strata: str | None = None,
    matched: str | None = None,
    ci: Intervals | None = None,
    confidence: float = 0.95,
    prevalence: float | None = None,
    subset: str | Iterable[str] = (),
    exclude_rows: Iterable[int] = (),
    impute: int | Literal["auto"] | None = None,
    impute_with: str | Iterable[str] = (),
    seed: int = Imputation.seed,
    bins: Mapping[str, object] | None = None,
    points: str | Iterable[float] | None = None,
    risk_score: int | None = None,
) -> tuple[Spec, tuple[Notice, ...]]:
    """`reserved` are columns with another role, which `.` leaves out. Rows count from 1."""
    options = Spec(
        "",
        "",
        method=method,
        categorical=_several(categorical),
        references=tuple((column, level_name(level)) for column, level in (reference or {}).items()),
        weighting=_weighting({"frequency": weights, "sampling": sampling_weights, "trials": trials}),
        confidence=confidence,
        subset=parse_subset(table, _several(subset), exclude_rows),
        penalty=penalty,
        cluster=cluster,
        strata=strata,
        groups=None if matched is None else GroupTerm("matched", matched),
        intervals=ci or "wald",
        prevalence=prevalence,
        imputation=_imputation(table, impute, _several(impute_with), seed),
        points=None if points is None else typed_scale(points),
        risk_points=risk_score,
    )
    parsed = parse_formula(formula, table.frame, (*reserved, *options.roles, *_outside(table, options)))
    if parsed.trials:
        if trials not in (None, parsed.trials):
            raise InputError("cbind() gives the trials, so they cannot also be named apart from it.")
        given: dict[WeightKind, str | None] = {"frequency": weights, "sampling": sampling_weights}
        options = replace(options, weighting=_weighting(given | {"trials": parsed.trials}))
    spec = replace(options, outcome=parsed.outcome, terms=parsed.terms, made=parsed.made)
    spec, table = _with_group_term(spec, parsed.groups), with_made_columns(table, spec)
    spec = replace(spec, errors=se or usual_errors(spec))
    refuse_impossible(spec)
    if ci:
        method_named(spec.method).require(ci)
    _check_columns(table, spec)
    order = comma_separated(levels) if isinstance(levels, str) else levels
    spec, unused = typed_bins(table, spec, bins or {})
    spec, notices = _with_classes(
        table, spec, None if event is None else level_name(event), tuple(map(level_name, order))
    )
    return spec, (*notices, *unused)


def _with_group_term(spec: Spec, typed: GroupTerm | None) -> Spec:
    """The formula's groups, or the option's. They choose the method, unless another was asked for."""
    if typed and spec.groups and typed != spec.groups:
        raise second_grouping(typed, spec.groups)
    groups = typed or spec.groups
    return replace(
        spec, groups=groups, method=method_for(groups) if spec.method == LOGIT.name else spec.method
    )


def _outside(table: Table, spec: Spec) -> tuple[str, ...]:
    """The columns that only serve imputation."""
    return (*numbering_columns(table.steps), *(spec.imputation.auxiliary if spec.imputation else ()))


def _several(names: str | Iterable[str]) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _imputation(table: Table, count: object, auxiliary: tuple[str, ...], seed: int) -> Imputation | None:
    if table.imputations:
        if count is not None or auxiliary:
            raise InputError("These data already hold imputations, which are pooled. No more can be made.")
        return Imputation()
    if count is None and not auxiliary:
        return None
    if count in (None, "auto"):
        return Imputation(None, auxiliary, seed)
    if not str(count).isdecimal():
        raise InputError(
            f"The number of imputations must be a whole number or auto, not {quoted(str(count))}."
        )
    return Imputation(int(str(count)), auxiliary, seed)


def _weighting(columns: Mapping[WeightKind, str | None]) -> Weighting | None:
    given = [Weighting(kind, column) for kind, column in columns.items() if column is not None]
    if len(given) > 1:
        raise InputError("A model takes one of frequency weights, sampling weights and trials, not several.")
    return given[0] if given else None


def _check_columns(table: Table, spec: Spec) -> None:
    for column in (*spec.categorical, *spec.roles):
        table.column(column)
    for column, _ in spec.references:
        if table.kind(column) != "categorical" and column not in (*spec.categorical, *factor_columns(spec)):
            raise InputError(
                f"{quoted(column)} is numeric, so it has no reference level. Make it categorical first."
            )
        if column == spec.outcome:
            raise InputError(
                f"{quoted(column)} is the outcome: name its event, or give its levels with the base first."
            )


def _with_classes(
    table: Table, spec: Spec, event: str | None, order: tuple[str, ...]
) -> tuple[Spec, tuple[Notice, ...]]:
    outcome, method = spec.outcome, method_named(spec.method)
    if spec.has_trials:
        if event is not None or order:
            raise InputError(f"With trials, {quoted(outcome)} counts the events: it has no event or levels.")
        return replace(spec, event=TRIAL_CLASSES[1]), ()
    if not method.single_score:
        if event is not None:
            raise InputError(
                "A model of several classes has no single event. Give the levels' order instead."
            )
        return replace(spec, levels=class_order(table, outcome, order, method.ordered, spec.subset)), ()
    levels = binary_levels(table, outcome, spec.subset)
    if order:
        last = checked_order(outcome, levels, order)[1]
        if event not in (None, last):
            raise InputError(f"The last of two levels is the event, so it cannot be {quoted(event)}.")
        event = last
    chosen, guessed = (event, False) if event else _likely_event(table, spec, levels)
    if not guessed:
        return replace(spec, event=chosen), ()
    message = (
        f"{quoted(outcome)} holds {named(levels)}, and {quoted(chosen)} was taken as the event, "
        "since it is not the commoner. Name the event to choose the other."
    )
    return replace(spec, event=chosen), (Notice("event_guessed", message, (outcome,)),)


def _likely_event(table: Table, spec: Spec, levels: list[str]) -> tuple[str, bool]:
    """The event among two levels, and whether it is only a guess."""
    if coded := coded_event(levels) or labelled_event(table, spec.outcome):
        return coded, False
    return rarer_level(table, spec.outcome, spec.weighting, spec.subset), True
