import io
import json
import random
import zipfile
from dataclasses import fields, is_dataclass, replace
from functools import cache
from types import UnionType
from typing import get_args, get_origin, get_type_hints

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from core.design.terms import PartName, Variable
from core.errors import InputError
from core.evaluate.assessment import assess
from core.jobs import CancelledError
from core.model.methods import METHODS
from core.model.specifying import specify
from core.predict.prediction import score_rows
from core.predict.training_summary import TrainingSummary
from core.prepare.columns import MarkMissing
from core.prepare.computed import parse_computed
from core.prepare.levels import MergeLevels
from core.samples import SAMPLES, open_sample
from core.table.reading import NewRows, read_bytes, read_table
from core.table.table import Table
from core.workspace.edits import add_step
from core.workspace.storage import project
from core.workspace.storage.project import is_project, open_project, project_bytes
from core.workspace.storage.records import TABLE_FIELDS
from core.workspace.storage.strip_data import without_data
from core.workspace.study_design import StudyDesign
from core.workspace.workspace import Workspace
from tests.storage.everything import assert_same, clinic, clinic_csv
from tests.support import DATA, in_groups, simulated, zipped
from tests.workspace.support import reopened

clinic = cache(clinic)
PARTS = simulated(4)


def opened(data):
    return open_project(io.BytesIO(data), "work.logitlab")


