"""Reading a SQLite file, or a named database, in a script. The environment holds the password."""

from ....errors import InputError
from ....table.database.connections import variable_for
from ....table.reading.record import Reading
from ..programs import PythonScript, Script
from ..sql.query import identifier
from ..syntax import call
from .unpacking import file_in


def read_database(script: Script, reading: Reading) -> bool:
    """Makes `cells`, and says whether its columns go by name rather than by place."""
    if isinstance(script, PythonScript):
        _python(script, reading)
        return False
    if reading.origin and reading.origin.dialect == "postgresql":
        script.say("PGHOST, PGDATABASE, PGUSER and PGPASSWORD in the environment say where to connect.")
        script.let("database", "DBI::dbConnect(RPostgreSQL::PostgreSQL())")
        script.let("cells", call("DBI::dbGetQuery", "database", script.syntax.text(reading.origin.statement)))
        script.add("DBI::dbDisconnect(database)")
        return False
    if reading.origin and reading.origin.dialect != "sqlite":
        raise InputError("An R script is written only for PostgreSQL and SQLite. Use the Python script.")
    if reading.origin:
        file = f'sub("^[^/]*///", "", Sys.getenv({_variable(script, reading)}))'
    else:
        file = file_in(script, reading)
    # RSQLite would give a whole column the type of its first cell, and so read a word as 0.
    names = (identifier(column.heading) for column in reading.columns)
    texts = ", ".join(f"CAST({name} AS TEXT) AS {name}" for name in names)
    query = script.syntax.text(f"SELECT {texts} FROM ({_statement(reading)})")
    script.let("database", call("DBI::dbConnect", "RSQLite::SQLite()", file, "flags = RSQLite::SQLITE_RO"))
    script.let("cells", call("DBI::dbGetQuery", "database", query))
    script.add("DBI::dbDisconnect(database)")
    return True


def _python(script: PythonScript, reading: Reading) -> None:
    query = script.syntax.text(_statement(reading))
    if reading.origin:
        script.imports |= {"import os", "import sqlalchemy"}
        url = f"os.environ[{_variable(script, reading)}]"
        script.add(
            f"with sqlalchemy.create_engine({url}).connect() as database:",
            f"    rows = database.execution_options(no_parameters=True).exec_driver_sql({query}).fetchall()",
        )
    else:
        script.imports.add("import sqlite3")
        if reading.packing:
            script.let("database", 'sqlite3.connect(":memory:")')
            script.let("whole", f"bytearray({file_in(script, reading)}.read())")
            script.add("whole[18:20] = 1, 1  # no write-ahead log in memory", "database.deserialize(whole)")
        else:
            script.let("database", f"sqlite3.connect({file_in(script, reading)})")
        script.add(f"rows = database.execute({query}).fetchall()", "database.close()")
    script.let("cells", "pd.DataFrame(rows, dtype=object)")


def _statement(reading: Reading) -> str:
    return reading.origin.statement if reading.origin else f"SELECT * FROM {identifier(reading.inner_sheet)}"


def _variable(script: Script, reading: Reading) -> str:
    name = variable_for(reading.origin.selection.connection if reading.origin else "")
    script.say(f"The environment variable {name} holds the database's URL.")
    return script.syntax.text(name)
