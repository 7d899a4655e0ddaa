"""Tables with many levels, rare levels or large counts, against glum and R."""

from collections.abc import Iterator

import pandas as pd

from core import fit

from . import factor_tables, tables
from .measuring import Contestant, Row, faster, in_r, in_turn, scratch, timed, within

GLM = "R's `glm`"


def _everything(frame: pd.DataFrame, formula: str = "y ~ .", weights: str | None = None) -> Contestant:
    return timed(lambda: ((model := fit(frame, formula, weights=weights)).coefficients, model.performance))


def _beside_glm(frame: pd.DataFrame, rounds: int, **others: Contestant) -> dict[str, float]:
    factors = list(frame.select_dtypes("category"))
    coded = frame.assign(**{name: frame[name].cat.codes for name in factors})
    before = "\n".join(f"d${name} <- factor(d${name})" for name in factors)
    with scratch() as folder:
        glm = in_r(coded, folder, "suppressWarnings(glm(y ~ ., binomial, d))", before)
        return in_turn({"ours": timed(lambda: fit(frame, "y ~ .").estimates), GLM: glm, **others}, rounds)


def census(rounds: int = 3) -> Iterator[Row]:
    frame = factor_tables.census()
    medians = _beside_glm(frame, rounds, everything=_everything(frame))
    yield faster("Estimates, 32,561 rows with eight factors and separated levels", medians, GLM, 1)
    yield within("The same with intervals and folds", medians | {"ours": medians["everything"]}, GLM, 3)


def separated_rows(rounds: int = 5) -> Iterator[Row]:
    def intervals(separated: bool) -> Contestant:
        frame = factor_tables.with_a_rare_level(separated)
        return timed(lambda: fit(frame, "y ~ .").coefficients)

    medians = in_turn({"ours": intervals(True), "none separated": intervals(False)}, rounds)
    yield within("A fit with intervals, 5,000 × 46, three rows separated", medians, "none separated", 4)


def many_levels(rounds: int = 3) -> Iterator[Row]:
    medians = _beside_glm(factor_tables.with_levels(2_000, (500,), 3), rounds)
    yield within("Estimates, 2,000 rows with a 500-level factor", medians, GLM, 2)


def _race(work: str, frame: pd.DataFrame, rounds: int) -> Row:
    from glum import GeneralizedLinearRegressor

    predictors, events = frame.drop(columns="y"), frame["y"].to_numpy(float)
    peer = GeneralizedLinearRegressor(family="binomial", alpha=0, drop_first=True)
    contestants = {
        "ours": timed(lambda: fit(frame, "y ~ .").coefficients),
        "glum": timed(lambda: peer.fit(predictors, events)),
    }
    return faster(work, in_turn(contestants, rounds), "glum", 2)


def against_glum(rounds: int = 5) -> Iterator[Row]:
    frame = factor_tables.with_levels(200_000, (5, 12, 50, 300), 5)
    yield _race("One fit, 200,000 rows with factors of 5, 12, 50 and 300 levels", frame, rounds)
    yield _race("One fit, 1,000,000 rows with ten 10-level factors", tables.with_factors(1_000_000), rounds)


def frequencies(rounds: int = 5) -> Iterator[Row]:
    def counted(times: int) -> Contestant:
        frame = pd.DataFrame({"y": [0, 1, 0, 1], "x": [0, 0, 1, 1], "n": [n * times for n in (4, 1, 3, 2)]})
        return _everything(frame, "y ~ x", "n")

    medians = in_turn({"ours": counted(10_000_000), "a thousand": counted(100)}, rounds)
    yield within("Four rows that count 100,000,000 individuals, with folds", medians, "a thousand", 2)
