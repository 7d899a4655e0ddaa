"""Looking at a table before any model: summaries, rates, and what a careful analyst would catch."""
