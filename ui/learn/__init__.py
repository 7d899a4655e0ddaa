"""The Learn page, and links that set homework."""
