"""The one click that wins back a model's incomplete rows."""

from dataclasses import replace

from ..model.imputation_spec import Imputation
from ..model.imputing import why_not_imputed
from ..model.spec import Spec
from ..table.table import Table
from .remedies import Refit


def imputation_remedy(table: Table, spec: Spec) -> tuple[Refit, ...]:
    """Nothing for a model that already imputes, or that cannot."""
    if spec.imputation or why_not_imputed(table, spec):
        return ()
    label = (
        f"Pool the {len(table.imputations):,} imputations"
        if table.imputations
        else "Impute the missing values"
    )
    return (Refit(label, "imputed", replace(spec, imputation=Imputation())),)