def entries(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(workspace, edit):
    parts = entries(project_bytes(workspace))
    edit(description := json.loads(parts["project.json"]))
    return zipped(parts | {"project.json": json.dumps(description)})


def test_every_field_comes_back():
    workspace, blank = replace(clinic(), design=StudyDesign("grouped", "name")), Workspace(None)
    unused = {f.name for f in fields(Workspace) if getattr(workspace, f.name) == getattr(blank, f.name)}
    assert unused == {"fits"}, "give each new field a value in everything.py"
    assert_same(workspace, reopened(workspace))
    bare = without_data(workspace)[0]
    assert project_bytes(reopened(bare)) == project_bytes(bare)


def test_members_of_a_union_can_be_told_apart():
    """Two steps with the same fields would otherwise come back as one kind."""

    seen = []  # an expression holds expressions

    def check(hint):
        if hint in seen:
            return
        seen.append(hint)
        members = get_args(hint)
        if get_origin(hint) is UnionType:
            shapes = [
                (frozenset(f.name for f in fields(one)), getattr(one, "kind", None))
                for one in members
                if is_dataclass(one)
            ]
            assert len(set(shapes)) == len(shapes), hint
        for inner in get_type_hints(hint).values() if is_dataclass(hint) else members:
            check(inner)

    for name, hint in get_type_hints(Workspace).items():
        if name not in TABLE_FIELDS:
            check(hint)


@pytest.mark.parametrize("name", SAMPLES)
def test_samples_come_back(name):
    assert_same(workspace := open_sample(name), reopened(workspace))


@pytest.mark.parametrize("name", ["spss.sav", "stata.dta", "workbook.xlsx", "dates_day_first.csv"])
def test_how_a_file_was_read_comes_back(name):
    assert_same(workspace := Workspace(read_table(DATA / "forms" / name)), reopened(workspace))


def test_awkward_columns_come_back():
    frame = pd.DataFrame(
        {
            "a.b": pd.Categorical(["low", None, "high"], ["low", "unused", "high"]),
            "a": [np.inf, -0.0, np.nan],
            "": pd.Categorical([None] * 3, pd.Index([], dtype=str)),
            "emptied": pd.Categorical([None] * 3, pd.Index(["gone"])[[False]]),
            "__index_level_0__": pd.Categorical(["3", "10", "NA"]),
            "when": pd.to_datetime(["1500-01-01 00:00:01", None, "2024-02-29 00:00:00"]).as_unit("s"),
        }
    )
    assert_same(workspace := Workspace(Table.from_frame(frame)), reopened(workspace))


def test_the_numbers_are_identical_elsewhere():
    here, there = clinic(), reopened(clinic())
    for model in here.models:
        first, second = (assess(one.table, one.model(model.id).spec, one.split) for one in (here, there))
        pd.testing.assert_frame_equal(first.model.coefficients, second.model.coefficients, check_exact=True)
        assert (first.test.probability == second.test.probability).all()


def assert_scores_alike(workspace, new):
    bare = reopened(without_data(workspace)[0])
    assert len(bare.models) == len(workspace.models)
    for saved in workspace.models:
        full, stored = assess(workspace.table, saved.spec, workspace.split).model, bare.stored(saved)
        expected, found = (
            score_rows(model, NewRows.of(read_bytes(new, "new.csv", like=source).frame), 0.4)
            for model, source in ((full.scoring, workspace.source), (bare.scoring_model(saved), bare.source))
        )
        assert (expected["reason"] == "").mean() > 0.9
        beyond = zip(found.pop("outside_range"), expected.pop("outside_range"), strict=True)
        assert all({*rounded} <= {*exact} for rounded, exact in beyond)
        pd.testing.assert_frame_equal(found, expected, rtol=1e-13, atol=0)
        assert stored.n == full.n
        for rounded, exact in zip(stored.training.inputs, TrainingSummary.of(full).inputs, strict=True):
            assert rounded.levels == exact.levels
            assert rounded.low <= exact.low <= exact.high <= rounded.high


def test_without_data_the_models_score_through_every_step():
    assert_scores_alike(clinic(), clinic_csv(3).replace(b"north", b"NORTH"))


@pytest.mark.parametrize(
    "method", [one for one in METHODS.values() if one.has_probability], ids=lambda one: one.name
)
def test_without_data_every_method_scores(method):
    frame = simulated(4)
    if not method.single_score:
        frame["y"] += frame.b > 3
    new = frame.to_csv(index=False).encode()  # with no group, since the project keeps none's intercept
    frame, formula = in_groups(frame, "y ~ a + g", method)
    table = read_bytes(frame.to_csv(index=False).encode(), "rows.csv")
    spec = specify(table, formula, method="logit" if method.given else method.name)[0]
    if method.given:
        spec = replace(spec, method=method.name, coefficients=(((PartName(Variable("a")),), 0.5),))
    assert_scores_alike(Workspace(table, outcome="y").add_model(spec), new)


def pasted(*steps):
    """Each step is given as itself or as an expression. The probabilities are those saved without data."""
    workspace = Workspace(Table.from_frame(PARTS), outcome="y")
    for step in steps:
        workspace = add_step(
            workspace, parse_computed(step, workspace.table.frame) if isinstance(step, str) else step
        )
    bare = reopened(without_data(workspace.add_model(specify(workspace.table, "y ~ key")[0]))[0])
    new = read_bytes(PARTS.to_csv(index=False).encode(), "new.csv", like=bare.source)
    return bare.scoring_model(bare.active).predict(new).probability


def test_without_data_a_pasted_column_may_keep_none_of_its_levels():
    found = pasted("key = paste(g, a > 0)", MergeLevels("key", ("p TRUE",), "renamed"))
    np.testing.assert_allclose(found, PARTS.groupby([PARTS.g, PARTS.a > 0]).y.transform("mean"), 1e-6)


@pytest.mark.parametrize(("part", "value"), [("b >= 0", "TRUE"), ("b * 0", "0")])
def test_without_data_a_pasted_column_may_be_blank_in_every_row(part, value):
    found = pasted(f"part = {part}", MarkMissing("part", (value,)), "key = paste(part, a > 0)")
    np.testing.assert_allclose(found, PARTS.groupby(PARTS.a > 0).y.transform("mean"), 1e-6)


def test_without_data_no_row_is_in_the_file():
    workspace = clinic()
    parts = entries(project_bytes(without_data(workspace)[0]))
    assert set(parts) == {"project.json", "source.parquet"}
    assert pq.read_metadata(io.BytesIO(parts["source.parquet"])).num_rows == 0
    everything = b"".join(parts.values())
    assert b"Patient" not in everything
    assert b"Lone" not in everything
    assert json.loads(parts["project.json"])["work"]["decision"]["cases"] == [[]]
    quoted = [value for value in workspace.source.frame["a"] if repr(value).encode() in everything]
    assert len(quoted) <= 2  # a spline's boundary knots


def test_without_data_an_unfitted_model_is_named():
    workspace = clinic()
    bare, notices = without_data(workspace.add_model(workspace.waiting[0].spec, "Broken"))
    assert [model.name for model in bare.models] == ["Curved", "Shrunk", "Learnt"]
    assert "“Broken” is left out" in notices[0].message
    with pytest.raises(InputError, match="only fitted models"):
        without_data(Workspace(workspace.source))


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda d: d.update(format=99, work="anything"), "newer Logit Lab, in format 99"),
        (lambda d: d.pop("format"), "description cannot be read"),
        (lambda d: d.pop("tables"), "“tables” is not as Logit Lab writes it"),
        (lambda d: d["work"].update(cutoff="high"), "“work.cutoff” is not as"),
        (lambda d: d["work"].update(cutoff=7), "cutoff"),
        (lambda d: d["work"].update(outcome="gone"), "no column named “gone”"),
        (lambda d: d["work"]["all_models"][0]["spec"].update(offset="a"), "spec.offset"),
        (lambda d: d["work"]["all_models"][0]["spec"].update(method="eval"), "no method “eval”"),
        (lambda d: d["work"]["all_models"][0].update(id=2), "numbered and named apart"),
        (lambda d: d["work"]["steps"][0].update(column="gone"), "no column named “gone”"),
        (lambda d: d["work"]["validation"].update(folds=1), "number of folds"),
        (lambda d: d["tables"]["source"].update(file="../rows.parquet"), "holds no “../rows.parquet”"),
    ],
)
def test_a_wrong_description_is_refused_with_its_cause(edit, cause):
    with pytest.raises(InputError, match=f"Cannot open the project “work.logitlab”.*{cause}"):
        opened(edited(clinic(), edit))


