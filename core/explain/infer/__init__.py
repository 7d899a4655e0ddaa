"""Words and tables on effects, contrasts and adjusted probabilities."""
