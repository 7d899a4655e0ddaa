"""Fitting a specification as if for the first time, which is what a fold or a bootstrap draw needs."""

from ..model.fitted import Model
from ..model.fitting import fit_model
from ..model.spec import Spec
from ..table.cases import Cases
from ..table.table import Table


def relearn(table: Table, spec: Spec, cases: Cases) -> Model:
    return fit_model(table, spec, cases)
