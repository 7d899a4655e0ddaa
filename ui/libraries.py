"""Loads the slow libraries once, after the first page is on screen.

Core imports them inside functions, and two threads importing one of them at the same time can
each be handed a half-made module. So nothing is fitted before `load` has returned.
"""

from functools import cache
from importlib import import_module
from threading import Lock, Timer

_SLOW = (
    "scipy.ndimage",
    "scipy.optimize",
    "scipy.stats",
    "sklearn.metrics",
    "statsmodels.discrete.discrete_model",
    "statsmodels.genmod.generalized_linear_model",
    "statsmodels.regression.linear_model",
    "statsmodels.stats.oneway",
)
_LOADING = Lock()


def load() -> None:
    with _LOADING:
        for name in _SLOW:
            import_module(name)


@cache
def start_loading() -> None:
    # After a pause, since importing would hold up the server while it still sends the page its files.
    timer = Timer(1.5, load)
    timer.daemon = True
    timer.start()
