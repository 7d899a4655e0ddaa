"""Reads the scripts and style sheets."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def bundle(*names: str) -> str:
    """Files of this folder, joined in order. Scripts share one scope, so they need no build step."""
    return "\n".join((FOLDER / name).read_text("utf-8") for name in names)
