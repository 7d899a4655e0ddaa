"""One model fitted to each imputation, and the fits pooled."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..design.filling import FillingDesign
from ..design.matrix import Design
from ..errors import InputError, Notice, listed, named, quoted
from ..impute.completed import Completed
from ..jobs import Progress
from ..table.cases import Cases
from .method import Estimate, Problem
from .uncertainty.pooling import Pooling

_FOR_MOMENTS = 10  # imputations; more would change a filled value by very little


def design_rows(
    frame: pd.DataFrame, counts: Floats, completed: Completed | None
) -> tuple[pd.DataFrame, Floats]:
    """The rows to learn levels and knots from. Imputations made elsewhere can hold new values."""
    if completed is None or completed.cycles:
        return frame, counts
    gapped = completed.observed.isna().any(axis=1).to_numpy()
    parts = [frame[~gapped], *(completed.frame(at)[gapped] for at in range(len(completed)))]
    shares = np.tile(counts[gapped] / len(completed), len(completed))
    return pd.concat(parts), np.concatenate([counts[~gapped], shares])


def filling_design(design: Design, frame: pd.DataFrame, completed: Completed | None, cases: Cases) -> Design:
    """`frame` holds the cases, where nothing was imputed."""
    if completed is None:
        return FillingDesign.of(design, frame, [frame], cases.weight)
    frames = map(completed.frame, range(min(len(completed), _FOR_MOMENTS)))
    return FillingDesign.of(design, completed.observed, frames, cases.weight)


def working_matrix(problem: Problem, frame: pd.DataFrame) -> Floats:
    return problem.basis.working(problem.design.matrix(frame))


def pooled_estimate(
    problem: Problem,
    completed: Completed,
    fit: Callable[[Problem, pd.DataFrame], Estimate],
    progress: Progress,
) -> Estimate:
    """Every imputation has the design and basis of `problem`, so its coefficients mean the same."""
    fits: list[Estimate] = []
    for at in range(len(completed)):
        progress(at / len(completed))
        frame = completed.frame(at)
        own = replace(problem, working=_checked_matrix(problem, frame, at), is_refit=True)
        fits.append(found := fit(replace(own, start=fits[0].params) if fits else own, frame))
        if not (found.has_maximum or problem.is_refit):
            columns = next((one.columns for one in found.notices if one.code == "separation"), ())
            raise InputError(
                f"In imputation {at + 1}, {named(columns)} {'predicts' if len(columns) == 1 else 'predict'} "
                "the outcome of some rows without error. This is separation: the estimates would be "
                "infinite, and Firth's profile intervals cannot be pooled. Pool rare levels, take a "
                "predictor out, or leave out the incomplete rows."
            )
    return combined(fits, problem.cases.n)


def combined(fits: Sequence[Estimate], rows: int) -> Estimate:
    """By Rubin's rules. Where the fits have z tests, the complete data's df are R's `df.residual`."""
    first = next((one for one in fits if not one.has_maximum), fits[0])
    df = first.df if np.isfinite(first.df) else max(rows - len(first.params), 1)
    pooling = Pooling(np.array([one.params for one in fits]), np.array([one.covariance for one in fits]), df)
    return replace(
        first,
        params=pooling.params.mean(axis=0),
        covariance=pooling.within + pooling.between,
        log_likelihood=np.nan,
        iterations=None,
        df=df,
        df_of=pooling.df,
        pooling=pooling,
        fits=tuple(fits),
    )


def _checked_matrix(problem: Problem, frame: pd.DataFrame, at: int) -> Floats:
    design = problem.design
    if (usable := design.usable(frame)).all():
        matrix = working_matrix(problem, frame)
        sizes = np.linalg.eigvalsh(matrix.T @ matrix)
        if sizes[0] > 1e-12 * sizes[-1]:
            return matrix
        fault = "a coefficient has no rows to rest on, as when a level is rare"
    else:
        fault = design.faults(frame[~usable].iloc[:1])[0]
    raise InputError(
        f"Imputation {at + 1} cannot be pooled with the others: {fault}. Pool rare levels, or drop a term."
    )


def pooled_measures(each: Iterable[Mapping[str, float]]) -> dict[str, float]:
    """The mean of each R² and quartile of the residuals. No other measure can be averaged."""
    means = pd.DataFrame(list(each)).mean()
    return {
        str(key): float(value) for key, value in means.items() if str(key).startswith(("r2", "residual_"))
    }


def imputation_notices(problem: Problem) -> Iterator[Notice]:
    if (completed := problem.completed) is None:
        return
    cases, gaps = problem.cases, completed.observed[list(problem.spec.predictors)].isna()
    by_column = gaps.mul(cases.counts, axis=0).sum()
    names = tuple(map(str, by_column.index[by_column > 0]))
    rows = int(cases.counts[gaps.any(axis=1).to_numpy()].sum())
    how = "imputations" if completed.cycles else "imputations made elsewhere"
    yield Notice(
        "imputed",
        f"These results are pooled over {len(completed):,} {how}, which keep the {rows:,} of "
        f"{cases.counted(cases.n)} that lack {listed(map(quoted, names), last='or')}.",
        names,
    )
