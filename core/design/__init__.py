"""From formula text to terms to a design matrix."""
