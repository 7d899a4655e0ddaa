"""One module an analysis: its result, and the blocks and JSON that pages, reports and commands show."""
