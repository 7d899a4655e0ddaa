"""Starts Logit Lab."""
