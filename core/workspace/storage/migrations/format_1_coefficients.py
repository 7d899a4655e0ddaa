"""Format 1 held a hand-entered coefficient under R's name, such as "age:raceblack". Now it has parts."""

from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]


def to_parts(record: Record) -> None:
    """A name that fits no term counted for nothing, and one that fits two counted for both."""
    work = record["work"]
    for model in (*work.get("all_models", ()), *work.get("shelved", ())):
        spec = model["spec"]
        spec["coefficients"] = [
            [parts, value]
            for name, value in spec.get("coefficients", ())
            for parts in _all_readings(name, spec.get("terms", ()))
        ]


def _all_readings(name: str, terms: list[list[Record]]) -> Iterator[list[Record]]:
    if name == "(Intercept)":
        yield []
    for term in terms:
        yield from _readings(name, term)


def _readings(name: str, term: list[Record]) -> Iterator[list[Record]]:
    """Each way to part the name among the term's variables. A level may itself hold a colon."""
    variable, *others = term
    if not name.startswith(start := _variable_name(variable)):
        return
    rest = name[len(start) :]
    if not others:
        yield from ([part] for part in _part(variable, rest))
        return
    for at in (at for at, letter in enumerate(rest) if letter == ":"):
        for part in _part(variable, rest[:at]):
            yield from ([part, *later] for later in _readings(rest[at + 1 :], others))


def _part(variable: Record, suffix: str) -> Iterator[Record]:
    if not suffix:
        yield {"variable": variable}
    elif variable["transform"] in ("", "factor"):
        yield {"variable": variable, "level": suffix}
    elif suffix.isdecimal():
        yield {"variable": variable, "piece": int(suffix)}


def _variable_name(variable: Record) -> str:
    column, transform, order = variable["column"], variable["transform"], variable["order"]
    if transform == "power":
        return f"I({column}^{order:.15g})"
    if transform in ("poly", "ns"):
        return f"{transform}({column}, {order:g})"
    return f"{transform}({column})" if transform else str(column)
