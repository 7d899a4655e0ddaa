"""A script stops on a changed file, and runs on the right one wherever it is started."""

import os
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core.export.code import script
from core.table.split import ColumnSplit
from tests.export.code.analyses import ANALYSES, Analysis
from tests.export.code.running import run_python, run_r
from tests.export.code.study_files import study
from tests.support import needs_r


def balanced():
    """Swapping its outcome leaves the same probabilities, on other rows."""
    return pd.DataFrame({"x": [0] * 4 + [1] * 4, "y": [0, 0, 0, 1, 1, 1, 1, 0]})


def flipped(frame, rows=slice(None)):
    frame = frame.copy()
    frame.loc[rows, "y"] = 1 - frame.y
    return frame


# The analysis, the file that it was written for, and the change to it.
CHANGES = {
    "outcome swapped": (Analysis("y ~ a + b"), study, flipped),
    "outcome swapped, half events": (Analysis("y ~ x"), balanced, flipped),
    "one outcome": (Analysis("y ~ a"), study, lambda f: flipped(f, [7])),
    "one test outcome": (
        Analysis("y ~ a", split=ColumnSplit("side")),
        study,
        lambda f: flipped(f, f.index[f.side == "test"][:1]),
    ),
    "a row fewer": (Analysis("y ~ a + b"), study, lambda f: f[1:]),
    "every row twice": (Analysis("y ~ a"), study, lambda f: pd.concat([f, f])),
    "another unit": (Analysis("y ~ a + share"), study, lambda f: f.assign(share=f.share * 2.2)),
    "another origin": (Analysis("y ~ a + b"), study, lambda f: f.assign(b=f.b + 1)),
    "levels swapped": (Analysis("y ~ a + h"), study, lambda f: f.assign(h=f.h.map({"u": "v", "v": "u"}))),
    "other clusters": (
        Analysis("y ~ a", {"cluster": "site"}),
        study,
        lambda f: f.assign(site=np.sort(f.site)),
    ),
    "classes swapped": (
        Analysis("grade ~ a", {"method": "multinomial"}),
        study,
        lambda f: f.assign(grade=f.grade.astype(str).replace({"medium": "high", "high": "medium"})),
    ),
}


def changed(name, language, folder):
    analysis, frame, change = CHANGES[name]
    folder.mkdir(exist_ok=True)
    frame().to_csv(path := folder / "study.csv", index=False)
    code = script(language, replace(analysis, file=lambda _: path).run(folder)[1])
    change(frame()).to_csv(path, index=False)
    return code


@pytest.mark.parametrize("name", CHANGES)
def test_python_stops_on_changed_data(tmp_path, name):
    with pytest.raises(AssertionError, match="Has the file changed"):
        run_python(changed(name, "python", tmp_path), tmp_path)


@needs_r
def test_r_stops_on_changed_data(tmp_path):
    for name in CHANGES:
        code = changed(name, "r", tmp_path / name)
        (tmp_path / name / "analysis.R").write_text(code, "utf-8")
    for name, found in zip(CHANGES, run_r([tmp_path / name for name in CHANGES]), strict=True):
        assert found.get("error") == ["Has the file changed?"], name


@needs_r
@pytest.mark.parametrize(
    "name", ["european", "utf-16", "spaces_accents_case.csv", "utf8_bom.csv", "clean.csv"]
)
def test_r_reads_accents_without_a_locale(tmp_path, name):
    (tmp_path / "model.R").write_text(script("r", ANALYSES[name].run(tmp_path)[1]), "utf-8")
    done = subprocess.run(
        ["Rscript", "model.R"], cwd=tmp_path, env=os.environ | {"LC_ALL": "C"}, capture_output=True
    )
    assert done.returncode == 0, done.stderr
