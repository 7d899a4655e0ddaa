"""The parts of the Cutoff page."""
