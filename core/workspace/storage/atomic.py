"""Writing a file so that it appears whole or not at all."""

import os
import secrets
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import BinaryIO


def write_whole(path: Path, fill: Callable[[BinaryIO], object], mode: int = 0o600) -> None:
    """Until then, any earlier file stays as it was. By default only its owner can read it."""
    draft = path.with_name(f"tmp{secrets.token_hex(8)}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            fill(file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
