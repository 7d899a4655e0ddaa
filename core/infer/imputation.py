"""What imputing changed: the estimates beside the complete rows', and the values beside those seen."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.coding import Factor
from ..errors import InputError
from ..jobs import Progress, checkpoint
from ..model.fitted import Model
from ..model.fitting import fit_model
from ..table.cases import Cases
from ..table.columns import as_numbers, kind_of

_FIGURES = ["estimate", "se", "ci_low", "ci_high", "p"]
_BINS = 16


@dataclass(frozen=True, eq=False)
class ImputedColumn:
    """The rows count alike, whatever their weights."""

    name: str
    missing: int
    levels: tuple[str, ...]  # none for a number
    edges: Floats  # of a number's bins
    shares: Floats  # (2, levels or bins): among the values observed, and among those imputed
    means: tuple[float, float] = (np.nan, np.nan)
    sds: tuple[float, float] = (np.nan, np.nan)
    is_date: bool = False


@dataclass(frozen=True, eq=False)
class ImputationSummary:
    model: Model
    complete: Model | None  # fitted to the complete rows alone
    why_no_complete: str
    beside: pd.DataFrame  # its figures, one row for each of the model's parameters
    columns: tuple[ImputedColumn, ...]

    @property
    def shifts(self) -> Floats:
        """How far each slope is from that of the complete rows, in the larger of their standard errors."""
        pooled, slopes = self.model.coefficients, [one.is_slope for one in self.model.parameters]
        errors = np.fmax(pooled["se"], self.beside["se"])
        return np.where(slopes, (pooled["estimate"] - self.beside["estimate"]) / errors, np.nan)


def incomplete_rows(model: Model) -> int:
    """Of the rows fitted, those that lack a predictor."""
    return int(model.cases.counts[model.design.filled(model.as_observed(model.cases))].sum())


def summarise_imputation(model: Model, offered: Cases, progress: Progress) -> ImputationSummary:
    """`offered` are the training cases, from which the steps learn as they did for the pooled model."""
    try:
        complete, why = fit_model(model.table, replace(model.spec, imputation=None), offered, progress), ""
    except InputError as refusal:
        complete, why = None, str(refusal)
    found = {}
    if complete:
        for parameter, row in zip(
            complete.parameters, complete.coefficients[_FIGURES].to_numpy(), strict=True
        ):
            # Other rows give other knots, and so other pieces of a curve.
            if not (parameter.column and parameter.column.is_curve_piece):
                found[parameter.meaning] = row
    blank = np.full(len(_FIGURES), np.nan)
    beside = pd.DataFrame([found.get(one.meaning, blank) for one in model.parameters], columns=_FIGURES)
    observed = model.as_observed(model.cases)
    columns = (_compared(model, observed[name]) for name in model.spec.predictors if observed[name].hasnans)
    return ImputationSummary(model, complete, why, beside, tuple(sorted(columns, key=lambda c: -c.missing)))


def _compared(model: Model, column: pd.Series) -> ImputedColumn:
    checkpoint()
    assert model.problem.completed
    name, missing = str(column.name), int(model.cases.counts[column.isna().to_numpy()].sum())
    sides = column.dropna(), pd.concat([fills[name] for fills in model.problem.completed.fills])
    for variable, coding in model.design.codings.items():
        if variable.column == name and isinstance(coding, Factor):
            counts = [
                np.bincount(coding.codes(one), minlength=len(coding.levels)) / len(one) for one in sides
            ]
            return ImputedColumn(name, missing, coding.levels, np.empty(0), np.array(counts))
    seen, made = map(as_numbers, sides)
    edges = _edges(np.concatenate([seen, made]))
    shares = [np.histogram(one.clip(edges[0], edges[-1]), edges)[0] / len(one) for one in (seen, made)]
    means, sds = (float(seen.mean()), float(made.mean())), (_sd(seen), _sd(made))
    return ImputedColumn(name, missing, (), edges, np.array(shares), means, sds, kind_of(column) == "date")


def _sd(values: Floats) -> float:
    return float(values.std(ddof=1)) if len(values) > 1 else np.nan


def _edges(values: Floats) -> Floats:
    """Far tails go into the end bins. Whole numbers get bins of a whole width, or some would hold more."""
    low, high = np.quantile(values, [0.002, 0.998], method="nearest")
    if high > low and (values != values.round()).any():
        return np.linspace(low, high, _BINS + 1)
    width = np.ceil((high - low + 1) / _BINS)
    return np.asarray(low - 0.5 + width * np.arange(np.ceil((high - low + 1) / width) + 1))
