"""What a new case is compared with: the training rows, summarised."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import quantiles
from ..design.coding import Factor
from ..evaluate.response import codings_by_column, typical_values
from ..model.fitted import Model
from ..table.columns import as_numbers
from .inputs import Input, input_behind, merged


@dataclass(frozen=True)
class TrainingSummary:
    """It takes a pass over the rows, so it stands beside the scoring model, which every fold makes."""

    inputs: tuple[Input, ...]  # each column's typical value, and its range or levels
    means: tuple[float, ...]  # of each design column

    @classmethod
    def of(cls, model: Model) -> "TrainingSummary":
        frame, weight = model.frame_of(model.cases), model.cases.weight
        sums = np.array([weight @ values for values in model.design.each_column(frame)])
        return cls(tuple(_inputs(model, frame)), tuple((sums / weight.sum()).tolist()))


def _inputs(model: Model, frame: pd.DataFrame) -> list[Input]:
    typical, found = typical_values(model), []
    for predictor, coding in codings_by_column(model).items():
        column, edges = input_behind(model.scoring, predictor)
        if isinstance(coding, Factor) and not edges:
            found.append(Input(column, typical[predictor], coding.levels))
            continue
        values = as_numbers(frame[column if edges else predictor])
        known = np.isfinite(values)
        values, weight = values[known], model.problem.weight[known]
        found.append(
            Input(
                column,
                float(quantiles(values, 0.5, weight)[0]) if edges else typical[predictor],
                low=float(values.min()),
                high=float(values.max()),
                whole=bool((values == values.round()).all()),
                is_date=not isinstance(coding, Factor) and coding.is_date,
            )
        )
    return merged(found)
