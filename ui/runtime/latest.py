"""For results that are large or slow, and that the next choice makes worthless."""

from .cache import Key, forget_where


def keep_only(key: Key) -> None:
    """Forgets, and cancels, the other entries that share this key's name and subject: its first two parts."""
    forget_where(lambda other: other[:2] == key[:2] and other != key)
