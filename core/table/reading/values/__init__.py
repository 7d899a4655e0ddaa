"""A column of text as numbers, dates or levels."""
