"""How well the model fits its training rows: likelihood, information criteria, R² and residuals."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..explain.model_sheets import fit_sheet, r2_sheet, residual_sheet
from ..explain.sheet import Cell
from .blocks import Aggregate, Block, Columns, Detail
from .section import Section
from .subject import Subject


def _blocks(subject: Subject, _: None) -> Iterator[Block]:
    model = subject.model
    fit, shares = fit_sheet(model), r2_sheet(model)
    if subject.medium == "report":
        yield Aggregate(replace(fit, rows=[*fit.rows, *([*row, Cell()] for row in shares.rows)]))
    else:
        yield Columns([[fit], [shares]], (4, 3))
    if model.method.single_score and subject.medium != "text":
        yield Detail(residual_sheet(model))  # each quartile is one row's residual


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
    blocks=_blocks,
    record=lambda subject, _: {"fit": measures_record(subject.model.measures)},
)
