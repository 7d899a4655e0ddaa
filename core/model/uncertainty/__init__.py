"""Standard errors, intervals and tests of a model's coefficients."""
