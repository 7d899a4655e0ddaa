"""How well the model fits its training rows: likelihood, information criteria, R² and residuals."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from ..diagnose.each_row import each_row, has_influence
from ..evaluate.assessment import Assessment
from ..evaluate.calibration import Calibration
from ..explain.model.model_sheets import fit_sheet, r2_sheet, residual_sheet
from ..explain.sheet import Cell
from ..explain.user_rows import as_typed, named_apart
from ..jobs import Progress
from .blocks import Aggregate, Block, Columns, Detail, Download
from .section import Section
from .subject import Subject


def _measures(assessment: Assessment, _: Progress) -> dict[str, float]:
    """The model's own, with the two that SPSS prints beside them."""
    found = dict(assessment.model.measures)
    if "log_likelihood" in found:
        found["minus_2ll"] = 0 - 2 * found["log_likelihood"]
    if not assessment.model.why_no_single_score:
        test = Calibration(assessment.train).hosmer_lemeshow
        if not math.isnan(test.statistic):
            found |= {
                "hosmer_lemeshow": test.statistic,
                "hosmer_lemeshow_df": test.df,
                "hosmer_lemeshow_p": test.p,
            }
    return found


def rows_frame(assessment: Assessment) -> pd.DataFrame:
    """The user's columns, and then ours."""
    ours, theirs = each_row(assessment), as_typed(assessment.model.table.frame)
    ours = named_apart(ours, theirs)
    return pd.concat([ours.iloc[:, :1], theirs, ours.iloc[:, 1:]], axis=1)


def _download(assessment: Assessment) -> Download:
    model = assessment.model
    note = "Each row's probability and residuals" + ", leverage, Cook's distance and DFBETAs" * has_influence(
        model
    )
    cells = len(model.table) * (len(model.table.columns) + 9 + 2 * len(model.parameters))
    return Download("Download every row", partial(rows_frame, assessment), "Residuals", cells, f"{note}.")


def _blocks(subject: Subject, measures: Mapping[str, float]) -> Iterator[Block]:
    model = subject.model
    fit, shares = fit_sheet(model, measures), r2_sheet(model)
    if subject.medium == "report":
        yield Aggregate(replace(fit, rows=[*fit.rows, *([*row, Cell()] for row in shares.rows)]))
    else:
        yield Columns([[fit], [shares]], (4, 3))
    if not model.why_no_single_score and subject.medium != "text":
        yield Detail(residual_sheet(model))  # each quartile is one row's residual
        yield _download(subject.main)


def measures_record(measures: Mapping[str, float]) -> dict[str, float | None]:
    """A program can count on the usual keys; they are null where a model has no such measure."""
    usual = ("log_likelihood", "deviance", "aic", "bic", "lr_statistic", "lr_p")
    return {**dict.fromkeys(usual), **measures}


FIT = Section(
    name="fit",
    title="Fit",
    order=310,
    pages=("model",),
    chapter="estimates",
    unasked=True,
    of_model=True,
    inputs=lambda subject: (subject.main,),
    compute=_measures,
    doing="Measuring the fit",
    blocks=_blocks,
    record=lambda _, measures: {"fit": measures_record(measures)},
)
