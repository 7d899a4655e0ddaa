"""Words and tables on scores: cutoffs, validation, fairness, new cases and drift."""
