"""New rows and a model's random intercepts: which get their own group's, and what the user is told."""

from collections.abc import Iterable, Iterator, Sequence

import pandas as pd

from ..errors import Notice, counted, quoted
from ..model.random_intercepts import KNOWN
from ..model.scoring_model import ScoringModel
from .inputs import Input

_MOST_CELLS = 50_000  # that the calculator is sent about one model's groups


def group_inputs(models: Iterable[ScoringModel], inputs: Sequence[Input]) -> Iterator[Input]:
    """For typed cases: a new group, or one that a model knows. None where the column is a predictor."""
    for model in models:
        column, known = str(model.spec.own_group_column), model.known_groups
        if known and known.gradients.size <= _MOST_CELLS and all(one.column != column for one in inputs):
            new = "a new one"
            while new in known.names:
                new = f"({new})"
            yield Input(column, new, (new, *known.names))


def group_notices(model: ScoringModel, scored: pd.DataFrame) -> Iterator[Notice]:
    """For a file, whose groups may only happen to be numbered like the training ones."""
    if "prediction_for" not in scored:
        return
    column, kinds = str(model.spec.own_group_column), scored["prediction_for"].dropna()
    own, averaged = int((kinds == KNOWN).sum()), "averaged over how the groups differ"
    if own:
        others = f" The other {len(kinds) - own:,} are for new groups, {averaged}." * (own < len(kinds))
        message = (
            f"In {counted(own, 'row')}, {quoted(column)} is a group that the model was fitted to, so the "
            f"probability uses that group's own intercept.{others} If these are different groups under the "
            "same names, take the column out of the file."
        )
        yield Notice("known_groups", message, (column,))
    elif len(kinds):
        why = "" if model.known_groups else " A project without its data keeps no group's own intercept."
        yield Notice("new_groups", f"The probabilities are for new groups, {averaged}.{why}", (column,))
