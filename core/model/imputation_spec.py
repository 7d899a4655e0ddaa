"""How a model's missing predictors are imputed."""

from dataclasses import dataclass

from ..design.terms import Term
from ..table.references import ColumnName

FEWEST_IMPUTATIONS, MOST_IMPUTATIONS = 2, 1_000


@dataclass(frozen=True)
class Imputation:
    """Where the table holds imputations made elsewhere, those are pooled, and no field matters."""

    count: int | None = None  # None follows the share of incomplete rows
    auxiliary: tuple[ColumnName, ...] = ()  # columns outside the model that help to impute
    seed: int = 1
    shared: tuple[Term, ...] = ()  # the terms of all the models that are to have the same imputations
