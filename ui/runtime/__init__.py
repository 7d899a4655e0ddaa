"""The session's state, cache and jobs."""
