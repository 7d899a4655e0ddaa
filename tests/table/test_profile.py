import numpy as np
import pytest

from core.table.profile import ID_LIKE, guess_outcome, profile_columns
from core.table.table import Table
from tests.support import simulated


def test_columns_that_are_no_predictors():
    frame = simulated(1).assign(
        n=range(1, 201),
        patient_id=np.arange(200) % 40 * 7,
        code=[f"K{n}" for n in range(200)],
        note=[f"seen on day {n}" for n in range(200)],
        price=["none", *map(str, range(199))],
        town=[f"T{n % 60}" for n in range(200)],
        same=1,
    )
    assert {p.name: p.unsuited for p in profile_columns(Table.from_frame(frame)).values() if p.unsuited} == {
        "n": ID_LIKE,
        "patient_id": ID_LIKE,
        "code": ID_LIKE,
        "note": "looks like free text",
        "price": "holds numbers as categories",
        "town": "has 60 levels",
        "same": "never varies",
    }


@pytest.mark.parametrize(
    ("columns", "outcome"),
    [
        ("a flag b", None),
        ("a b sex", None),
        ("a b flag", "flag"),
        ("flag a b", "flag"),
        ("sex died a", "died"),
    ],
)
def test_an_outcome_is_guessed_only_from_its_name_or_place(columns, outcome):
    frame = simulated(1).assign(flag=lambda f: f.y, sex=lambda f: f.y, died=lambda f: f.y)[columns.split()]
    assert guess_outcome(profile_columns(Table.from_frame(frame))) == outcome


@pytest.mark.parametrize(
    ("name", "is_id"),
    [
        (name, True)
        for name in ("patient_no", "customerid", "mrn", "Patient #", "Account Number", "SEQN", "subjid")
    ]
    + [(name, False) for name in ("paid", "lipid", "children_no", "num_patients", "visit_no", "age")],
)
def test_an_id_is_known_by_its_name(name, is_id):
    frame = simulated(1).assign(**{name: np.arange(200) % 40 * 7})
    assert (profile_columns(Table.from_frame(frame))[name].unsuited == ID_LIKE) == is_id
