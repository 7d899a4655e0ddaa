"""The report, in HTML, Word and Excel."""
