"""Handing an analysis over: reports and code."""
