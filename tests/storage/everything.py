"""A workspace that leaves no field at its default, and a way to compare two."""

from dataclasses import fields, replace

import numpy as np
import pandas as pd

from core.evaluate.decision import Decision, TypedValue
from core.evaluate.validation import Validation
from core.infer.changes import Change, Choices
from core.model.specifying import specify
from core.prepare.bins import QuantileBins
from core.prepare.columns import Rename
from core.prepare.conditions import KeepRows
from core.prepare.fills import FillMedian
from core.prepare.levels import PoolRare
from core.table.cases import Weighting
from core.table.reading import read_bytes
from core.table.split import RandomSplit
from core.table.subset import Condition
from core.table.table import Table
from core.workspace.edits import add_step
from core.workspace.labels import ColumnLabels
from core.workspace.prevalence import Prevalence
from core.workspace.report_choices import ReportChoices
from core.workspace.settings import Overwritten, Settings
from core.workspace.waiting import WaitingChoices, WaitingStep
from core.workspace.workspace import Workspace
from tests.support import simulated

AWKWARD = "a\"b'c <b>é</b>"


def clinic_csv(seed=1):
    frame = simulated(seed, 240)
    frame["name"] = [f"Patient{row:03}x" for row in range(len(frame))]
    frame["ward"] = ["north", "south", "south", "north", "north", "east"] * 39 + [
        f"Lone{n}x" for n in range(6)
    ]
    frame["seen"] = pd.date_range("2020-01-01", periods=len(frame)).strftime("%Y-%m-%d")
    frame["gappy"] = frame.a.mask(np.arange(len(frame)) % 9 == 0) ** 2
    return frame.to_csv(index=False).encode()


def clinic():
    source = read_bytes(clinic_csv(), "clinic.csv")
    workspace = Workspace(source, outcome="y", event="1", split=RandomSplit(0.8, 5))
    for step in (
        Rename("g", AWKWARD),
        KeepRows(Condition("b", "<", ("9",))),
        FillMedian("gappy"),
        PoolRare("ward", "area"),
        QuantileBins("b", "b bins", 3),
    ):
        workspace = add_step(workspace, step)
    for name, formula, options in (
        ("Curved", f"y ~ ns(a, 3) + poly(b, 2) + `{AWKWARD}` + seen", {}),
        ("Shrunk", "y ~ a + b + area", {"method": "ridge", "penalty": 0.1}),
        ("Learnt", "y ~ a * gappy + area + `b bins`", {"prevalence": 0.1, "se": "HC1"}),
    ):
        workspace = workspace.add_model(specify(workspace.table, formula, **options)[0], name, formula)
    gone = replace(
        workspace.active,
        id=9,
        name="Waiting",
        spec=replace(workspace.active.spec, weighting=Weighting("frequency", "absent")),
    )
    return replace(
        workspace,
        last_id=9,
        cutoff=0.1 + 0.2,
        pins=(0.25, 1 / 3),
        decision=Decision(2, 7.5, top=np.int64(12), cases=((TypedValue("area", "3"), TypedValue("a", 3.0)),)),
        validation=Validation(5, 3, 2),
        contrasts=Choices((Change("a", "values", values=(1.0, 2.0)),), (("area", ("3",)),)),
        left_out=("name",),
        waiting=(gone,),
        waiting_steps=(WaitingStep(Rename("old", "new"), 5, "It is gone.", (9,), (("old", ("p",)),)),),
        waiting_choices=WaitingChoices("died", "1"),
        overwritten=(Overwritten(0, Settings(event="0"), Settings(event="1")),),
        external=read_bytes(clinic_csv(2), "later.csv", like=source),
        external_sampled=True,
        labels=(ColumnLabels("y", "readmitted", (("1", "readmission"),)), ColumnLabels("a", "age, years")),
        report=ReportChoices("association", (("apa", ("apa-table",)),), "Wards", (1,), "area", "seen"),
        prevalences=(Prevalence("other", "1", 0.02),),
    )


def assert_same(first, second):
    for field in fields(first):
        one, other = getattr(first, field.name), getattr(second, field.name)
        if isinstance(one, Table):
            assert type(one) is type(other)
            assert_same(one, other)
        elif isinstance(one, pd.DataFrame):
            pd.testing.assert_frame_equal(one, other, check_exact=True)
        else:
            assert one == other, field.name
