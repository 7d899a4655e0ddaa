"""Scoring new rows."""
