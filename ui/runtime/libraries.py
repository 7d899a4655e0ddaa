"""Loads the slow modules once, after the first page is on screen.

The empty Data page needs none of them. Two threads that import a package at the same time can each be
handed a half-made module, so no table is touched before `load_app` returns, nor fitted before `load` does.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from threading import Lock, Timer

# Core imports these inside functions.
_FOR_FITTING = (
    "scipy.ndimage",
    "scipy.optimize",
    "scipy.stats",
    "sklearn.metrics",
    "statsmodels.discrete.conditional_models",
    "statsmodels.discrete.discrete_model",
    "statsmodels.genmod.generalized_linear_model",
    "statsmodels.regression.linear_model",
    "statsmodels.stats.oneway",
)
_LOADING_APP, _LOADING_REST = Lock(), Lock()


@cache
def load_app() -> None:
    """Every page's parts, and with them core and pandas."""
    with _LOADING_APP:
        for module in walk_packages([str(Path(__file__).parents[1])], "ui."):
            import_module(module.name)
        import_module("core.sections.section").all_sections()


@cache
def load() -> None:
    load_app()
    with _LOADING_REST:
        for name in _FOR_FITTING:
            import_module(name)


@cache
def start_loading() -> None:
    # After a pause, since importing would hold up the server while it still sends the page its files.
    timer = Timer(1, load)
    timer.daemon = True
    timer.start()
