"""From a typed formula and options to a specification."""

from collections.abc import Collection, Iterable, Mapping

from ..design.formula import parse_formula
from ..design.terms import Variable
from ..errors import InputError, Notice, named, quoted
from ..table.columns import level_name
from ..table.outcome import binary_levels, coded_event, rarer_level
from ..table.table import Table
from .editing import factor_columns
from .methods import method_named
from .spec import Spec


def starting_spec(table: Table, outcome: str, event: str | None, predictors: Iterable[str] = ()) -> Spec:
    """The plainest model of an outcome, from which clicks go on."""
    levels = binary_levels(table, outcome)
    if event is None:
        raise InputError(f"Choose which value of {quoted(outcome)} is the event: {named(levels, last='or')}.")
    return Spec(outcome, event, tuple((Variable(column),) for column in predictors))


def specify(
    table: Table,
    formula: str,
    reserved: Collection[str] = (),
    *,
    event: object = None,
    method: str = "logit",
    categorical: str | Iterable[str] = (),
    reference: Mapping[str, object] | None = None,
) -> tuple[Spec, tuple[Notice, ...]]:
    """`reserved` are columns with another role, which `.` leaves out."""
    outcome, terms = parse_formula(formula, table.columns, reserved)
    levels = binary_levels(table, outcome)
    chosen = coded_event(levels) if event is None else level_name(event)
    notices: tuple[Notice, ...] = ()
    if chosen is None:
        chosen = rarer_level(table, outcome)
        message = (
            f"{quoted(outcome)} holds {named(levels)}, and {quoted(chosen)} was taken as the event, "
            "since it is not the commoner. Name the event to choose the other."
        )
        notices = (Notice("event_guessed", message, (outcome,)),)
    factors = (categorical,) if isinstance(categorical, str) else tuple(categorical)
    references = tuple((column, level_name(level)) for column, level in (reference or {}).items())
    spec = Spec(outcome, chosen, terms, method_named(method).name, factors, references)
    for column in factors:
        table.column(column)
    for column, _ in references:
        if table.kind(column) != "categorical" and column not in (*factors, *factor_columns(spec)):
            raise InputError(
                f"{quoted(column)} is numeric, so it has no reference level. Make it categorical first."
            )
    return spec, notices
