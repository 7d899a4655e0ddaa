"""Pools the levels that are too small for a model to be shared."""

from collections.abc import Mapping

from ..design.coding import has_dummies
from ..errors import listed
from ..predict.disclosure import Disclosure
from ..table.rounding import LEAST_GROUP, is_small
from ..workspace.remedies import ChangeModels
from ..workspace.workspace import SavedModel
from .remedies import is_learnt, pooling_step, with_pooled


def pooling_for(column: str, disclosures: Mapping[SavedModel, Disclosure]) -> ChangeModels | None:
    """The rare levels together; if they are still too few, with the smallest other. None if that is all."""
    concerned = [one for one in disclosures.values() if column in one.rare_levels]
    if not concerned:  # only bins name them, and so would this step
        return None
    tables, model = [one.rare_levels[column] for one in concerned], concerned[0].model
    pooled = list(dict.fromkeys(level for counts in tables for level in counts.index[counts.map(is_small)]))
    for counts in tables:
        if counts[counts.index.isin(pooled)].sum() < LEAST_GROUP:
            pooled += list(counts[~counts.index.isin(pooled)].nsmallest(1).index)
    codings = (c for one in concerned for v, c in one.model.design.codings.items() if v.column == column)
    if (
        is_learnt(model.table, column)
        or not all(map(has_dummies, codings))
        or any(counts.index.isin(pooled).all() for counts in tables)
    ):
        return None
    step = pooling_step(model.table, column, pooled, tables[0].index)
    # The models themselves change, since a copy would leave the originals to tell.
    specs = (
        (saved.id, with_pooled(saved.spec, step)) for saved, one in disclosures.items() if one in concerned
    )
    return ChangeModels(f"Pool {listed(step.levels, most=4)}", tuple(specs), (step,))
