"""Supervised bins in a model: setting them, learning them in a fit, and what they cost its tests."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from ..design.coding import Coding
from ..design.terms import Variable, variables_of
from ..design.woe import learn_woe
from ..errors import InputError, Notice, named, quoted
from ..prepare.binned import Bins, IntoBins, edge_name
from ..prepare.bins import MOST_BINS
from ..table.cases import Cases
from ..table.columns import at_limit_scale, is_number, level_name, levels_of
from ..table.subset import comma_separated
from ..table.table import Table
from .method import Method
from .spec import Spec

# They would take each bin's weight as known. On noise, most Wald tests of a learnt term would then reject.
BINS_HAVE_NO_ERRORS = (
    "The bins' weights come from the same outcomes, so there are no valid standard errors or intervals."
)


def why_no_bins(spec: Spec, method: Method) -> Iterator[str]:
    """Of a specification that has `woe()` terms."""
    if not method.single_score:
        yield "woe() weighs events against non-events, so it needs a yes/no model."
    if not method.has_probability:
        yield "woe() compares event rates, which matched sets fix by design. Cut it into ranges instead."
    if spec.groups and method.has_probability:
        yield "woe() pools event rates over the groups, which random intercepts keep apart. Use clusters."
    if method.given:
        yield "woe() is learnt from the rows, so it cannot be entered by hand. Cut it into ranges instead."
    if spec.imputation:
        yield "woe() gives missing cells a bin of their own, so it cannot be pooled over imputations."
    for variable in variables_of(spec.terms):
        if variable.column in spec.binned and variable.transform != "woe":
            yield f"{quoted(variable.column)} is in bins, so the model cannot also have {variable.name}."


def learn_bins(
    spec: Spec, frame: pd.DataFrame, cases: Cases
) -> tuple[pd.DataFrame, tuple[IntoBins, ...], dict[Variable, Coding]]:
    """The training rows in their bins, the steps that put them there, and each `woe()` term's coding."""
    given, steps, codings = {one.column: one for one in spec.bins}, [], dict[Variable, Coding]()
    for name in spec.binned:
        variable = Variable(name, "woe")
        step, codings[variable] = learn_woe(
            variable, frame[name], cases.outcome, cases.fit_weight, given.get(name), name in spec.categorical
        )
        frame = step.apply(frame)
        steps.append(step)
    return frame, tuple(steps), codings


def is_by_hand(spec: Spec, step: IntoBins) -> bool:
    """Edges do not count for a column that has since become categorical."""
    return any(
        one.column == step.column and (one.edges is None or step.edges is not None) for one in spec.bins
    )


def bin_notices(spec: Spec, steps: Iterable[IntoBins]) -> Iterator[Notice]:
    given = {one.column: one.edges for one in spec.bins}
    for step in steps:
        if step.column in given and not is_by_hand(spec, step):
            message = (
                f"{quoted(step.column)} now has levels, so its bins are learnt, and not cut at your edges."
            )
            yield Notice("bins_unused", message, (step.column,))
        if step.edges is not None and (
            idle := [e for e in given.get(step.column) or () if e not in step.edges]
        ):
            edges = named(edge_name(edge, step.is_date) for edge in idle)
            message = f"{quoted(step.column)} is not cut at {edges}, which would leave a bin without rows."
            yield Notice("empty_bins", message, (step.column,))


def with_bins(spec: Spec, column: str, bins: Bins | None) -> Spec:
    """None has the column's bins learnt again."""
    others = tuple(one for one in spec.bins if one.column != column)
    return replace(spec, bins=(*others, *([checked_bins(bins)] if bins else [])))


def checked_bins(bins: Bins) -> Bins:
    edges = bins.edges or ()
    if len(edges) >= MOST_BINS:
        raise InputError(f"{quoted(bins.column)} can have at most {MOST_BINS} bins, not {len(edges) + 1:,}.")
    if not np.isfinite(edges).all() or (np.diff(edges) <= 0).any():
        raise InputError(f"The edges of {quoted(bins.column)} must be finite, and each above the one before.")
    return bins


def typed_bins(table: Table, spec: Spec, typed: Mapping[str, object]) -> tuple[Spec, tuple[Notice, ...]]:
    """By column: "each", edges such as "12,24", or levels to merge such as "a+b,c+d". Or lists of those."""
    for column, value in typed.items():
        table.column(column)
        if column in spec.binned:
            spec = with_bins(spec, column, _read(table, spec, column, value))
    unused = [column for column in typed if column not in spec.binned]
    message = f"The bins given for {named(unused)} are not used in {spec.formula}. They are for woe() terms."
    return spec, (Notice("bins_unused", message, tuple(unused)),) if unused else ()


def _read(table: Table, spec: Spec, name: str, value: object) -> Bins:
    if isinstance(value, str) and value.strip() == "each":
        return Bins(name)
    column, kind = table.column(name), table.kind(name)
    items = (
        comma_separated(value)
        if isinstance(value, str)
        else value
        if isinstance(value, Iterable)
        else [value]
    )
    if kind == "categorical" or name in spec.categorical:
        levels = levels_of(column)
        return Bins(name, groups=_checked_groups(name, levels, [_group(item, levels) for item in items]))
    words = [level_name(item).strip() for item in items]
    if not words or (kind == "numeric" and not all(map(is_number, words))):
        raise InputError(
            f"The bins of {quoted(name)} are given by their edges, such as 12,24, or as “each”; "
            f"not as {quoted(','.join(words))}."
        )
    return Bins(name, tuple(at_limit_scale(column.iloc[:0], word)[1] for word in words))


def _group(item: object, levels: list[str]) -> tuple[str, ...]:
    if isinstance(item, str):
        return (item,) if item in levels else tuple(part.strip() for part in item.split("+"))
    return tuple(map(level_name, item if isinstance(item, Iterable) else [item]))


def _checked_groups(
    name: str, levels: list[str], groups: list[tuple[str, ...]]
) -> tuple[tuple[str, ...], ...]:
    every = [level for group in groups for level in group]
    if unknown := [level for level in every if level not in levels]:
        raise InputError(
            f"{quoted(name)} has no level {named(unknown, last='or')}; it holds {named(levels)}. "
            "Its bins are “each”, or levels joined by +, as in a+b,c+d."
        )
    if len(set(every)) < len(every):
        raise InputError(f"A level of {quoted(name)} can be in only one bin.")
    return tuple(groups)
