"""Where in a named database a table came from. None of it is secret: no host, user or password."""

from dataclasses import dataclass

METADATA_KEY = b"logitlab.origin"  # in the Parquet file that holds the rows


@dataclass(frozen=True)
class Extract:
    """What the user asked for: a table or else a query, and with an `outcome` only a sample of it."""

    connection: str
    table: str = ""
    query: str = ""
    outcome: str = ""
    others: int = 100_000  # about how many rows without the event a sample holds

    @property
    def name(self) -> str:
        return self.table or f"Query of {self.connection}"


@dataclass(frozen=True)
class Origin:
    """Its SQL is for exported code. The app runs only what it has just made from the `selection`."""

    selection: Extract
    dialect: str
    relation: str  # all of the rows, as it follows FROM
    statement: str  # gives those that were read
    # Of a sample: the class that it holds whole, and the rows of that class and of both in the database.
    event: str = ""
    events: int = 0
    total: int = 0
