"""What a fitted model says: tests of whole terms, odds ratios and marginal effects."""
