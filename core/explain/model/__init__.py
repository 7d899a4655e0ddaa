"""Words and tables on one fitted model."""
