"""What kind of interval or test a figure has, from the sample design that it rests on."""

import math

from ..errors import listed, quoted
from ..model.fitted import Model
from ..table.cases import Cases


def allowing_for_groups(*cases: Cases) -> str:
    """To follow the name of an interval or test; empty for independent rows."""
    columns = dict.fromkeys(one.sample_design.group_column for one in cases)
    if any(one.sample_design.strata for one in cases):
        but = "" if all(one.survey for one in cases) else " where the rows have it"
        return f", allowing for the survey's design{but}"
    if not (names := [quoted(column) for column in columns if column is not None]):
        return ""
    return f", allowing for the groups in {listed(names)}{' where the rows have them' * (None in columns)}"


def f_note(model: Model) -> str:
    """To follow a sentence on a robust Wald χ², where its p is not from the χ² distribution."""
    if model.is_pooled:
        return " A Wald χ² is pooled over the imputations, and over its df is tested as an F (D1)."
    if not model.robust or math.isinf(df := model.estimate.df):
        return ""
    if model.estimate.hotelling:
        return f" A Wald χ² on q df is tested by Hotelling's F, on q and {df + 1:,.0f} − q df."
    return f" A Wald χ² over its df is tested as an F, with {df:,.0f} df in the denominator."


def penalty_note(model: Model) -> str:
    """To follow a sentence on likelihood-ratio tests."""
    return " A Firth model's χ² is of the penalised likelihood." * model.has_penalised_tests
