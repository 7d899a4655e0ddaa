"""The checks' short cuts for long tables, against the plain ways."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from core import fit
from core.diagnose import score_test
from core.diagnose.fits import binary_fits
from core.diagnose.groups import equal_groups
from core.jobs import unwatched
from tests.diagnose.support import planted

VALUES = {
    "normal": lambda random, rows: random.normal(size=rows),
    "skewed": lambda random, rows: random.lognormal(0, 5, rows),
    "tied": lambda random, rows: random.poisson(30, rows) * (random.random(rows) < 0.6),
    "in order": lambda random, rows: np.arange(rows),
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", VALUES)
def test_equal_groups_are_those_of_a_full_sort(kind, weighted):
    random, rows = np.random.default_rng(0), 20_000
    values = VALUES[kind](random, rows).astype(float)
    weight = random.random(rows) * (random.random(rows) < 0.8) if weighted else np.ones(rows)
    totals = pd.Series(weight).groupby(values).sum()
    tenths = np.floor((totals.cumsum() - totals / 2) / totals.sum() * 10).clip(upper=9)[values]
    expected = np.unique(tenths[weight > 0], return_inverse=True)[1]
    assert (equal_groups(values, weight, 10)[weight > 0] == expected).all()


@pytest.mark.parametrize("options", [{}, {"method": "probit"}, {"cluster": "c"}, {"method": "multinomial"}])
def test_products_tried_together_have_the_tests_of_each_alone(options, monkeypatch):
    monkeypatch.setattr(score_test, "_CELLS_AT_ONCE", 1)  # several blocks, the last of them short
    frame = planted(lambda f: 0.3 * f.a * f.b, rows=700).assign(c=lambda f: f.index % 50)
    if "multinomial" in options.values():
        frame["y"] += frame.index % 2
    one = binary_fits(fit(frame, "y ~ a + b + g", **options))[0]
    sides = [frame[["a"]], pd.get_dummies(frame.g, drop_first=True), frame[["b"]], frame[["a", "b"]] ** 2]
    pairs = list(combinations((side.to_numpy(float).T for side in sides), 2))
    for (left, right), found in zip(pairs, score_test.try_products(one, pairs, unwatched), strict=True):
        alone = score_test.try_adding(one, np.column_stack([u * v for u in left for v in right]))
        assert vars(found.score_test) == pytest.approx(vars(alone.score_test), rel=1e-9)
