"""Reading large files."""

import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from core import read_table

from . import tables
from .measuring import Row, in_turn, scratch, timed, within

# A process of its own, so that its peak memory is this work's. The clock starts after the imports.
_PARQUET_TO_AUC = """
import json, re, sys, time
import sklearn.metrics, statsmodels.api
from core import fit, read_table
from core.evaluate.scores import Scores

start = time.perf_counter()
model = fit(read_table(sys.argv[1]), "y ~ .")
Scores.of(model, model.cases).auc
seconds = time.perf_counter() - start
peak = re.search(r"VmHWM:\\s+(\\d+)", open("/proc/self/status").read())
print(json.dumps([seconds, 1024 * int(peak[1])]))
"""


def clean_csv() -> Iterator[Row]:
    yield _reading("Reading a clean CSV of numbers, 1,000,000 × 21", tables.numeric(1_000_000).round(4))
    yield _reading(
        "The same with a text ID, dates, words and blanks, 1,000,000 × 20", tables.export(1_000_000)
    )


def _reading(work: str, frame: pd.DataFrame) -> Row:
    with scratch() as folder:
        frame.to_csv(path := folder / "million.csv", index=False)
        contestants = {
            "ours": timed(lambda: read_table(path)),
            "`read_csv`": timed(lambda: pd.read_csv(path)),
        }
        return within(work, in_turn(contestants, 15), "`read_csv`", 1.5)


def ten_million() -> Iterator[Row]:
    peaks: dict[Path, int] = {}

    def to_auc(path: Path) -> float:
        seconds, peaks[path] = json.loads(
            subprocess.check_output([sys.executable, "-c", _PARQUET_TO_AUC, path])
        )
        return float(seconds)

    with scratch() as folder:
        small, large = folder / "1.parquet", folder / "10.parquet"
        tables.numeric(1_000_000).to_parquet(small)
        tables.numeric(10_000_000).to_parquet(large)
        medians = in_turn({"ours": lambda: to_auc(large), "a million rows": lambda: to_auc(small)}, 3)
    yield within("Parquet to AUC, 10,000,000 × 20", medians, "a million rows", 12)
    size, peak = 10_000_000 * 21 * 8, peaks[large]
    yield Row(
        "Its peak memory",
        f"{peak / 1e9:.2f} GB",
        f"the table as float64, {size / 1e9:.2f} GB",
        f"{peak / size:.2f}×",
        "at most 3×",
        peak <= 3 * size,
    )
