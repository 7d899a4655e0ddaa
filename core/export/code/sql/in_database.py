"""Runs the exported query on the whole table in its database. Only a summary and the top rows come back."""

from dataclasses import dataclass, replace

import pandas as pd

from ....errors import InputError
from ....jobs import Progress, unwatched
from ....model.scoring_model import ScoringModel
from ....table.database.session import TAKES_QUERIES, session
from ....table.reading.record import FileTable
from ....table.table import Table
from ..syntax import number
from .scoring import sql_query

TOP_ROWS = 1_000
# As in `Query`: it stops the database from working out the score again for each use of it.
_ONCE = f"LIMIT {2**63 - 1} OFFSET 0"


@dataclass(frozen=True, eq=False)
class DatabaseScores:
    rows: int
    scored: int
    mean: float
    flagged: int
    top: pd.DataFrame  # the likeliest rows, with the probability first


def scored_in_database(
    model: ScoringModel, table: Table, cutoff: float, progress: Progress = unwatched
) -> DatabaseScores:
    if not isinstance(table, FileTable) or (origin := table.reading.origin) is None:
        raise InputError("These rows did not come from a database.")
    if model.why_no_single_score:
        raise InputError(f"{model.why_no_single_score} Run the query from the Code tab yourself.")
    if any(one.keys for one in table.additions):
        raise InputError(
            "A joined file is not in the database. Load it there and run the query from the Code tab, or "
            "join the tables in a query."
        )
    with session(origin.selection.connection) as database:
        if database.dialect not in TAKES_QUERIES:
            raise InputError("The scoring query is written for PostgreSQL and SQLite only.")
        checked = replace(origin, relation=database.relation(origin.selection)[0])
        table = replace(table, reading=replace(table.reading, origin=checked))
        query = sql_query(model, table).rstrip(";\n")
        scored = f"(\n{query}\n{_ONCE}) AS scored"
        p = database.identifier(database.first(f"SELECT * FROM {scored} LIMIT 0", 1)[0][-1])
        counts = f"COUNT(*), COUNT({p}), AVG({p}), COUNT(CASE WHEN {p} >= {number(cutoff)} THEN 1 END)"
        rows, known, mean, flagged = database.first(f"SELECT {counts} FROM {scored}", 1)[1][0]
        progress(0.5)
        names, top = database.first(
            f"SELECT * FROM {scored} WHERE {p} IS NOT NULL ORDER BY {p} DESC LIMIT {TOP_ROWS}", TOP_ROWS
        )
    cells = pd.DataFrame(list(map(tuple, top)), columns=names, dtype=object)
    shown = cells.iloc[:, :-1].astype(str)
    shown.insert(0, names[-1], cells.iloc[:, -1].astype(float))
    return DatabaseScores(rows, known, float("nan") if mean is None else mean, flagged, shown)
