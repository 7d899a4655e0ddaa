"""Words and tables on a model's checks."""
