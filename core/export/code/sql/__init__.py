"""The query that scores rows, in the SQL that SQLite and PostgreSQL share."""
