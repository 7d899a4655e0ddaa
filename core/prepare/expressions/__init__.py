"""The language of computed columns: R's notation, parsed into a tree and never run."""
