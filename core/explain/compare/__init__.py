"""Words and tables on choosing between models."""
