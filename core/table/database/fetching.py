"""From a table or a query to a Parquet file in memory, which is then read like any upload."""

from dataclasses import dataclass, replace
from decimal import Decimal

from ...errors import InputError, quoted
from ...jobs import Progress, unwatched
from ..columns import level_name
from ..reading import limits
from ..reading.formats.rows import as_parquet
from ..reading.origin import Extract, Origin
from .session import Session, session

# Row n is drawn where the fraction of n times the golden ratio is small. That spreads evenly over any
# run of rows, follows no period in them, and picks the same rows in every database and every time.
_GOLDEN, _WHOLE = 2654435761, 2**32
_PLACE = "logitlab_place"


class TooLargeError(InputError):
    """A sample would do."""


@dataclass(frozen=True)
class Contents:
    tables: tuple[str, ...]
    why_no_queries: str


def contents_of(connection: str) -> Contents:
    with session(connection) as database:
        return Contents(tuple(database.tables()), database.why_no_queries())


def columns_of(selection: Extract) -> list[str]:
    with session(selection.connection) as database:
        return _columns(database, database.relation(selection)[0])


def fetched(selection: Extract, progress: Progress = unwatched) -> bytes:
    """The file says where it came from, and with what prevalence if it is a sample."""
    with session(selection.connection) as database:
        relation, key = database.relation(selection)
        names = _columns(database, relation)
        origin = Origin(selection, database.dialect, relation, f"SELECT * FROM {relation} AS data")
        order = f"ORDER BY {', '.join(key)}" if key else ""
        if selection.outcome:
            origin, rows = _sampled(database, origin, names, order)
        else:
            rows = database.first(f"SELECT COUNT(*) FROM {relation} AS data", 1)[1][0][0]
            origin = replace(origin, statement=f"{origin.statement} {order}".strip())
        _check_fits(rows, len(names), bool(selection.outcome))
        with database.run(origin.statement) as result:
            return as_parquet(names, result.fetchmany, lambda done: progress(min(done / rows, 1)), origin)


def _columns(database: Session, relation: str) -> list[str]:
    return database.first(f"SELECT * FROM {relation} AS data WHERE 1 = 0", 1)[0]


def _check_fits(rows: int, columns: int, is_sample: bool) -> None:
    if not rows:
        raise InputError("It has no rows.")
    limits.check_shape(0, columns)
    try:
        limits.check_shape(rows, columns)
        limits.check_memory(rows, columns)
    except InputError:
        what = "The sample would have" if is_sample else "It has"
        raise TooLargeError(
            f"{what} {rows:,} rows of {columns:,} columns, which is beyond the limit of "
            f"{limits.MOST_ROWS:,} rows or half of the free memory."
        ) from None


def _sampled(database: Session, origin: Origin, names: list[str], order: str) -> tuple[Origin, int]:
    """Every row of the rarer class, and a share of the other. Also gives about how many rows that is."""
    asked, relation = origin.selection, origin.relation
    if asked.outcome not in names:
        raise InputError(f"It has no column named {quoted(asked.outcome)}.")
    outcome = database.identifier(asked.outcome)
    counting = (
        f"SELECT {outcome}, COUNT(*) FROM {relation} AS data WHERE {outcome} IS NOT NULL GROUP BY {outcome}"
    )
    classes = sorted(database.first(counting, 3)[1], key=lambda one: (one[1], str(one[0])))
    if len(classes) != 2 or not isinstance(event := classes[0][0], int | float | Decimal | str):
        raise InputError(
            f"{quoted(asked.outcome)} must hold just two values, such as yes and no, to sample by. "
            "Make such a column with a query."
        )
    events, others = classes[0][1], classes[1][1]
    share = min(max(asked.others, 1) / others, 1)
    statement = (
        f"SELECT {', '.join(map(database.identifier, names))} FROM (\n"
        f"  SELECT data.*, ROW_NUMBER() OVER ({order or 'ORDER BY (SELECT NULL)'}) AS {_PLACE}\n"
        f"  FROM {relation} AS data WHERE {outcome} IS NOT NULL\n) AS numbered\n"
        f"WHERE {outcome} = {database.literal(event)}"
        f" OR {_PLACE} * {_GOLDEN} % {_WHOLE} < {round(share * _WHOLE)}\n"
        f"ORDER BY {_PLACE}"
    )
    level = level_name(float(event) if isinstance(event, Decimal) else event)
    origin = replace(origin, statement=statement, event=level, events=events, total=events + others)
    return origin, events + round(share * others)
