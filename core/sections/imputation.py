"""What multiple imputation changed, and whether the imputed values look like those observed."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from ..charts.imputation import MOST_PANELS, imputed_plot
from ..explain.model.imputation import ASSUMPTION, beside_sheet, imputation_verdict, values_sheet
from ..infer.imputation import ImputationSummary, ImputedColumn, incomplete_rows, summarise_imputation
from .blocks import Aggregate, Answer, Block, Chart
from .section import Record, Section
from .subject import Subject


def _blocks(subject: Subject, found: ImputationSummary) -> Iterator[Block]:
    yield Answer(imputation_verdict(found), ASSUMPTION)
    yield Aggregate(beside_sheet(found))
    if subject.with_rows or subject.medium == "page":  # a bin can hold one row
        first = f" These are the {MOST_PANELS} with most gaps." * (len(found.columns) > MOST_PANELS)
        yield Chart.of(
            partial(imputed_plot, found.columns, found.model.naming, subject.colour),
            "Imputed against observed values",
            "The share of each predictor's observed values, and of its imputed ones, "
            f"on {found.model.cases.role} rows.",
            "Imputed values may well differ from observed ones, where the rows with gaps differ in other "
            f"ways. Look for a difference that makes no sense.{first}",
        )
    yield Aggregate(values_sheet(found, subject.with_rows or subject.medium != "report"))


def _column_record(one: ImputedColumn) -> Record:
    def side(at: int) -> Record:
        if one.levels:
            return {"shares": dict(zip(one.levels, one.shares[at], strict=True))}
        return {"mean": one.means[at], "sd": one.sds[at]}

    return {"name": one.name, "missing": one.missing, "observed": side(0), "imputed": side(1)}


def _record(_: Subject, found: ImputationSummary) -> Record:
    model = found.model
    complete = found.complete and {
        "n": found.complete.n,
        "coefficients": pd.concat([model.coefficients["term"], found.beside], axis=1),
    }
    return {
        "imputation": {
            "imputations": len(model.estimate.fits),
            "incomplete_rows": incomplete_rows(model),
            "complete_case": complete,
            "columns": list(map(_column_record, found.columns)),
        }
    }


IMPUTATION = Section(
    name="imputation",
    title="Imputation",
    order=330,
    pages=("model",),
    chapter="estimates",
    unasked=True,
    of_model=True,
    offered=lambda subject: subject.model.is_pooled,
    why_not=lambda subject: "" if subject.model.is_pooled else "No value of this model was imputed.",
    inputs=lambda subject: (subject.model, subject.main.offered),
    compute=summarise_imputation,
    doing="Fitting the complete rows",
    blocks=_blocks,
    record=_record,
)
