"""Joined tables in the query: each row looks up its key, and no row is added or dropped."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from ....errors import quoted
from ....model.scoring_model import ScoringModel
from ....table.additions import AddedTable, bare_name, stacked_tables
from ....table.reading.record import ColumnReading, origin_of, reading_of
from ....table.table import Table
from ..reading.additions import joins_needed
from .cells import read_column
from .query import Query, identifier


class Sources:
    """Reads the source's columns from `data`, and from the tables that are joined to it."""

    def __init__(
        self, model: ScoringModel, table: Table, columns: Mapping[str, ColumnReading], wanted: Collection[str]
    ) -> None:
        self.model, self.table, self.columns = model, table, columns
        self.joins = joins_needed(table, wanted)[0]
        self._own = {name for part in stacked_tables(table) for name in part.columns}

    def read(self, query: Query, name: str) -> str:
        """The query's name for the column."""
        own, column = query.name(name), self.columns[name]
        joined = [(at, one) for at, one in enumerate(self.joins, 1) if name in dict(one.columns)]
        if name in self._own or not joined:
            read_column(query, column, self.model, self.table)
        for at, join in joined:
            brought = query.ref(own) if name in self._own else ""
            theirs = dict(join.columns)[name]
            record = replace(_record(join, theirs), name=name)
            read_column(query, record, self.model, self.table, f"joined_{at}.{identifier(theirs)}")
            if brought:
                query.assign(own, f"COALESCE({brought}, {query.ref(own)})", query.holds[own])
        return own

    def sentences(self) -> list[str]:
        appended = stacked_tables(self.table)[1:]
        return [
            *(f"The model's data include the rows appended from {quoted(one.name)}." for one in appended),
            *(
                f"The table {quoted(table_name(join))} has the columns of {quoted(join.name)}, and one row "
                "for each key. A key that is repeated there matches nothing."
                for join in self.joins
            ),
        ]

    def from_clause(self) -> str:
        origin = origin_of(self.table)
        first = f"FROM {origin.relation} AS data" if origin else "FROM data"
        return first + "".join(self._joined(join, at) for at, join in enumerate(self.joins, 1))

    def _joined(self, join: AddedTable, at: int) -> str:
        keys, tests = {}, []
        for place, (ours, theirs) in enumerate(join.keys, 1):
            record = _record(join, theirs)
            as_text = record.read_as == "categorical" or record.read_as != self.columns[ours].read_as
            left, right, key = Query(), Query(), f"logitlab_key_{place}"
            read_column(right, record, self.model, join.table)
            keys[key] = _key(right, right.name(theirs), as_text, join.loose)
            tests.append(f"joined_{at}.{key} = {_key(left, self.read(left, ours), as_text, join.loose)}")
        selected = ", ".join(f"{values} AS {key}" for key, values in keys.items())
        # Counting also makes the database work out each key once, and index it.
        return (
            f"\nLEFT JOIN (\n  SELECT *, COUNT(*) OVER (PARTITION BY {', '.join(keys)}) AS logitlab_copies\n"
            f"  FROM (SELECT data.*, {selected} FROM {identifier(table_name(join))} AS data) AS keyed\n"
            f") AS joined_{at} ON joined_{at}.logitlab_copies = 1"
            + "".join(f"\n  AND {one}" for one in tests)
        )


def table_name(join: AddedTable) -> str:
    """As a database names a file that is imported, and never `data`."""
    name = bare_name(join.table)
    return f"joined_{name}" if name.lower() == "data" else name


def _record(join: AddedTable, name: str) -> ColumnReading:
    reading = reading_of(join.table)
    return (reading.column(name) if reading else None) or ColumnReading(name, 0, name, join.table.kind(name))


def _key(query: Query, name: str, as_text: bool, loose: bool | None) -> str:
    key = query.ref(query.as_text(name, name) if as_text else name)
    return query.subquery(f"LTRIM(LOWER({key}), '0')" if as_text and loose else key)
