from dataclasses import dataclass

from core.table.references import ColumnName, Level, OutcomeLevel, references, relevelled, renamed


@dataclass(frozen=True)
class Inner:
    column: ColumnName
    values: tuple[float | Level, ...]


@dataclass(frozen=True)
class Outer:
    outcome: ColumnName | None
    event: OutcomeLevel | None
    looks_like_a_column: str
    pairs: tuple[tuple[ColumnName, Level], ...]
    inner: Inner | None


VALUE = Outer("x", "x", "x", (("x", "p"), ("g", "x")), Inner("x", ("p", 1.0, "x")))


def test_only_declared_names_follow_a_rename():
    assert renamed(VALUE, "x", "z") == Outer(
        "z", "x", "x", (("z", "p"), ("g", "x")), Inner("z", ("p", 1.0, "x"))
    )
    assert renamed(VALUE, "absent", "z") is VALUE


def test_only_the_levels_of_that_column_follow_a_merge():
    merged = relevelled(VALUE, "x", lambda _: "m")
    assert merged == Outer("x", "m", "x", (("x", "m"), ("g", "x")), Inner("x", ("m", 1.0)))


def test_a_value_lists_what_it_names():
    assert references(VALUE) == {"x": ("x", "p"), "g": ("x",)}
