"""Preparation steps: values that change a table and replay on new data."""
