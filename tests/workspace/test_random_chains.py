"""Random chains of edits to real files. Exported code and saved projects must give the table's numbers.

Set LOGITLAB_CHAINS for a longer search.
"""

import os
import random
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

from core.errors import InputError
from core.export.code import script
from core.prepare.computed import parse_computed
from core.prepare.conditions import KeepRows
from core.prepare.corrections import CorrectCell, cell_text
from core.prepare.fills import FillMedian
from core.prepare.levels import MergeLevels
from core.table.columns import levels_of
from core.table.subset import Condition
from core.workspace.edits import add_step, correct_cell
from core.workspace.storage.strip_data import without_data
from core.workspace.variables import variables, with_variables
from tests.export.code.databases import sqlite
from tests.export.code.running import assert_same, probabilities, run_python, run_r
from tests.support import needs_r
from tests.workspace.loans import (
    LOANS,
    PEOPLE,
    appended,
    csv,
    joined,
    modelled,
    opened,
    scored,
)
from tests.workspace.support import assessed, reopened

SEEDS = range(int(os.environ.get("LOGITLAB_CHAINS", "6")))
ALL = LOANS.assign(k=np.resize([1, 2, 3, 2, 9, 1, 3], 300))
FILES = {"loans": ALL[:200], "later": ALL[200:], "people": PEOPLE.drop(columns="surname")}
FORMS = ["{x} / 2 + 1", "scale({x})", "{x} > 1", "paste({f}, {x} > 1)", 'ifelse({f} == "{level}", {x}, 0)']


def edited(workspace, draw, at):
    table, rows = workspace.table, {row.name: row for row in variables(workspace)}
    names = [name for name in table.columns if name != "y"]
    few = [name for name in names if 0 < table.column(name).nunique() < 7]
    one, f = draw.choice(names), draw.choice(few)
    x = draw.choice([name for name in names if table.kind(name) == "numeric"])
    level, (row, other) = draw.choice(levels_of(table.column(f))), draw.sample(list(table.frame.index), 2)

    def in_grid(column, **cells):
        return with_variables(workspace, {column: replace(rows[column], **cells)})

    made = f"made{at} = {draw.choice(FORMS).format(x=x, f=f, level=level)}"
    edits = [
        lambda: in_grid(one, name=f"named{at}"),
        lambda: with_variables(workspace, {x: replace(rows[x], name=f), f: replace(rows[f], name=x)}),
        lambda: in_grid(f, kind="Numbers" if rows[f].kind == "Categories" else "Categories"),
        lambda: in_grid(f, missing=level),
        lambda: in_grid(f, label="a label", levels=f"{level} = words"),
        lambda: add_step(workspace, parse_computed(made, table.frame)),
        lambda: add_step(workspace, parse_computed(made, table.frame)),
        lambda: correct_cell(workspace, one, row, cell_text(table.column(one), other)),
        lambda: add_step(workspace, MergeLevels(f, (level,), "merged")),
        lambda: add_step(workspace, FillMedian(x)),
        lambda: add_step(workspace, KeepRows(Condition(f, "!=", (level,)))),
    ]
    return draw.choice(edits)()


@cache
def chain(seed):
    draw, workspace = random.Random(seed), opened(FILES["loans"])
    join_at, append_at = draw.randrange(4), draw.randrange(8)
    for at in range(8):
        workspace = joined(workspace, FILES["people"]) if at == join_at else workspace
        workspace = appended(workspace, FILES["later"]) if at == append_at else workspace
        with suppress(InputError):
            workspace = edited(workspace, draw, at)
    for name in draw.sample(workspace.table.columns, len(workspace.table.columns)):
        values = workspace.table.column(name)
        if name != "y" and (values.dtype.kind == "f" or values.nunique() < 7):
            with suppress(InputError):
                formula = f"{workspace.active.formula} + {name}" if workspace.active else f"y ~ {name}"
                larger = modelled(workspace, formula)
                if (assessed(larger).model.coefficients.se < 10).all():
                    workspace = larger
    return workspace


def with_files(folder):
    folder.mkdir(exist_ok=True)
    for name, frame in FILES.items():
        (folder / f"{name}.csv").write_bytes(csv(frame))
    return folder


@pytest.mark.parametrize("seed", SEEDS)
def test_python_sql_and_projects_agree(seed, tmp_path):
    workspace = chain(seed)
    assessment, frame = assessed(workspace), workspace.table.frame
    assert_same(run_python(script("python", assessment), with_files(tmp_path)), assessment)
    found = scored(workspace, ALL)[0]
    kept = frame.drop(index=[s.row for s in workspace.steps if isinstance(s, CorrectCell)], errors="ignore")
    np.testing.assert_allclose(
        found[kept.index], probabilities(assessment.model.predict_prepared(kept)).ravel()
    )
    queried = sqlite(script("sql", assessment), ALL, others={"people": FILES["people"]})
    np.testing.assert_allclose(queried.probability.astype(float), found, 0, 1e-9)
    whole = pd.merge(ALL, FILES["people"], "left", "id")
    for saved, rows in ((workspace, ALL), (without_data(workspace)[0], whole)):
        again = reopened(saved)
        np.testing.assert_allclose(scored(again, rows)[0], found)


@needs_r
def test_r_agrees(tmp_path, subtests):
    folders = [with_files(tmp_path / str(seed)) for seed in SEEDS]
    for seed, folder in enumerate(folders):
        (folder / "analysis.R").write_text(script("r", assessed(chain(seed))), "utf-8")
    for seed, found in enumerate(run_r(folders)):
        with subtests.test(seed=seed):
            assert "error" not in found, found["error"]
            assert_same(found, assessed(chain(seed)))
