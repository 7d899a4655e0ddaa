"""One module a fitting method. Every `Method` that a module of this package holds is on offer."""

from importlib import import_module
from pkgutil import iter_modules

from ...errors import InputError, listed, quoted
from ..method import Method
from .logit import LOGIT
from .multinomial import MULTINOMIAL
from .shrinkage import LASSO, RIDGE

__all__ = ["LASSO", "LOGIT", "METHODS", "MULTINOMIAL", "RIDGE", "discover", "method_named"]


def discover() -> dict[str, Method]:
    modules = (import_module(f"{__name__}.{found.name}") for found in iter_modules(__path__))
    methods = {value for module in modules for value in vars(module).values() if isinstance(value, Method)}
    named = {method.name: method for method in sorted(methods, key=lambda one: (one.place, one.name))}
    if len(named) < len(methods):
        raise TypeError("Two methods have the same name.")
    return named


METHODS = discover()


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {quoted(name)}. Choose {listed(METHODS, last='or')}.")
    return METHODS[name]
