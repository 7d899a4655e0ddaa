"""Keeping work: on this computer as it is done, and in project files."""
