"""Loans and the people who took them, and the ways to join, append, fit and score them."""

import numpy as np
import pandas as pd

from core.model.specifying import specify
from core.predict.prediction import score_rows
from core.prepare.columns import Rename
from core.table.additions import AddedTable
from core.table.combining import asked_join
from core.table.lookups import looked_up_rows
from core.table.reading import read_bytes, read_new_rows
from core.table.split import RandomSplit
from core.workspace.additions import add_table, names_taken
from core.workspace.edits import add_step, correct_cell
from core.workspace.workspace import Workspace
from tests.support import simulated
from tests.workspace.support import assessed

FORMULA = "y ~ a + age + home"
_random = np.random.default_rng(3)
PEOPLE = pd.DataFrame(
    {
        "id": [f"{number:05}" for number in _random.permutation(9000)[:150]],
        "age": _random.integers(1800, 8000, 150) / 100,
        "home": _random.choice(["own", "rent", "free"], 150),
        "surname": [f"Surname{at}x" for at in range(150)],
    }
)
_ids = [*_random.choice(PEOPLE.id, 290), *["09999"] * 6, *[None] * 4]
LOANS = simulated(3, 300)[["y", "a", "g"]].assign(id=_random.permutation(np.array(_ids, object)))
LOANS["id"] = LOANS.id.astype("str")
FIRST, LATER = LOANS[:200], LOANS[200:][["id", "a", "y"]]
MERGED = LOANS.merge(PEOPLE, "left", "id")


def csv(frame):
    return frame.to_csv(index=False).encode()


def table(frame, name, like=None):
    return read_bytes(csv(frame), name, like=like)


def opened(frame=LOANS, split=None):
    return Workspace(table(frame, "loans.csv"), outcome="y", event="1", split=split or RandomSplit())


def joined(workspace, frame=PEOPLE, on=("id",), rule=None, name="people.csv"):
    join = asked_join(workspace.source, table(frame, name), on, rule, names_taken(workspace))
    return add_table(workspace, join)


def appended(workspace, frame=LATER, name="later.csv"):
    return add_table(workspace, AddedTable(table(frame, name, workspace.source)))


def modelled(workspace, formula=FORMULA):
    return workspace.add_model(specify(workspace.table, formula)[0])


def training_rows(workspace):
    return set(assessed(workspace).offered.rows.tolist())


def scored(workspace, frame):
    rows = looked_up_rows(read_new_rows((csv(frame), "new.csv"), like=workspace.source), workspace.source)
    model = (
        assessed(workspace).model.scoring if workspace.has_data else workspace.scoring_model(workspace.active)
    )
    return score_rows(model, rows, 0.5).probability.to_numpy(), {
        n.code: n.message for n in rows.table.notices
    }


def with_keys_mended(join_first=True):
    """A key that matched nothing, another person's and a blank one; and the file with those mended."""
    rows = [LOANS.id.eq("09999").idxmax(), LOANS.id.isin(PEOPLE.id).idxmax(), LOANS.id.isna().idxmax()]
    workspace, mended = (
        add_step(joined(opened()) if join_first else opened(), Rename("id", "who")),
        LOANS.copy(),
    )
    for row, key in zip(rows, PEOPLE.id, strict=False):
        workspace, mended.loc[row, "id"] = correct_cell(workspace, "who", int(row), key), key
    return modelled(workspace if join_first else joined(workspace)), mended.merge(PEOPLE, "left", "id")
