"""Writing a file so that it appears whole or not at all."""

import os
import secrets
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO

_IN_USE = (5, 32, 145)  # Windows: access denied, sharing violation, and a folder that is not empty yet
_PAUSES = (0.01, 0.03, 0.1, 0.3, 0.6)  # seconds


def retry_while_in_use(action: Callable[[], object]) -> None:
    """Windows cannot rename or delete a file that another tab or a virus scanner has open for a moment."""
    for pause in _PAUSES:
        try:
            action()
            return
        except OSError as error:
            if getattr(error, "winerror", None) not in _IN_USE:
                raise
        time.sleep(pause)
    action()


def write_whole(path: Path, fill: Callable[[BinaryIO], object], mode: int = 0o600) -> None:
    """Until then, any earlier file stays as it was. By default only its owner can read it."""
    draft = path.with_name(f"tmp{secrets.token_hex(8)}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            fill(file)
            file.flush()
            os.fsync(file.fileno())
        retry_while_in_use(partial(draft.replace, path))
    finally:
        draft.unlink(missing_ok=True)
