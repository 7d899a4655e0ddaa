"""Words and tables on the data: how it was read, prepared and collected, and what it shows."""
