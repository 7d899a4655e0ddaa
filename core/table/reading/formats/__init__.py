"""Each kind of file, from its bytes to a grid of text or to named columns."""
