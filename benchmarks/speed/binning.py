"""Supervised bins, against optbinning under the same constraints. Times are CPU time.

optbinning needs an environment of its own: OPTBINNING_PYTHON names that one's interpreter. ADULT_DATA
names the UCI repository's adult.data, with a line of column names added.
"""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd

from core.design.terms import Variable
from core.design.woe import learn_woe
from core.samples import FOLDER
from core.table.table import Table

from . import tables
from .measuring import Row, faster, scratch

_PEER = """
import json, time
import numpy as np, pandas as pd
from optbinning import OptimalBinning

frame = pd.read_csv("table.csv")
y, values, seconds = frame.pop("y").to_numpy(), {}, 0
for name, column in frame.items():
    kind = "numerical" if pd.api.types.is_numeric_dtype(column) else "categorical"
    x = column.to_numpy(float if kind == "numerical" else object)
    start = time.process_time()
    bins = OptimalBinning(dtype=kind, monotonic_trend="auto_asc_desc", min_bin_size=0.05).fit(x, y)
    seconds += time.process_time() - start
    bins.binning_table.build()
    values[name] = bins.binning_table.iv
print(json.dumps([values, seconds]))
"""

Result = tuple[dict[str, float], float]  # each column's information value, and the seconds for all


def _ours(frame: pd.DataFrame) -> Result:
    events, weight = frame["y"].to_numpy(np.int8), np.ones(len(frame))
    start = time.process_time()  # before the words become codes, since the peer is given words
    columns = Table.from_frame(frame.drop(columns="y")).frame
    found = {c: learn_woe(Variable(c, "woe"), columns[c], events, weight, None, False)[1] for c in columns}
    return {name: one.information_value for name, one in found.items()}, time.process_time() - start


def _theirs(frame: pd.DataFrame) -> Result | None:
    if not (python := os.environ.get("OPTBINNING_PYTHON")):
        return None
    with scratch() as folder:
        frame.to_csv(folder / "table.csv", index=False)
        values, seconds = json.loads(
            subprocess.check_output([python, "-c", _PEER], cwd=folder).splitlines()[-1]
        )
    return values, seconds


def _information(work: str, ours: Result, theirs: Result | None) -> Row:
    total, target = sum(ours[0].values()), "95% in each column"
    if theirs is None:
        return Row(work, f"{total:.3f}", "optbinning, not installed", "", target, None)
    peer = sum(theirs[0].values())
    least = min(ours[0][name] / value for name, value in theirs[0].items() if value > 0)
    result = f"{total / peer:.1%}; at least {least:.1%}"
    return Row(work, f"{total:.3f}", f"optbinning, {peer:.3f}", result, target, least >= 0.95)


def against_optbinning() -> Iterator[Row]:
    credit = pd.read_csv(FOLDER / "credit.csv")
    found = {"credit": credit.assign(y=(credit.pop("default") == "Yes").astype(int))}
    if path := os.environ.get("ADULT_DATA"):
        adult = pd.read_csv(path, skipinitialspace=True, na_values="?")
        found["adult"] = adult.assign(y=(adult.pop(adult.columns[-1]) == ">50K").astype(int))
    for name, frame in found.items():
        work = f"Information value of the {name} table's {frame.shape[1] - 1} predictors"
        yield _information(work, _ours(frame), _theirs(frame))
    frame = tables.numeric(1_000_000, 4).round(6)
    frame["x3"] = pd.qcut(frame["x3"], 12, list("abcdefghijkl")).astype(str)
    ours, theirs = [_ours(frame) for _ in range(3)], _theirs(frame)
    seconds = {"ours": statistics.median(one[1] for one in ours)} | (
        {"optbinning": theirs[1]} if theirs else {}
    )
    yield faster("Bins of three numbers and a factor, 1,000,000 rows (CPU time)", seconds, "optbinning", 2)
    yield _information("Their information value", ours[0], theirs)
