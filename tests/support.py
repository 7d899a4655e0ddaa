"""What many tests share."""

import io
import shutil
import zipfile
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from core import read_table
from core.jobs import CancelledError, Job

ROOT = Path(__file__).parents[1]
DATA = ROOT / "tests" / "data"

needs_r = pytest.mark.skipif(not shutil.which("Rscript"), reason="R is not installed")
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")


def table(name):
    return read_table(DATA / f"{name}.csv")


def simulated(seed, rows=200):
    """Two numbers, a three-level factor, and an outcome that depends on all three."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "a": random.normal(size=rows),
            "b": random.gamma(3, size=rows).round(),
            "g": random.choice(["p", "q", "r"], rows),
        }
    )
    log_odds = frame.a - 0.3 * (frame.b - 3) + 0.7 * (frame.g == "q")
    return frame.assign(y=(random.random(rows) < expit(log_odds)).astype(int))


def in_groups(frame, formula, method):
    """The frame and the formula with ten groups, if the method needs groups."""
    if not method.group_kind:
        return frame, formula
    term = "strata(site)" if method.group_kind == "matched" else "(1 | site)"
    # Sorted by a noisy outcome, so that the groups differ.
    order = (frame.y + np.random.default_rng(99).normal(0, 1.2, len(frame))).rank(method="first") - 1
    return frame.assign(site=order * 10 // len(frame)), f"{formula} + {term}"


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def assert_stops(work):
    """Runs `work(progress)` in a job that has begun, and is then cancelled."""
    begun, cancelled = Event(), Event()

    def held(progress):
        begun.set()
        cancelled.wait()
        work(progress)

    job = Job(held)
    begun.wait()
    job.cancel()
    cancelled.set()
    with pytest.raises(CancelledError):
        job.result()
