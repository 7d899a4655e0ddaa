"""What a page keeps out of the first view: the intercept's odds and the reference levels."""

from collections.abc import Iterator
from dataclasses import replace

from ...design.coding import has_dummies
from ...errors import listed
from ...model.fitted import Model
from ..numbers import interval_name, ratio
from ..sheet import Sheet
from .effects import odds_name, unlisted_zeros


def without_zeros(coefficients: Sheet, model: Model, download: str = "CSV") -> Sheet:
    """Of a lasso that leaves many coefficients out, only those that it keeps. The `download` has all."""
    if not (zeros := unlisted_zeros(model)):
        return coefficients
    rows = [
        [replace(row[0], folded=True), *row[1:]] if at and row[1].values == (0.0,) else row
        for at, row in enumerate(coefficients.rows)
    ]
    note = (
        f"The penalty sets {zeros:,} more coefficients to 0. The {download} lists them. {coefficients.note}"
    )
    return replace(coefficients, rows=rows, note=note)


def as_printed(coefficients: Sheet, model: Model) -> Sheet:
    """`without_zeros`, where no row can be hidden. Nor has it the reference levels, which may stand alone."""
    if not unlisted_zeros(model):
        return coefficients
    sheet = without_zeros(coefficients, model, "full report's Excel file")
    return replace(sheet, rows=[row for row in sheet.rows if not (row[0].folded or row[0].quiet)])


def baseline_sentences(model: Model) -> Iterator[str]:
    factors = (coding for coding in model.design.codings.values() if has_dummies(coding))
    if references := [model.naming.equals(one.variable.column, one.levels[0]) for one in factors]:
        yield f"Each level is compared with its reference level: {listed(references, len(references))}."
    if not model.method.has_odds_ratios:
        return
    for parameter, found in zip(model.parameters, model.coefficients.to_dict("records"), strict=True):
        if parameter.column and not parameter.column.parts:
            low, high = ratio(found["odds_ratio_low"]), ratio(found["odds_ratio_high"])
            limits = f" ({interval_name(model.spec.confidence)} {low} to {high})" * model.has_errors
            yield (
                f"The intercept gives the odds of {odds_name(model, parameter.level)} when every term is 0, "
                f"which may lie far outside the data: {ratio(found['odds_ratio'])}{limits}."
            )
