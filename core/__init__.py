"""All of Logit Lab's statistics. Nothing in this package imports Streamlit."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .api import fit
    from .diagnose.sample_size import plan
    from .errors import InputError
    from .table.reading import read_table

__all__ = ["InputError", "fit", "plan", "read_table"]

_HOMES = {
    "InputError": ".errors",
    "fit": ".api",
    "plan": ".diagnose.sample_size",
    "read_table": ".table.reading",
}


def __getattr__(name: str) -> object:
    # Not imported above: two sessions that start at once, each from another module, would deadlock.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
