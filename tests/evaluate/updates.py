"""Two populations, and a model of the first that is updated on the second."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from core.evaluate.assessment import assess
from core.evaluate.updating import updated
from core.evaluate.validation import Validation
from core.table.reading import read_bytes
from tests.export.reports import with_model
from tests.support import simulated


def rows(seed, size=300):
    frame = simulated(seed, size)
    return frame.assign(w=1 + np.arange(size) % 3, site=np.arange(size) % 30, gap=frame.b.mask(frame.a > 1))


def elsewhere(seed=9, size=400):
    """With more events, and weaker links."""
    frame = rows(seed, size)
    chance = expit(0.8 + 0.6 * frame.a)
    return frame.assign(y=(np.random.default_rng(seed + 1).random(size) < chance).astype(int))


def as_file(frame, name="first.csv", like=None):
    return read_bytes(frame.to_csv(index=False).encode(), name, like=like)


def with_update(formula="y ~ ns(a, 2) + woe(b) + g", kind="slope", **options):
    workspace = replace(with_model(as_file(rows(1)), formula, "First", **options), event="1")
    second = as_file(elsewhere(), "later.csv", workspace.source)
    first = assess(workspace.table, workspace.active.spec)
    new = updated(first, kind, second, Validation(draws=20), name="First")
    return replace(workspace, external=second).add_model(new.model.spec, "Updated"), new
