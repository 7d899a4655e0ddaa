"""Tables: reading files, column kinds, the cases a model sees, and splits."""
