"""Keeping work: on this computer as it is done, and in project files.

The first page lists saved work before any table is open, so `store`, `autosave` and `handover` load
`records`, and with it pandas, only when they read or write one.
"""
