"""Timing contestants in turn, and the rows of the table."""

import gc
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

import pandas as pd

# Does the work once, and says how many seconds it took.
Contestant = Callable[[], float]


@dataclass(frozen=True)
class Row:
    work: str
    ours: str
    peer: str
    result: str
    target: str
    met: bool | None

    def __str__(self) -> str:
        verdict = {True: "yes", False: "**no**", None: "skipped"}[self.met]
        return f"| {' | '.join(astuple(self)[:-1])} | {verdict} |"


def timed(work: Callable[[], object]) -> Contestant:
    def run() -> float:
        gc.collect()
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return run


def in_turn(contestants: Mapping[str, Contestant | None], rounds: int) -> dict[str, float]:
    """Median seconds. Taking turns spreads a busy spell of the machine over everyone."""
    present = {name: contestant for name, contestant in contestants.items() if contestant}
    laps = [{name: contestant() for name, contestant in present.items()} for _ in range(rounds)]
    return {name: statistics.median(lap[name] for lap in laps) for name in present}


def faster(work: str, medians: Mapping[str, float], peer: str, times: float) -> Row:
    ours, target = medians["ours"], f"{times:g}× as fast"
    if peer not in medians:
        return Row(work, f"{ours:.2f} s", f"{peer}, not installed", "", target, None)
    ratio = medians[peer] / ours
    return Row(
        work,
        f"{ours:.2f} s",
        f"{peer}, {medians[peer]:.2f} s",
        f"{ratio:.1f}× as fast",
        target,
        ratio >= times,
    )


def within(work: str, medians: Mapping[str, float], peer: str, times: float) -> Row:
    if peer not in medians:
        return Row(
            work, f"{medians['ours']:.2f} s", f"{peer}, not installed", "", f"at most {times:g}×", None
        )
    ours, ratio = medians["ours"], medians["ours"] / medians[peer]
    return Row(
        work,
        f"{ours:.2f} s",
        f"{peer}, {medians[peer]:.2f} s",
        f"{ratio:.2f}× the time",
        f"at most {times:g}×",
        ratio <= times,
    )


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def in_r(
    frame: pd.DataFrame, folder: Path, work: str, before: str = "", package: str = "stats"
) -> Contestant | None:
    """Times only `work`, with the numeric `frame` loaded as `d`. None where R or the package is absent."""
    load = f"suppressMessages(library({package}))"
    if not shutil.which("Rscript") or subprocess.run(["Rscript", "-e", load], capture_output=True).returncode:
        return None
    frame.to_numpy(float).T.tofile(folder / "columns")
    names = ", ".join(f"'{name}'" for name in frame.columns)
    script = (
        f"d <- as.data.frame(matrix(readBin('columns', 'double', {frame.size}), {len(frame)}))\n"
        f"names(d) <- c({names})\n"
        f"{load}\n{before}\ncat(system.time(suppressMessages({work}))[['elapsed']])"
    )
    (folder / (name := f"{abs(hash(work))}.R")).write_text(script)
    return lambda: float(subprocess.check_output(["Rscript", name], cwd=folder))
