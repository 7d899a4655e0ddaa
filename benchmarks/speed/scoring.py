"""Scoring a million new rows: what reasons and the drift check add."""

from collections.abc import Iterator

import numpy as np

from benchmarks.coverage.drift import customers
from core import fit
from core.predict.batch import Batch
from core.predict.drift import Drift
from core.predict.histograms import Baseline
from core.predict.prediction import score_rows
from core.predict.reasons import with_reasons
from core.predict.training_summary import TrainingSummary
from core.table.reading import NewRows
from core.table.table import standard_frame

from .measuring import Row, in_turn, timed, within

_FORMULA = "left ~ ns(tenure, 3) + log(spend) + calls * plan + woe(paperless)"


def reasons_and_drift() -> Iterator[Row]:
    random = np.random.default_rng(0)
    fitted = fit(customers(random, 20_000), _FORMULA)
    model, rows = fitted.scoring, NewRows.of(standard_frame(customers(random, 1_000_000)))

    def reasons() -> object:
        return with_reasons(
            model, TrainingSummary.of(fitted), rows, score_rows(model, rows, 0.5), "strongest"
        )

    def drift() -> object:
        return score_rows(model, rows, 0.5), Drift(
            Baseline.of(fitted.assessment), Batch.of(model, rows)
        ).notices

    plain = timed(lambda: score_rows(model, rows, 0.5))
    medians = in_turn({"plain scoring": plain, "reasons": timed(reasons), "the drift check": timed(drift)}, 5)
    for added in ("reasons", "the drift check"):
        yield within(
            f"Scoring 1,000,000 rows with {added}", medians | {"ours": medians[added]}, "plain scoring", 3
        )
