"""What the host allows each visitor, on disk and in memory."""

import math
import os

from ..errors import InputError, quoted

QUOTA_VARIABLE = "LOGITLAB_QUOTA"
CACHE_VARIABLE = "LOGITLAB_CACHE"
MEGABYTE = 10**6


def allowance(variable: str) -> int | None:
    """In bytes; None where the host has set none."""
    said = os.environ.get(variable)
    return in_bytes(said, variable) if said else None


def in_bytes(megabytes: str, setting: str) -> int:
    try:
        size = float(megabytes) * MEGABYTE
    except ValueError:
        size = math.nan
    if not 0 < size < math.inf:
        raise InputError(f"{setting} takes a number of megabytes above 0, not {quoted(megabytes)}.")
    return math.ceil(size)
