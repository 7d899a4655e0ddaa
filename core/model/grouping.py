"""Whichever way a column is known to group the rows, every model and the split learn of it."""

from dataclasses import replace

from ..table.split import GroupSplit, RandomSplit, Split, group_column_of
from .spec import Spec


def spec_in_groups(spec: Spec, column: str | None) -> Spec:
    """The model with `column` as its groups, unless that is its outcome or already its own."""
    column = None if column in (spec.outcome, spec.own_group_column, spec.strata) else column
    return spec if column == spec.group_column else replace(spec, group_column=column)


def split_in_groups(split: Split | None, column: str | None, strata: str | None = None) -> Split | None:
    """A random split that keeps the groups of `column` whole, within any strata. Others stay as they are."""
    if isinstance(split, RandomSplit) and not split.by_row and column != split.group_column:
        split = replace(split, group_column=column)
    if isinstance(split, RandomSplit | GroupSplit):
        strata = strata if column and group_column_of(split) == column != strata else None
        return split if strata == split.strata else replace(split, strata=strata)
    return split


def in_groups(spec: Spec, split: Split | None, column: str | None = None) -> tuple[Spec, Split | None]:
    """One model and its split, each knowing the other's groups, or else those of `column`."""
    known = spec.group_column or spec.own_group_column or group_column_of(split) or column
    if group_column_of(split) is None or (spec.strata and group_column_of(split) == known):
        split = split_in_groups(split, known, spec.strata)
    return spec_in_groups(spec, known), split
