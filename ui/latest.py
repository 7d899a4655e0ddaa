"""For results that are large or slow, and that the next choice makes worthless."""

from .memory import Key, entries, forget


def keep_only(key: Key) -> None:
    """Forgets, and cancels, the other entries that share this key's name and subject: its first two parts."""
    for outdated in [other for other in entries() if other[:2] == key[:2] and other != key]:
        forget(outdated)
