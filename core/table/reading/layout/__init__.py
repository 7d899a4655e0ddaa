"""Which of a grid's rows are names, data, totals or notes."""
