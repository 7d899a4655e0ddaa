"""Data with a planted fault, and its diagnosis."""

import numpy as np
import pandas as pd
from scipy.special import expit

from core.diagnose.diagnosis import diagnose
from core.evaluate.assessment import assess
from core.model.specifying import specify
from core.table.table import Table


def planted(fault=lambda frame: 0, rows=1_500, seed=1):
    """`y ~ a + b + g` is the true model, but for what `fault` adds to the log-odds."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(rows, 2)), columns=["a", "b"])
    frame["g"] = random.choice(["p", "q", "r"], rows)
    log_odds = 0.8 * frame.a - 0.5 * frame.b + 0.6 * (frame.g == "q") + fault(frame)
    return frame.assign(y=1.0 * (random.random(rows) < expit(log_odds)))


def diagnosed(data, formula="y ~ a + b + g", **options):
    table = data if isinstance(data, Table) else Table.from_frame(data)
    return diagnose(assess(table, specify(table, formula, **options)[0]))
