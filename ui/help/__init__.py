"""The manual in docs/, served by the app itself so that it works offline."""
