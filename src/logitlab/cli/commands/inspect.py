"""Show how a file was read: its rows, and each column's kind and summary."""

import re
from argparse import ArgumentParser, Namespace
from dataclasses import asdict

import numpy as np
import pandas as pd

from core.errors import counted, listed
from core.explain.numbers import number
from core.explain.sheet import Cell, Heading, Sheet
from core.table.columns import kind_of, level_name
from core.table.reading.summary import decisions
from core.workspace.storage.records import saved_fields

from ..additions import add_addition_arguments
from ..files import add_file_arguments, table_of
from ..output import Output

_MOST_LEVELS = 50


def add_arguments(parser: ArgumentParser) -> None:
    add_file_arguments(parser)
    add_addition_arguments(parser)


def run(options: Namespace) -> Output:
    table = table_of(options)
    columns, rows = [], []
    for name in table.columns:
        column = table.column(name)
        present, kind = column.dropna(), kind_of(column)
        figures, sentence = _summary(present) if len(present) else ({}, "")
        missing = len(column) - len(present)
        columns.append(
            {"name": name, "label": table.labels.get(name), "kind": kind, "missing": missing, **figures}
        )
        rows.append([Cell(name), Cell(kind), Cell(f"{missing:,}"), Cell(sentence)])
    headings = [
        Heading("Column"),
        Heading("Kind", is_text=True),
        Heading("Missing"),
        Heading("Values", is_text=True),
    ]
    return Output(
        {"n": len(table), "columns": columns, "reading": asdict(table.reading, dict_factory=saved_fields)},
        [
            f"{table.name}: {counted(len(table), 'row')}, {counted(len(columns), 'column')}",
            "\n".join(f"{topic}: {decided}" for topic, decided in decisions(table.reading)),
            Sheet("", headings, rows),
        ],
        table.notices,
    )


def _summary(present: pd.Series) -> tuple[dict[str, object], str]:
    kind = kind_of(present)
    if kind == "categorical":
        counts = present.value_counts(sort=False)
        counts = counts[counts > 0]
        first = {str(level): int(count) for level, count in counts.iloc[:_MOST_LEVELS].items()}
        words = [f"{level} ({count:,})" for level, count in list(first.items())[:4]]
        more = [f"{len(counts) - 4:,} more"] if len(counts) > 4 else []
        return {"distinct": len(counts), "levels": list(first), "counts": list(first.values())}, listed(
            words + more
        )
    if kind == "date":
        first_day, last_day = level_name(present.min()), level_name(present.max())
        return {
            "distinct": present.nunique(),
            "min": first_day,
            "max": last_day,
        }, f"{first_day} to {last_day}"
    with np.errstate(invalid="ignore", over="ignore"):
        figures = {
            "mean": present.mean(),
            "sd": present.std(),
            "min": present.min(),
            "median": present.median(),
            "max": present.max(),
        }
    low, high, median, mean = (_short(figures[key]) for key in ("min", "max", "median", "mean"))
    return {"distinct": present.nunique(), **figures}, f"{low} to {high}, median {median}, mean {mean}"


def _short(value: float) -> str:
    text = number(value)
    return text.rstrip("0").rstrip(".") if re.fullmatch(r"\W?[\d,]+\.\d+", text) else text
