"""Pools the levels that are too small for a model to be shared."""

from collections.abc import Mapping

from ..design.coding import Factor
from ..predict.disclosure import Disclosure
from ..prepare.levels import MergeLevels
from ..table.rounding import LEAST_GROUP, is_small
from ..workspace.edits import add_step
from ..workspace.workspace import Workspace
from .remedies import is_learnt, pooling_step, with_pooled


def pooling_for(column: str, disclosures: Mapping[int, Disclosure]) -> MergeLevels | None:
    """The rare levels together; if they are still too few, with the smallest other. None if that is all."""
    concerned = [one for one in disclosures.values() if column in one.rare_levels]
    tables, model = [one.rare_levels[column] for one in concerned], concerned[0].model
    pooled = list(dict.fromkeys(level for counts in tables for level in counts.index[counts.map(is_small)]))
    for counts in tables:
        if counts[counts.index.isin(pooled)].sum() < LEAST_GROUP:
            pooled += list(counts[~counts.index.isin(pooled)].nsmallest(1).index)
    codings = (c for one in concerned for v, c in one.model.design.codings.items() if v.column == column)
    if (
        is_learnt(model.table, column)
        or not all(isinstance(coding, Factor) for coding in codings)
        or any(counts.index.isin(pooled).all() for counts in tables)
    ):
        return None
    return pooling_step(model.table, column, pooled, tables[0].index)


def pooled(workspace: Workspace, step: MergeLevels, disclosures: Mapping[int, Disclosure]) -> Workspace:
    """`disclosures` is by model ID. Those models change, since a copy would leave the originals to tell."""
    workspace = add_step(workspace, step)
    for model_id, one in disclosures.items():
        if step.column in one.rare_levels:
            workspace = workspace.edit_model(model_id, with_pooled(workspace.model(model_id).spec, step))
    return workspace
