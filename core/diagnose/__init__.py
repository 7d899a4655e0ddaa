"""Checks on a fitted model, and the remedies for what they find."""
