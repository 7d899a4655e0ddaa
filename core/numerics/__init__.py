"""Solvers that work on arrays alone."""