def test_a_fit_whose_parts_disagree_is_refused():
    with pytest.raises(InputError, match="do not agree"):
        opened(edited(without_data(clinic())[0], lambda d: d["work"]["fits"][0][1]["params"].pop()))


def test_a_cut_or_garbled_file_is_refused_or_unharmed():
    workspace, chance = open_sample("mortgage"), random.Random(1)
    data = project_bytes(workspace)
    for length in (0, 3, 40, len(data) // 2, len(data) - 5):
        with pytest.raises(InputError, match="damaged"):
            opened(data[:length])
    for _ in range(300):
        garbled = bytearray(data)
        garbled[chance.choice([chance.randrange(len(data)), chance.randrange(-150, 50)])] = chance.randrange(
            256
        )
        try:
            found = opened(bytes(garbled))
        except InputError:
            continue
        assert_same(workspace, found)


def test_a_bomb_is_refused_unopened(monkeypatch):
    parts = entries(project_bytes(open_sample("mortgage")))
    with pytest.raises(InputError, match="compressed in a way"):
        opened(zipped(parts, zipfile.ZIP_BZIP2))
    with pytest.raises(InputError, match="limit of 64 MB"):
        opened(zipped(parts | {"project.json": b" " * (project.MOST_JSON_BYTES + 1)}))
    cells = io.BytesIO()
    pq.write_table(pa.table({"y": pa.nulls(20_000_001)}), cells)
    with pytest.raises(InputError, match="20,000,001 rows"):
        opened(zipped(parts | {"source.parquet": cells.getvalue()}))
    monkeypatch.setattr("core.table.reading.limits.MOST_BYTES", 10**5)
    with pytest.raises(InputError, match="once unpacked"):
        opened(zipped(parts | {"source.parquet": bytes(10**6)}))


@pytest.mark.filterwarnings("error")
def test_writing_a_project_reports_progress_and_can_be_cancelled():
    def cancel(share_done):
        if share_done > 0.1:
            raise CancelledError

    shares = []
    assert project_bytes(clinic(), shares.append) == project_bytes(clinic())
    assert shares == sorted(shares)
    assert 0.5 < shares[-1] <= 1
    with pytest.raises(CancelledError):
        project_bytes(clinic(), cancel)


def test_a_renamed_project_is_still_known():
    assert is_project("attachment.zip", project_bytes(open_sample("mortgage"))[:64])
    assert not is_project("book.xlsx", (DATA / "forms" / "workbook.xlsx").read_bytes()[:64])
