"""A lasso with its penalty chosen by cross-validation, against R's glmnet."""

from collections.abc import Iterator

from core import fit

from . import tables
from .measuring import Row, in_r, in_turn, scratch, timed, within

_GLMNET = "R's `cv.glmnet`"


def _race(rows: int, predictors: int) -> Row:
    frame = tables.numeric(rows, predictors)
    ready = "x <- as.matrix(d[names(d) != 'y'])"
    with scratch() as folder:
        contestants = {
            "ours": timed(lambda: fit(frame, "y ~ .", method="lasso").coefficients),
            _GLMNET: in_r(frame, folder, "cv.glmnet(x, d$y, family = 'binomial')", ready, "glmnet"),
        }
        return within(f"A tuned lasso, {rows:,} × {predictors:,}", in_turn(contestants, 3), _GLMNET, 1.5)


def against_glmnet() -> Iterator[Row]:
    for shape in ((20_000, 62), (500, 999), (500, 2_000)):
        yield _race(*shape)
