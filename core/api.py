"""The function behind `from logitlab.core import fit`."""

from dataclasses import replace
from typing import Any

import pandas as pd

from .evaluate.assessment import assess
from .model.fitted import Model
from .model.specifying import specify
from .table.split import ColumnSplit
from .table.table import Table


def fit(
    data: Table | pd.DataFrame, formula: str, *, split_column: str | None = None, **options: Any
) -> Model:
    """Fit an R-style formula. The options are the command line's, with underscores."""
    table = data if isinstance(data, Table) else Table.from_frame(data)
    split = ColumnSplit(split_column) if split_column else None
    spec, notices = specify(table, formula, split.columns if split else (), **options)
    assessment = assess(table, spec, split)
    return replace(assessment.model, notices=(*notices, *assessment.fit_notices))
