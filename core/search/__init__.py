"""Searching among the terms of a model."""
