"""Fitting, resampling and searching, against statsmodels, scikit-learn and R."""

import itertools
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from statsmodels.api import Logit, add_constant
from statsmodels.formula.api import logit

from core import fit, read_table
from core.evaluate.cross_validation import cross_validate
from core.evaluate.optimism import bootstrapped
from core.evaluate.validation import Validation
from core.model.fitting import divide
from core.model.search_spec import Direction
from core.model.specifying import specify
from core.samples import FOLDER
from core.search.searching import run_search, search_in
from core.table.table import Table

from . import tables
from .measuring import Row, faster, in_r, in_turn, scratch, timed, within

MILLION = 1_000_000


def _arrays(frame: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """The outcome, which is the last column, and the matrix. Peers get them ready-made."""
    return frame.iloc[:, -1].to_numpy(float), add_constant(frame.iloc[:, :-1].to_numpy(float))


def searched(frame: pd.DataFrame, direction: Direction) -> object:
    table = Table.from_frame(frame)
    spec, _ = specify(table, "y ~ .")
    return run_search(table, spec, search_in(spec, direction, "aic"), divide(table, spec, None)[0])


def single_fit() -> Iterator[Row]:
    from glum import GeneralizedLinearRegressor

    frame = tables.numeric(MILLION)
    events, matrix = _arrays(frame)
    predictors = np.ascontiguousarray(matrix[:, 1:])
    with scratch() as folder:
        contestants = {
            "ours": timed(lambda: fit(frame, "y ~ .").coefficients),
            "`Logit`": timed(lambda: Logit(events, matrix).fit(disp=False)),
            "newton-cholesky": timed(
                lambda: LogisticRegression(C=np.inf, solver="newton-cholesky").fit(predictors, events)
            ),
            "glum": timed(
                lambda: GeneralizedLinearRegressor(family="binomial", alpha=0).fit(predictors, events)
            ),
            "R's `glm`": in_r(frame, folder, "glm(y ~ ., binomial, d)"),
        }
        medians = in_turn(contestants, 5)
    for peer, times in (("glum", 2), ("newton-cholesky", 2), ("`Logit`", 2), ("R's `glm`", 6)):
        yield faster("One fit, 1,000,000 × 20", medians, peer, times)


def factor_fit() -> Iterator[Row]:
    frame = tables.with_factors(MILLION)
    formula = f"y ~ {' + '.join(frame.columns[:-1])}"
    contestants = {
        "ours": timed(lambda: fit(frame, formula).coefficients),
        "formula `logit`": timed(lambda: logit(formula, frame).fit(disp=False)),
    }
    yield faster("The same with ten 10-level factors", in_turn(contestants, 3), "formula `logit`", 2)


def bootstrap() -> Iterator[Row]:
    frame = read_table(FOLDER / "diabetes.csv").frame.drop(columns="Split")
    events, matrix = _arrays(frame)

    def loop() -> None:
        for rows in np.random.default_rng(0).integers(len(frame), size=(1000, len(frame))):
            Logit(events[rows], matrix[rows]).fit(disp=False)

    ours = timed(lambda: list(bootstrapped(fit(frame, "Outcome ~ ."), Validation(draws=1000))))
    medians = in_turn({"ours": ours, "a loop over `Logit`": timed(loop)}, 5)
    yield faster("1,000 bootstrap fits on diabetes", medians, "a loop over `Logit`", 8)


def all_subsets() -> Iterator[Row]:
    frame = tables.numeric(1000, 12)
    events, matrix = _arrays(frame)

    def loop() -> None:
        for chosen in itertools.product((False, True), repeat=12):
            Logit(events, matrix[:, [True, *chosen]]).fit(disp=False)

    medians = in_turn({"ours": timed(lambda: searched(frame, "all")), "a loop over `Logit`": timed(loop)}, 3)
    yield faster("All 4,096 subsets of 12, 1,000 rows", medians, "a loop over `Logit`", 8)


def search_and_profile() -> Iterator[Row]:
    frame, fitted = tables.numeric(100_000), "m <- glm(y ~ ., binomial, d)"
    for work, ours, peer, call in (
        ("Backward search", lambda: searched(frame, "backward"), "R's `step`", "step(m, trace = 0)"),
        (
            "Profile intervals",
            lambda: fit(frame, "y ~ .", ci="profile").coefficients,
            "R's `confint`",
            "confint(m)",
        ),
    ):
        with scratch() as folder:
            # R takes about a minute a round, so one has to do.
            medians = in_turn({"ours": timed(ours), peer: in_r(frame, folder, call, fitted)}, 1)
        yield faster(f"{work}, 100,000 × 20", medians, peer, 5)


def cross_validation() -> Iterator[Row]:
    frame = tables.numeric(MILLION)
    model = fit(frame, "y ~ .")
    contestants = {
        "ours": timed(lambda: cross_validate(model, Validation())),
        "one fit of ours": timed(lambda: fit(frame, "y ~ .").coefficients),
    }
    yield within("10-fold cross-validation, 1,000,000 × 20", in_turn(contestants, 3), "one fit of ours", 6)
